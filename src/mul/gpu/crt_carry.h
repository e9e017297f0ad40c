/* Queues the kernels of kernel/crt_carry.h, which end every product and every sum. */
#ifndef MILU_MUL_GPU_CRT_CARRY_H
#define MILU_MUL_GPU_CRT_CARRY_H

#include "mul/gpu/product.h"

/* The workspace of crt_carry. */
uint64_t crt_carry_bytes(const struct product_shape *shape, uint64_t batch, enum carry_source from);

/* For results of an NTT, all but their planes. */
union product_arguments crt_carry_arguments(const struct gpu_multiplier *multiplier,
                                            struct layout layout);

static inline enum carry_source crt_carry_source(struct layout layout) {
    return layout.bits < 64              ? FROM_NARROW
           : layout.primes == PRIMES_MIN ? FROM_FIVE_PRIMES
                                         : FROM_SIX_PRIMES;
}

/* Writes the job's results from the coefficients that the caller has described in a->carry.from. */
milu_status crt_carry(const struct gpu_multiplier *multiplier, union product_arguments *a,
                      enum carry_source from, const struct gpu_job *job, struct area area);

/* result = the sum or difference of two multiples, modulo B^limbs, with gpu_combine_bytes of
 * workspace for all the limbs. More items than one lie end to end, and must be sums that fit. */
milu_status gpu_combine(const struct gpu_multiplier *multiplier, uint64_t *result, uint64_t limbs,
                        uint64_t batch, const struct from_addends *addends, void *workspace);
uint64_t gpu_combine_bytes(uint64_t limbs);

#endif
