/* A pass of `levels` levels, over words that lie `stride` apart.
 *
 * A column is the 2^levels words that meet in the pass. Columns are numbered through the whole
 * plane, and a warp takes 32 neighbours, so it reads and writes whole cache lines. Up to five
 * levels stay in a thread's registers. More take two rounds, which meet in shared memory. */
#ifndef MILU_MUL_GPU_KERNEL_COLUMNS_H
#define MILU_MUL_GPU_KERNEL_COLUMNS_H

#include "mul/gpu/kernel/reader.h"

enum { COLUMN_THREADS = 256, COLUMN_LEVELS_MAX = 10 };

/* The first two read a number, as coefficients of 64 bits or as narrow ones. */
enum column_pass { COLUMNS_FROM_LIMBS, COLUMNS_FROM_BITS, COLUMNS_FORWARD, COLUMNS_BACKWARD };

/* Columns for one block. Ten levels take half as many, so as to need no more shared memory. */
HOST_DEVICE uint32_t columns_width(unsigned levels) {
    return levels > BUTTERFLY_LEVELS_MAX ? (uint32_t)WARP >> (levels == 10)
                                         : (uint32_t)COLUMN_THREADS;
}

HOST_DEVICE uint32_t columns_shared_bytes(unsigned levels) {
    return levels > BUTTERFLY_LEVELS_MAX
               ? (uint32_t)sizeof(uint32_t) * columns_width(levels) << levels
               : 0;
}

HOST_DEVICE uint32_t columns_count(const struct transform_arguments *a, unsigned levels) {
    return a->batch * a->degree << (a->order - levels);
}

struct column_tile {
    const struct transform_arguments *a;
    struct block_task task;
    uint32_t array, first; /* column */
    uint32_t *shared;
};

/* One round on 2^radix rows of a column, from `row` on and 2^below apart, after `skipped` levels of
 * the pass. All but tile, lane and row are constant. */
KERNEL_PART void columns_round(const struct column_tile *tile, enum column_pass pass,
                               unsigned levels, unsigned skipped, unsigned radix, uint32_t lane,
                               uint32_t row) {
    const struct transform_arguments *a = tile->a;
    unsigned below = levels - skipped - radix;
    bool reads = pass == COLUMNS_BACKWARD ? below == 0 : skipped == 0;
    bool writes = pass == COLUMNS_BACKWARD ? skipped == 0 : below == 0;
    uint32_t column = tile->first + lane;
    if (column >= columns_count(a, levels))
        return;
    uint32_t group = divide(column, a->stride);
    uint32_t offset = column + (row - group) * a->stride.value;
    uint32_t step = a->stride.value << below;
    char *words = (char *)(plane_of(&a->planes[tile->array], tile->task.prime) +
                           ((group * a->stride.value << levels) + offset));
    uint64_t step_bytes = a->stride_bytes << below;
    uint32_t width = columns_width(levels), cell = row * width + lane;
    bool is_first = pass <= COLUMNS_FROM_BITS;

    uint32_t node = is_first ? 0 : group & ((1U << a->above) - 1);
    struct round round = {radix,
                          is_first && reads,
                          1U << radix,
                          (node << skipped) + (skipped ? row >> radix : 0),
                          tile->task.table,
                          tile->task.field};
    uint32_t x[1 << BUTTERFLY_LEVELS_MAX];
    if (round.top) {
        struct reader reader = reader_of(&a->source[tile->array], group, offset, step);
        if (pass == COLUMNS_FROM_BITS)
            reader = reader_narrowed(reader, a->bits);
        readers_start(x, &reader, 1, radix, round.field);
    } else {
        UNROLLED (i, 1U << radix)
            x[i] = reads ? *(uint32_t *)(void *)(words + i * step_bytes)
                         : tile->shared[cell + (i * width << below)];
    }
    if (pass == COLUMNS_BACKWARD)
        round_backward(&round, x);
    else
        round_forward(&round, x, round.top);

    UNROLLED (i, 1U << radix) {
        if (writes)
            *(uint32_t *)(void *)(words + i * step_bytes) = x[i];
        else
            tile->shared[cell + (i * width << below)] = x[i];
    }
}

KERNEL_PART void columns_upper(const struct column_tile *tile, struct block block,
                               enum column_pass pass, unsigned levels) {
    unsigned upper = levels / 2;
    uint32_t width = columns_width(levels);
    EACH (i, block, width << (levels - upper))
        columns_round(tile, pass, levels, 0, upper, i % width, i / width);
}

KERNEL_PART void columns_lower(const struct column_tile *tile, struct block block,
                               enum column_pass pass, unsigned levels) {
    unsigned upper = levels / 2;
    unsigned lower = levels - upper;
    uint32_t width = columns_width(levels);
    EACH (i, block, width << upper)
        columns_round(tile, pass, levels, upper, lower, i % width, i / width << lower);
}

/* Constant pass and levels. */
KERNEL_PART void columns_kernel(const struct transform_arguments *a, struct block block,
                                enum column_pass pass, unsigned levels) {
    struct column_tile tile = {a, block_task_of(a, block), 0, 0, (uint32_t *)block.shared};
    uint32_t index = divide(tile.task.index, a->arrays);
    tile.array = tile.task.index - index * a->arrays.value;
    tile.first = index * columns_width(levels);
    if (a->planes[tile.array].common && tile.first >= a->degree << (a->order - levels))
        return;
    if (levels <= BUTTERFLY_LEVELS_MAX) {
        EACH (i, block, COLUMN_THREADS)
            columns_round(&tile, pass, levels, 0, levels, i, 0);
    } else if (pass == COLUMNS_BACKWARD) {
        columns_lower(&tile, block, pass, levels);
        BARRIER();
        columns_upper(&tile, block, pass, levels);
    } else {
        columns_upper(&tile, block, pass, levels);
        BARRIER();
        columns_lower(&tile, block, pass, levels);
    }
}

#endif
