/* Binary splitting by a team of ranks. Each rank sums an equal piece of a block alone, and checks
 * it. The halves of a team then merge their sums together, so the tree of merges is that of the
 * teams. */
#ifndef MILU_SERIES_TEAM_SPLIT_H
#define MILU_SERIES_TEAM_SPLIT_H

#include "series/binary_split.h"

/* As binary_split, which it is for a team of one or for a block too short to share. FAULT_BLOCK
 * falls to the last rank. */
struct pqt team_split(struct splitter *splitter, struct term_range block, bool with_p);

#endif
