#ifndef MILU_SERIES_SUM_H
#define MILU_SERIES_SUM_H

#include "run/run.h"

/* tail(k) of engine/hypergeometric.h as U / V. V has only the limbs that still affect pi. */
struct series_tail {
    struct number *u, *v;
    double v_bits; /* an upper bound on log2 V, under one bit too high for each block */
};

/* tail(1) to within B^-n. V has n + 2 limbs, and is at least B^(n + 1) / 2^14. It carries on from
 * tail(first), or from nothing if `tail` is empty, and saves a checkpoint after each block. */
struct series_tail series_sum(struct run *run, struct series_tail tail, uint64_t first);

/* Limbs of V in tail(first). */
uint64_t series_kept_limbs(const struct run *run, uint64_t first);

/* The pieces of series_sum, for callers that spread it. Of the run they read only `engine` and
 * `limbs`, so a worker can use a run of its own, with any engine. */

enum { SERIES_BLOCKS_MAX = 13 }; /* folds that V's precision allows for */

/* Units of TERM_UNIT terms that the run needs, from term 1. */
uint64_t series_units(const struct run *run);

/* Creates the exact T, Q and, if asked, P of any whole units, divided by a factor that they suit or
 * by none. `report` may be NULL; it is told the
 * count of terms after each bulk call. */
struct series_report {
    void (*summed)(void *self, uint64_t terms);
    void *self;
};
void binary_split(struct engine *engine, struct number *sums[SUM_PARTS], struct term_range terms,
                  struct common_factor factor, bool with_p, const struct series_report *report);

/* tail(terms.first) from a block and tail(terms.last), which are both released. After the last
 * block that tail is empty, and the block needs no P. `removed` is log2 of the block's divisor. */
struct series_tail series_fold(struct run *run, struct number *const *sums, struct term_range terms,
                               double removed, struct series_tail later);

#endif
