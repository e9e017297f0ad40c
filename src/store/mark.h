/* The mark in each folder of a striped run, as text: whose folder it is, and which the others are.
 * docs/reference/checkpoint-format.md has the format. */
#ifndef MILU_STORE_MARK_H
#define MILU_STORE_MARK_H

#include "store/manifest.h"
#include "store/striping.h"

enum { MARK_PATH_BYTES = 256 };

struct mark {
    char job[MANIFEST_JOB_BYTES];
    uint64_t run;   /* random, and the same in all its folders */
    unsigned place; /* of this folder in the striping */
    struct striping striping;
    char paths[FOLDERS_MAX][MARK_PATH_BYTES]; /* as they were given; only for messages */
};

/* The mark of the first of the folders. */
void mark_init(struct mark *mark, const char *job, uint64_t run, const struct folders *folders,
               const struct striping *striping);

/* As manifest_parse and manifest_print. */
enum manifest_verdict mark_parse(struct mark *mark, const void *data, size_t bytes);
size_t mark_print(char text[MANIFEST_BYTES_MAX], const struct mark *mark);

#endif
