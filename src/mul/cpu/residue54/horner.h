/* A residue by Horner's rule over blocks of vectors. Include a vector_ISA.h first.
 *
 * Row i of a block has the weight B^(i * lanes) mod p in every lane. The 32-bit halves of its limbs
 * are multiplied by the 27-bit halves of that weight, and the products go into four sums, which
 * stand for sum[0] + 2^27 sum[1] + 2^32 sum[2] + 2^59 sum[3]. Nothing is reduced on the way: the
 * sums of one block enter the block below it as four more rows. */
#ifndef MILU_MUL_CPU_RESIDUE54_HORNER_H
#define MILU_MUL_CPU_RESIDUE54_HORNER_H

#include "mul/cpu/residue54/kernel.h"

enum {
    LINE_ROWS = 8 / VEC_LANES, /* in a cache line */
    AHEAD_LIMBS = 448
};

_Static_assert(RESIDUE54_ROWS % LINE_ROWS == 0, "a block is whole cache lines");
_Static_assert(RESIDUE54_ROWS + RESIDUE54_SUMS <= 1 << (32 - RESIDUE54_HALF_BITS),
               "a sum must fit 64 bits");

VEC_INLINE void add_row(ivec sums[RESIDUE54_SUMS], ivec row, const uint64_t weight[2]) {
    ivec halves[2] = {row, ivec_shift_right(row, 32)};
#pragma GCC unroll 4
    for (int i = 0; i < RESIDUE54_SUMS; i++)
        sums[i] = ivec_add(sums[i], ivec_mul32(halves[i / 2], ivec_broadcast(weight[i % 2])));
}

/* Also prefetches the block at `soon`, since the hardware does not predict descending blocks. */
VEC_INLINE void add_block(ivec sums[RESIDUE54_SUMS], const struct residue54 *tables,
                          const uint64_t *limbs, const uint64_t *soon) {
    ivec above[RESIDUE54_SUMS];
#pragma GCC unroll 4
    for (int i = 0; i < RESIDUE54_SUMS; i++) {
        above[i] = sums[i];
        sums[i] = ivec_broadcast(0);
    }
    for (uint64_t line = 0; line < RESIDUE54_ROWS; line += LINE_ROWS) {
        __builtin_prefetch(soon + line * VEC_LANES);
#pragma GCC unroll 4
        for (uint64_t i = 0; i < LINE_ROWS; i++)
            add_row(sums, ivec_load(limbs + (line + i) * VEC_LANES), tables->row[line + i]);
    }
#pragma GCC unroll 4
    for (int i = 0; i < RESIDUE54_SUMS; i++)
        add_row(sums, above[i], tables->row[RESIDUE54_ROWS + i]);
}

/* The top block, which has fewer rows than the others, and whose last row may be short. */
VEC_INLINE void add_top(ivec sums[RESIDUE54_SUMS], const struct residue54 *tables,
                        const uint64_t *limbs, uint64_t count) {
    uint64_t rows = count / VEC_LANES;
    uint64_t last[VEC_LANES] = {0};
    for (uint64_t i = 0; i < count % VEC_LANES; i++)
        last[i] = limbs[rows * VEC_LANES + i];
    for (uint64_t i = 0; i < rows; i++)
        add_row(sums, ivec_load(limbs + i * VEC_LANES), tables->row[i]);
    add_row(sums, ivec_load(last), tables->row[rows]);
}

VEC_INLINE uint64_t horner_residue(const struct residue54 *tables, struct limb_span span) {
    const uint64_t block = (uint64_t)RESIDUE54_ROWS * VEC_LANES;
    uint64_t left = span.count / block * block;
    ivec zero = ivec_broadcast(0);
    ivec sums[RESIDUE54_SUMS] = {zero, zero, zero, zero};
    add_top(sums, tables, span.limbs + left, span.count - left);
    for (; left > 0; left -= block)
        add_block(sums, tables, span.limbs + left - block,
                  span.limbs + sub_saturating(left, block + AHEAD_LIMBS));

    uint128 total = 0; /* of at most 32 terms below 2^118 */
#pragma GCC unroll 4
    for (int i = 0; i < RESIDUE54_SUMS; i++) {
        uint64_t lanes[VEC_LANES];
        ivec_store(lanes, sums[i]);
        for (int lane = 0; lane < VEC_LANES; lane++)
            total += (uint128)lanes[lane] * tables->lane[i][lane];
    }
    return (uint64_t)(total % RESIDUE54_PRIME);
}

#endif
