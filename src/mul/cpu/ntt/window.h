/* The last pass of a product: from the residues of a result to a window of its limbs. */
#ifndef MILU_MUL_CPU_NTT_WINDOW_H
#define MILU_MUL_CPU_NTT_WINDOW_H

#include "mul/cpu/ntt/team.h"

struct ntt_window {
    uint64_t *limbs;
    uint64_t first, count;
    enum product_mode mode;
    bool add;        /* to what `limbs` holds, modulo B^count */
    uint64_t *below; /* PRODUCT_CHECKED */
};

/* Scratch for each thread, and the shared memory that window_write needs. */
uint64_t window_scratch(const struct ntt_layout *layout);
uint64_t window_bytes(const struct ntt_layout *layout);

void window_write(const struct ntt_team *team, const struct ntt_layout *layout,
                  const struct ntt_window *window, const double *const planes[], void *memory);

/* Sums a band of `columns` columns as one run of limbs, and returns what it carries out. */
struct crt_carry window_sum_band(uint64_t *limbs, const struct ntt_kernels *kernels,
                                 const struct crt *crt, const double *const bands[],
                                 uint64_t columns);

/* Adds `carry` to a run of more than CRT_CARRY_LIMBS limbs, and any overflow to `out`. */
void window_carry_into(uint64_t *limbs, uint64_t count, struct crt_carry *out,
                       struct crt_carry carry);

#endif
