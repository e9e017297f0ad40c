/* Threaded passes over whole matrices of residues, one prime at a time. */
#ifndef MILU_MUL_CPU_NTT_PASSES_H
#define MILU_MUL_CPU_NTT_PASSES_H

#include "mul/cpu/ntt/team.h"

/* Scratch for each thread. */
uint64_t passes_column_scratch(const struct ntt_layout *layout);
uint64_t passes_row_scratch(const struct ntt_layout *layout);

static inline uint64_t passes_twiddle_bytes(const struct ntt_layout *layout) {
    return 2 * layout_rows(layout) * sizeof(double);
}

/* Column transforms of `count` matrices. Each reads numbers[i], or from[i] if there are none. */
void passes_forward(const struct ntt_team *team, const struct ntt_transform *transform,
                    const struct ntt_plane to[], const struct ntt_number numbers[],
                    const struct ntt_plane from[], unsigned count);

/* Row convolutions on banded planes. Result i replaces operand i. */
void passes_convolve(const struct ntt_team *team, const struct ntt_transform *transform,
                     const struct product_shape *shape, const struct ntt_plane planes[]);

/* Inverse column transforms, which may be in place. */
void passes_inverse(const struct ntt_team *team, const struct ntt_transform *transform,
                    const struct ntt_plane to[], const struct ntt_plane from[], unsigned count);

#endif
