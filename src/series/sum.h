/* A series, cut into blocks that are summed exactly and folded from the last to the first. */
#ifndef MILU_SERIES_SUM_H
#define MILU_SERIES_SUM_H

#include "series/tail.h"

/* How terms that reach the end of a series are cut. */
struct series_blocks {
    struct term_range terms;
    uint64_t count;
    struct common_factor factor; /* without its inverse */
};

/* The most that tuning->blocks may be. */
enum { SERIES_BLOCKS_MAX = 13 };

/* How many times as many blocks as for pi it takes to keep them short beside a sum of n limbs. */
double series_scale(struct term_range terms, uint64_t limbs);

/* `most` blocks or fewer, as the tuning allows. The factor's ranges have at most `factor_terms_max`
 * terms, and suit the pieces that so many ranks make of each block. */
struct series_blocks series_cut(const struct tuning *tuning, struct term_range terms, uint64_t most,
                                uint64_t factor_terms_max, unsigned ranks);

struct series_listener {
    void (*summed)(void *self, uint64_t terms); /* after each of this rank's bulk calls; or NULL */
    void (*folded)(void *self, const struct series_tail *tail); /* after each block that passed */
    void *self;

    /* In place of team_split, unless it is NULL. The sums may start before the block. */
    struct pqt (*sum)(void *self, struct splitter *splitter, struct term_range block, bool with_p);

    double seconds; /* gains the time of this rank's own terms */
};

/* Folds in front of the tail whatever it lacks of the blocks. The tail may be empty, or come from a
 * run that cut other blocks. It stops short if the attempt is spoiled. */
struct series_tail series_sum(struct checker *checker, struct series_blocks blocks,
                              struct series_tail tail, struct series_listener *listener);

#endif
