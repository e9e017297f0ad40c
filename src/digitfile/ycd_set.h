/* Reads the blocks of a .ycd set as one stream. One block is open at a time. */
#ifndef MILU_DIGITFILE_YCD_SET_H
#define MILU_DIGITFILE_YCD_SET_H

#include "digitfile/ycd.h"

struct ycd_block {
    const char *path;
    struct ycd_header header;
};

struct ycd_set {
    struct ycd_block *blocks; /* in the order of their ids, perhaps with gaps */
    size_t length;
    const struct ycd_block *open; /* the one that the source is on, or NULL */
    uint64_t end;                 /* the last position of the last block */
    uint64_t promised;            /* the TotalDigits of any block, or 0 */
};

/* Reads every header. The source must be at the start of paths[0], and only a set of one may be a
 * pipe. Needs ycd_set_clear even after a failure. */
milu_status ycd_set_init(struct ycd_set *set, struct source *source, const char *const *paths,
                         size_t count, const struct constant_start *expected);
void ycd_set_clear(struct ycd_set *set);

/* Fails, naming the first missing block, unless the set starts at position 1 and has no gap. */
milu_status ycd_set_require_whole(const struct ycd_set *set, struct context *context);

/* The block that holds a position up to set->end, and the offset there of its word. */
milu_status ycd_set_find(const struct ycd_set *set, struct context *context,
                         const struct ycd_block **block, uint64_t *offset, uint64_t position);

/* Writes some digits from `position`, which is at most set->end: no more than `wanted`, and none
 * from the next block. There must be room for two words' digits more. */
milu_status ycd_set_read(struct ycd_set *set, struct source *source, char *digits, size_t *count,
                         uint64_t position, size_t wanted);

#endif
