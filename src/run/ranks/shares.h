/* Reading the *shares* of a series that the ranks of earlier releases saved: exact sums of some
 * terms from each, and a tail from the last. Any number of ranks can build on them. */
#ifndef MILU_RUN_RANKS_SHARES_H
#define MILU_RUN_RANKS_SHARES_H

#include "run/run.h"

/* For all ranks: sets run->shares to those in the scratch folder, or to NULL if there are none. */
milu_status shares_find(struct run *run);
void shares_free(struct run *run);

/* Gives the saved tail in place of one that has come less far, which it releases. */
struct series_tail shares_tail(struct run *run, struct series_tail tail);

/* The sums of a block, from the shares in it and the terms between them. If a share reaches into
 * the block from below, they start where that does. */
struct pqt shares_sum(struct run *run, struct splitter *splitter, struct term_range block,
                      bool with_p);

#endif
