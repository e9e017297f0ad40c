/* From limbs to points: digits, the butterfly across the stretches, and the weights.
 *
 * A balanced digit is its b bits read as a signed number, plus the bit below them, so no carry
 * travels. The b + 1 bits are put into a double as a multiple of 1/2, with 1/4 added, and rounding
 * that to an integer adds the low bit. */
#ifndef MILU_MUL_CPU_FFT_SPLIT_H
#define MILU_MUL_CPU_FFT_SPLIT_H

#include <string.h>

#include "mul/cpu/fft/butterfly.h"

/* An operand as bytes, with copies of its ends between zeros for the reads that cross them. */
struct source {
    const unsigned char *bytes;
    uint64_t shift, size;
    uint64_t inner; /* a read at an offset below `inner` lies wholly inside */
    unsigned char first_bytes[2 * FFT_BLOCK_REACH], last_bytes[2 * FFT_BLOCK_REACH];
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
                              .inner = sub_saturating(size + 1, FFT_BLOCK_REACH)};
    for (uint64_t i = 0; i < word_min(count, FFT_BLOCK_REACH / 8); i++) {
        memcpy(source->first_bytes + FFT_BLOCK_REACH + 8 * i, &limbs[i], 8);
        memcpy(source->last_bytes + FFT_BLOCK_REACH - 8 * (i + 1), &limbs[count - 1 - i], 8);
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
    uint64_t end = offset + FFT_BLOCK_REACH;
    if (__builtin_expect(offset < source->inner, 1))
        from = source->bytes + offset;
    else if (__builtin_expect(end >= source->size + FFT_BLOCK_REACH, 1))
        return vec_broadcast(0);
    else
        from = end < FFT_BLOCK_REACH ? source->first_bytes + end
                                     : source->last_bytes + (end - source->size);
    ivec field = ivec_shift_right_each(ivec_pick(from, cutter->pieces[part]), cutter->shifts[part]);
    vec quarters = vec_from_bits(ivec_xor(ivec_and(field, cutter->mask), cutter->flip));
    return vec_sub(vec_add(quarters, vec_broadcast(0x1p52)), cutter->bias);
}

/* Part of a block from every stretch, after the butterfly across them. Most operands end in the
 * lower half of the stretches, which makes their points `real`. */
VEC_INLINE void cut_points(struct point x[VEC_LANES], const struct cutter *cutter, int part,
                           const struct source *source, uint64_t offset, uint64_t stretch,
                           const struct fft_node *right_angle, bool real) {
#pragma GCC unroll 8
    for (int i = 0; i < VEC_LANES; i++) {
        x[i].re = cut_digits(cutter, part, source, offset + i * stretch);
        x[i].im = real ? vec_broadcast(0)
                       : cut_digits(cutter, part, source, offset + (i + VEC_LANES) * stretch);
        if (i == 0)
            continue;
        struct point twiddle = node_twiddle(right_angle, VEC_LANES, i);
        x[i] = real ? (struct point){vec_mul(x[i].re, twiddle.re), vec_mul(x[i].re, twiddle.im)}
                    : point_mul(x[i], twiddle);
    }
    butterfly_evaluate(x, VEC_LANES);
}

VEC_INLINE void split_blocks(struct point *points, const struct fft *fft, struct fft_plan plan,
                             uint64_t panel, const struct source *source, bool real) {
    struct cutter cutter;
    cutter_init(&cutter, plan.bits);
    const struct fft_weights weights = fft->weights[plan.length];
    const struct fft_node *right_angle = &fft->near[FFT_RIGHT_ANGLE_NODE];
    uint64_t stretch = fft_stretch_bytes(&plan);
    uint64_t line_bytes = fft_line_blocks(&plan) * plan.bits;
    uint64_t start = panel * plan.panel_blocks;
    for (uint64_t line = 0; line < fft_lines(&plan); line++, points += plan.stride) {
        uint64_t offset = line * line_bytes + start * plan.bits - source->shift - 1;
        bool ahead = plan.panels > 1 && line + 1 < fft_lines(&plan);
        for (uint64_t i = 0; ahead && i < (real ? 1 : 2) * VEC_LANES; i++)
            if (offset + line_bytes + i * stretch < source->inner)
                run_prefetch(source->bytes + (offset + line_bytes + i * stretch), &plan);
        for (uint64_t block = start; block < start + plan.panel_blocks; block++) {
            struct point *to = points + block * FFT_BLOCK;
            struct point weight = block_weight(&weights, line, block);
            if (ahead)
                points_prefetch(to + plan.stride, FFT_BLOCK);
#pragma GCC unroll 8
            for (int first = 0; first < FFT_BLOCK; first += VEC_LANES) {
                struct point x[VEC_LANES];
                cut_points(x, &cutter, first / VEC_LANES, source, offset, stretch, right_angle,
                           real);
                points_transpose(x);
#pragma GCC unroll 8
                for (int i = 0; i < VEC_LANES; i++)
                    point_store(to + first + i,
                                point_mul(x[i], point_weight(&weights, weight, first + i)));
            }
            offset += plan.bits;
        }
    }
}

static void split_panel(struct point *points, const struct fft *fft, const struct fft_plan *plan,
                        uint64_t panel, const struct source *source) {
    if (source->shift + source->size < VEC_LANES * fft_stretch_bytes(plan))
        split_blocks(points, fft, *plan, panel, source, true);
    else
        split_blocks(points, fft, *plan, panel, source, false);
}

#endif
