/* A *round*: up to five levels of butterflies on words that one thread holds in registers.
 *
 * The butterflies are Harvey's, and follow the tree of factors of x^N - 1. At every level, node j
 * is a residue modulo x^(2h) - w[j]^2, and splits into nodes 2j and 2j + 1 modulo x^h -+ w[j]. So
 * one table in bit-reversed order serves every level and every length, and no pass needs twiddles
 * of its own. The inverse transform uses w as well, not 1 / w, and so gives each run of `degree`
 * coefficients in the order 0, -1, -2, .... */
#ifndef MILU_MUL_GPU_KERNEL_ROUND_H
#define MILU_MUL_GPU_KERNEL_ROUND_H

#include "mul/gpu/kernel/field.h"

struct factor_pair {
    struct factor even, odd;
} __attribute__((aligned(16)));

/* Some levels below one node, whose 2^levels words a thread holds. */
struct round {
    unsigned levels; /* constant */
    bool top;        /* constant: each period is a whole transform, so a level starts with w = 1 */
    uint32_t period; /* 2^levels, or less to leave out the first levels */
    uint32_t node;   /* the node's j */
    const struct factor *table;
    struct field field;
};

/* x w for one of the nodes that lie `level` levels down. Neighbouring twiddles are read together.
 * Constant level and part; below 4p in, below 2p out. */
KERNEL_PART uint32_t round_times(const struct round *round, uint32_t x, unsigned level,
                                 uint32_t part) {
    if (round->top && part == 0)
        return field_fold(x, round->field.twice);
    if (level == 0)
        return field_times(x, round->table[round->node], round->field);
    uint32_t distinct = round->top ? round->period >> (round->levels - level) : 1U << level;
    const struct factor_pair *pairs = (const struct factor_pair *)(const void *)round->table;
    struct factor_pair pair = (pairs + (round->node << (level - 1)))[(part & (distinct - 1)) / 2];
    return field_times(x, part % 2 && distinct > 1 ? pair.odd : pair.even, round->field);
}

/* Levels `first` and on. Constant first; below 4p in and out. */
KERNEL_PART void round_forward(const struct round *round, uint32_t *x, unsigned first) {
    UNROLLED (level, round->levels) {
        uint32_t half = 1U << (round->levels - 1 - level);
        if (level < first || half >= round->period)
            continue;
        UNROLLED (i, 1U << (round->levels - 1)) {
            uint32_t *pair = x + i + i / half * half;
            uint32_t low = field_fold(pair[0], round->field.twice);
            uint32_t high = round_times(round, pair[half], level, i / half);
            pair[0] = low + high;
            pair[half] = low - high + round->field.twice;
        }
    }
}

/* The inverse, which doubles the values at each level. Below 2p in and out. */
KERNEL_PART void round_backward(const struct round *round, uint32_t *x) {
    UNROLLED (step, round->levels) {
        uint32_t half = 1U << step;
        if (half >= round->period)
            continue;
        UNROLLED (i, 1U << (round->levels - 1)) {
            uint32_t *pair = x + i + i / half * half;
            uint32_t difference = pair[0] - pair[half] + round->field.twice;
            pair[0] = field_fold(pair[0] + pair[half], round->field.twice);
            pair[half] = round_times(round, difference, round->levels - 1 - step, i / half);
        }
    }
}

/* Where the inverse transform of `length` coefficients leaves one of them. */
KERNEL_PART uint32_t inverse_place(uint32_t at, struct divisor degree, uint32_t length) {
    uint32_t start = divide(at, degree) * degree.value;
    return (start ? length - start : 0) + (at - start);
}

enum { TABLE_THREADS = 256 };

struct table_arguments {
    struct factor *table;
    uint32_t entries;
    struct field field;
    struct factor root[ORDER_MAX - 1]; /* root[b] has order 2^(b + 2), and squares to root[b - 1] */
};

/* Fills the table of twiddles: w[j] is the product of root[b] over the set bits b of j. */
KERNEL_PART void table_kernel(const struct table_arguments *a, struct block block) {
    EACH (i, block, TABLE_THREADS) {
        uint32_t j = block.index * TABLE_THREADS + i;
        uint32_t w = 1;
        for (unsigned bit = 0; j >> bit; bit++)
            if (j >> bit & 1)
                w = field_times(w, a->root[bit], a->field);
        if (j < a->entries)
            a->table[j] = factor_of(field_fold(w, a->field.p), a->field.p);
    }
}

#endif
