/* The scratch folders of a run, as the user gave them: one for each drive. */
#ifndef MILU_BASE_FOLDERS_H
#define MILU_BASE_FOLDERS_H

#include "base/os/path.h"

enum { FOLDERS_MAX = 16 };

/* Zeroed, it has none. The paths must outlive it. */
struct folders {
    unsigned count;
    const char *paths[FOLDERS_MAX];
    char subfolder[32]; /* if not empty, the folders meant are those of this name inside them */
};

/* Has none if `path` is NULL. */
static inline struct folders folders_one(const char *path) {
    return (struct folders){.count = path != NULL, .paths = {path}};
}

/* With the subfolder. */
struct path folders_path(const struct folders *folders, unsigned index);

/* For a message: "a", "a and b" or "a, b and c". A long list ends in "and 5 more". */
struct path folders_text(const struct folders *folders);

#endif
