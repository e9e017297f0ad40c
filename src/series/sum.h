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

/* The count of blocks for a sum that is wanted to n limbs. It is about `blocks` for pi, and in
 * proportion for a series with longer or shorter sums, as far as the tuning allows. */
uint64_t series_block_count(const struct tuning *tuning, struct term_range terms, uint64_t limbs,
                            uint64_t blocks);

/* A bound on the products in summing a series, for any tuning->blocks, unless 4n is one. */
uint64_t series_product_limbs(const struct tuning *tuning, struct term_range terms, uint64_t limbs);

/* The factor's ranges have at most `factor_terms_max` terms, and suit the pieces that so many ranks
 * make of each block. */
struct series_blocks series_cut(const struct tuning *tuning, struct term_range terms,
                                uint64_t count, uint64_t factor_terms_max, unsigned ranks);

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
