/* From limbs to points: digits, and the butterfly across the stretches.
 *
 * A balanced digit is its b bits read as a signed number, plus the bit below them, so no carry
 * travels. The b + 1 bits are put into a double as a multiple of 1/2, with 1/4 added, and rounding
 * that to an integer adds the low bit. */
#ifndef MILU_MUL_CPU_FFT_SPLIT_H
#define MILU_MUL_CPU_FFT_SPLIT_H

#include <string.h>

#include "mul/cpu/fft/slots.h"

/* Bytes that are read at once for a block of digits. */
enum { BLOCK_REACH = 32 };

/* An operand as bytes, with copies of its ends between zeros for the reads that cross them. */
struct source {
    const unsigned char *bytes;
    uint64_t shift, size;
    uint64_t inner; /* a read at an offset below `inner` lies wholly inside */
    unsigned char first_bytes[2 * BLOCK_REACH], last_bytes[2 * BLOCK_REACH];
};

/* How to find the digits of a block in the bytes that start one before it. */
struct cutter {
    ivec pieces[FFT_BLOCK / VEC_LANES], shifts[FFT_BLOCK / VEC_LANES];
    ivec mask, flip;
    vec bias;
};

static void source_init(struct source *source, const uint64_t *limbs,
                        struct product_operand operand) {
    uint64_t count = operand.limbs;
    uint64_t size = 8 * count;
    *source = (struct source){.bytes = (const unsigned char *)limbs,
                              .shift = 8 * operand.shift,
                              .size = size,
                              .inner = sub_saturating(size + 1, BLOCK_REACH)};
    for (uint64_t i = 0; i < word_min(count, BLOCK_REACH / 8); i++) {
        memcpy(source->first_bytes + BLOCK_REACH + 8 * i, &limbs[i], 8);
        memcpy(source->last_bytes + BLOCK_REACH - 8 * (i + 1), &limbs[count - 1 - i], 8);
    }
}

VEC_INLINE void cutter_init(struct cutter *cutter, unsigned bits) {
    static const uint64_t digits[FFT_BLOCK] = {0, 1, 2, 3, 4, 5, 6, 7};
#pragma GCC unroll 8
    for (uint64_t part = 0; part < FFT_BLOCK / VEC_LANES; part++) {
        ivec start = ivec_mul32(ivec_load(digits + part * VEC_LANES), ivec_broadcast(bits));
        start = ivec_add(start, ivec_broadcast(6)); /* two bits below the digit */
        ivec piece = ivec_shift_right(start, 5);
        cutter->pieces[part] =
            ivec_or(piece, ivec_shift_left(ivec_add(piece, ivec_broadcast(1)), 32));
        cutter->shifts[part] = ivec_and(start, ivec_broadcast(31));
    }
    uint64_t sign = UINT64_C(2) << bits;
    cutter->mask = ivec_broadcast(2 * sign - 2);
    cutter->flip = ivec_or(vec_to_bits(vec_broadcast(0x1p50)), ivec_broadcast(sign | 1));
    cutter->bias = vec_broadcast(0x1p52 + 0x1p50 + (double)(sign >> 2));
}

/* One vector of a block's digits. An offset before the operand has wrapped around. */
VEC_INLINE vec cut_digits(const struct cutter *cutter, int part, const struct source *source,
                          uint64_t offset) {
    const unsigned char *from;
    uint64_t end = offset + BLOCK_REACH;
    if (__builtin_expect(offset < source->inner, 1))
        from = source->bytes + offset;
    else if (__builtin_expect(end >= source->size + BLOCK_REACH, 1))
        return vec_broadcast(0);
    else
        from = end < BLOCK_REACH ? source->first_bytes + end
                                 : source->last_bytes + (end - source->size);
    ivec field = ivec_shift_right_each(ivec_pick(from, cutter->pieces[part]), cutter->shifts[part]);
    vec quarters = vec_from_bits(ivec_xor(ivec_and(field, cutter->mask), cutter->flip));
    return vec_sub(vec_add(quarters, vec_broadcast(0x1p52)), cutter->bias);
}

/* Part of a block from every stretch, after the butterfly across them. Most operands end in the
 * lower half of the digits, which makes their coefficients `real`. */
VEC_INLINE void cut_points(struct point x[VEC_LANES], const struct cutter *cutter, int part,
                           const struct source *source, uint64_t offset, const struct slots *slots,
                           bool real) {
#pragma GCC unroll 8
    for (int i = 0; i < VEC_LANES; i++) {
        struct point twiddle = node_twiddle(slots->twiddles, VEC_LANES, i);
        vec re = cut_digits(cutter, part, source, offset + slots->at[i]);
        if (real) {
            x[i] = (struct point){vec_mul(re, twiddle.re), vec_mul(re, twiddle.im)};
        } else {
            vec im = cut_digits(cutter, part, source, offset + slots->at[i] + slots->imaginary);
            x[i] = point_mul((struct point){re, im}, twiddle);
        }
    }
    butterfly_evaluate(x, VEC_LANES);
}

/* What one line of a panel reads from every stretch. */
VEC_INLINE void source_prefetch(const struct source *source, uint64_t offset,
                                const struct fft_plan *plan, bool real) {
    uint64_t count = (plan->panel_blocks - 1) * plan->bits + BLOCK_REACH;
    for (int i = 0; i < (real ? 1 : 2) * VEC_LANES; i++, offset += fft_stretch_bytes(plan))
        if (offset < source->inner)
            bytes_prefetch(source->bytes + offset, word_min(count, source->size - offset));
}

VEC_INLINE void split_blocks(struct point *points, const struct fft *fft, struct fft_plan plan,
                             uint64_t panel, const struct source *source, bool real) {
    struct cutter cutter;
    cutter_init(&cutter, plan.bits);
    uint64_t stretch_points = fft_lines(&plan) * plan.stride;
    uint64_t line_bytes = fft_line_blocks(&plan) * plan.bits;
    uint64_t start = panel * plan.panel_blocks;
    points += start * BLOCK_POINTS;
    for (uint64_t line = 0; line < fft_lines(&plan); line++, points += plan.stride) {
        struct slots slots = slots_of(fft, &plan, line, fft_stretch_bytes(&plan));
        uint64_t offset = line * line_bytes + start * plan.bits - source->shift - 1;
        bool ahead = plan.prefetch_panels && line + LINES_AHEAD < fft_lines(&plan);
        if (ahead)
            source_prefetch(source, offset + LINES_AHEAD * line_bytes, &plan, real);
        struct point *to = points;
        for (uint64_t block = 0; block < plan.panel_blocks; block++, offset += plan.bits) {
            if (ahead)
                for (int i = 0; i < VEC_LANES; i++)
                    points_prefetch(to + plan.stride + i * stretch_points, BLOCK_POINTS);
#pragma GCC unroll 8
            for (int part = 0; part < BLOCK_POINTS; part++, to++) {
                struct point x[VEC_LANES];
                cut_points(x, &cutter, part, source, offset, &slots, real);
#pragma GCC unroll 8
                for (int i = 0; i < VEC_LANES; i++)
                    point_store(to + i * stretch_points, x[i]);
            }
        }
    }
}

static __attribute__((noinline)) void split_panel(struct point *points, const struct fft *fft,
                                                  const struct fft_plan *plan, uint64_t panel,
                                                  const struct source *source) {
    if (source->shift + source->size < VEC_LANES * fft_stretch_bytes(plan))
        split_blocks(points, fft, *plan, panel, source, true);
    else
        split_blocks(points, fft, *plan, panel, source, false);
}

#endif
