/* The start of a transform: a thread reads evenly spaced coefficients of a number, and reduces
 * them. */
#ifndef MILU_MUL_GPU_KERNEL_READER_H
#define MILU_MUL_GPU_KERNEL_READER_H

#include "mul/gpu/kernel/ntt.h"

/* Its coefficient i starts in limb first + i step of the number, which has `shift` zeros first. */
struct reader {
    const uint64_t *limbs;
    uint32_t count, shift, first, step;
    bool narrow;        /* constant */
    uint32_t bit, bits; /* where a narrow one starts in its limb, and its length */
};

KERNEL_PART struct reader reader_of(const struct source *source, uint32_t item, uint32_t first,
                                    uint32_t step) {
    struct reader reader = {
        source_item(source, item), source->count, source->shift, first, step, false, 0, 64};
    return reader;
}

/* For the same coefficients, but narrow ones. The step is a multiple of 64. */
KERNEL_PART struct reader reader_narrowed(struct reader reader, uint32_t bits) {
    reader.narrow = true;
    reader.bits = bits;
    reader.bit = reader.first * bits % 64;
    reader.first = (uint32_t)((uint64_t)reader.first * bits / 64);
    reader.step = reader.step / 64 * bits;
    return reader;
}

/* Below 3p. The index is found twice: in 64 bits its steps fold into the loads. */
KERNEL_PART uint32_t reader_word(struct reader reader, uint32_t i, struct field field) {
    uint32_t at = reader.first - reader.shift + i * reader.step;
    int64_t index = (int64_t)reader.first - reader.shift + (int64_t)i * reader.step;
    uint64_t coefficient = at < reader.count ? reader.limbs[index] : 0;
    if (reader.narrow) {
        uint64_t next = at + 1 < reader.count ? reader.limbs[index + 1] : 0;
        coefficient =
            limbs_window(coefficient, next, reader.bit) & UINT64_MAX >> (64 - reader.bits);
    }
    return field_reduce(coefficient, field);
}

/* Reads 2^levels coefficients from each of some readers, which differ only in their numbers, and
 * does the first level if there is one. That is a copy where the upper half is padding. Constant
 * count and levels; below 4p out. */
KERNEL_PART void readers_start(uint32_t *x, const struct reader *readers, uint32_t count,
                               unsigned levels, struct field field) {
    uint32_t half = (1U << levels) / 2, lower = levels ? half : 1;
    UNROLLED (i, count * lower) {
        uint32_t *pair = x + i + i / lower * half;
        pair[0] = pair[half] = reader_word(readers[i / lower], i % lower, field);
    }
    if (!levels || readers->first + half * readers->step >= readers->shift + readers->count)
        return;
    UNROLLED (i, count * lower) {
        uint32_t *pair = x + i + i / lower * half;
        uint32_t low = field_fold(pair[0], field.twice);
        uint32_t high =
            field_fold(reader_word(readers[i / lower], half + i % lower, field), field.twice);
        pair[0] = low + high;
        pair[half] = low - high + field.twice;
    }
}

#endif
