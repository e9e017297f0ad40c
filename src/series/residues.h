/* The sums of a range of terms modulo 2^61 - 1, from the series alone. They check what an engine
 * has summed, and share no code with it. */
#ifndef MILU_SERIES_RESIDUES_H
#define MILU_SERIES_RESIDUES_H

#include "base/context.h"
#include "engine/hypergeometric.h"

/* Here Q and P keep their powers of two. */
struct pqt_residues {
    uint64_t of[PQT_PARTS];
};

/* The residues come from the same description of the series as the sums do. So a flipped bit in
 * that would pass their check, but for this checksum of everything else in it. */
uint64_t series_checksum(const struct series *series);

#define RESIDUES_OF_NO_TERMS ((struct pqt_residues){{[PQT_Q] = 1, [PQT_P] = 1}})

/* Extends the range by the whole units that follow it, on the context's threads. The result means
 * nothing once the context is cancelled. */
void residues_append(struct pqt_residues *range, const struct context *context,
                     struct term_range terms);

#endif
