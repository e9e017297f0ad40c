/* A growing list of names, in which a page notes what it has used. Starts as all zeros. */
#ifndef MILU_APPS_LAB_PAGE_NAMES_H
#define MILU_APPS_LAB_PAGE_NAMES_H

#include <stddef.h>

#include "apps/lab/page/label.h"

struct name {
    struct label label;
    int uses;
};

struct names {
    size_t count;
    struct name *entries; /* in the order of their first use */
};

/* Counts one more use of `name`, and returns its entry, or NULL if memory ran out. */
const struct name *names_use(struct names *names, const char *name);

void names_clear(struct names *names);

#endif
