/* Where a file first differs from its constant, and what that looks like. */
#ifndef MILU_DIGITFILE_MISMATCH_H
#define MILU_DIGITFILE_MISMATCH_H

#include "digitfile/reader.h"

enum { MISMATCH_BEFORE = 10, MISMATCH_AFTER = 24 };

enum mismatch_kind {
    MISMATCH_CHANGED, /* and no other that was compared */
    MISMATCH_SEVERAL, /* the digits right after it are in place, but later ones are wrong too */
    MISMATCH_DROPPED,
    MISMATCH_ADDED,
    MISMATCH_ROUNDED,
    MISMATCH_TAIL, /* only the last few digits */
    MISMATCH_OTHER
};

struct mismatch {
    uint64_t position;                 /* 0 if there is none */
    char expected[MISMATCH_AFTER + 1]; /* from that position on */
    uint64_t compared, wrong;          /* digits so far, each against the one of its position */

    char before[MISMATCH_BEFORE + 1], found[MISMATCH_AFTER + 1];
    struct location location;
    enum mismatch_kind kind;
};

/* Compares the file, as far as it goes, with `count` right digits from `position`. Counts the
 * differences, records the first, and fills `expected` from this call and the next ones. */
milu_status mismatch_compare(struct mismatch *mismatch, struct reader *reader, const char *digits,
                             uint64_t position, uint64_t count);

/* Adds to `expected` the right digits that come next, without comparing them. */
void mismatch_extend(struct mismatch *mismatch, const char *digits, uint64_t count);

/* Fills in the rest, by reading the file again. */
milu_status mismatch_explain(struct mismatch *mismatch, struct reader *reader);

const char *mismatch_kind_name(enum mismatch_kind kind);   /* one word */
const char *mismatch_kind_reason(enum mismatch_kind kind); /* a clause */

#endif
