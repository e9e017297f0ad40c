/* From points to bytes: split.h in reverse, then rounding and carrying with a stretch to a lane.
 *
 * Adding about 2^52 + 2^50 rounds a coefficient c and leaves K + c in the bits of the sum. K is
 * chosen as C * (2^b - 1), so that a carry held with C added keeps exactly that excess from digit
 * to digit, and signed carries need only unsigned shifts. This needs |c| < 2^50, which holds
 * for every result that passes the rounding test. */
#ifndef MILU_MUL_CPU_FFT_CARRY_H
#define MILU_MUL_CPU_FFT_CARRY_H

#include "mul/cpu/fft/butterfly.h"
#include "mul/cpu/fft/rounding.h"

_Static_assert(VEC_FUSED || VEC_LANES == 2, "plan.c and rounding.c take wider vectors to be fused");

#define BITS_OF_2_TO_52 UINT64_C(0x4330000000000000)

struct rounder {
    vec scale, magic;
    vec distance; /* the greatest so far from an integer */
    vec peak;     /* the greatest magnitude so far, before scaling */
};

/* Constants for cutting digits and packing eight of them into three words. */
struct packer {
    ivec mask, one, two, two_rest, four, four_rest;
};

VEC_INLINE struct packer packer_for(uint64_t bits) {
    return (struct packer){.mask = ivec_broadcast((UINT64_C(1) << bits) - 1),
                           .one = ivec_broadcast(bits),
                           .two = ivec_broadcast(2 * bits),
                           .two_rest = ivec_broadcast(64 - 2 * bits),
                           .four = ivec_broadcast(4 * bits - 64),
                           .four_rest = ivec_broadcast(128 - 4 * bits)};
}

VEC_INLINE ivec round_coefficient(struct rounder *rounder, vec value) {
    vec sum = vec_fmadd(value, rounder->scale, rounder->magic);
    vec error = vec_fmsub(value, rounder->scale, vec_sub(sum, rounder->magic));
    rounder->distance = vec_max_abs(rounder->distance, error);
    rounder->peak = vec_max_abs(rounder->peak, value);
    return vec_to_bits(sum);
}

VEC_INLINE double greatest_lane(vec a) {
    double lanes[VEC_LANES];
    vec_store(lanes, a);
    double greatest = lanes[0];
    for (int i = 1; i < VEC_LANES; i++)
        greatest = greatest > lanes[i] ? greatest : lanes[i];
    return greatest;
}

VEC_INLINE ivec join_bits(ivec low, ivec high, ivec shift) {
    return ivec_or(low, ivec_shift_left_each(high, shift));
}

/* A block is gathered and carried in parts of this many coefficients, which are live at once. */
enum { CARRY_PART = VEC_SPILL_FREE ? VEC_LANES : FFT_BLOCK };

/* Turns the coefficients from `part` on into digits, which are joined two by two. */
VEC_INLINE void carry_part(ivec pairs[FFT_BLOCK / 2], int part, ivec *carry,
                           struct rounder *rounder, const struct packer *packer,
                           const vec values[CARRY_PART]) {
#pragma GCC unroll 8
    for (int k = part; k < part + CARRY_PART; k++) {
        ivec total = ivec_add(round_coefficient(rounder, values[k - part]), *carry);
        ivec digit = ivec_and(total, packer->mask);
        *carry = ivec_shift_right_each(total, packer->one);
        pairs[k / 2] = k % 2 == 0 ? digit : join_bits(pairs[k / 2], digit, packer->one);
    }
}

VEC_INLINE void pack_block(ivec words[3], const struct packer *packer,
                           const ivec pairs[FFT_BLOCK / 2]) {
    ivec upper = join_bits(pairs[2], pairs[3], packer->two);
    words[0] = join_bits(pairs[0], pairs[1], packer->two);
    words[1] = join_bits(ivec_shift_right_each(pairs[1], packer->two_rest), upper, packer->four);
    words[2] = join_bits(ivec_shift_right_each(upper, packer->four_rest),
                         ivec_shift_right_each(pairs[3], packer->two_rest), packer->four);
}

/* A block's coefficients from `part` on: the lower stretches in values[0], the upper in values[1].
 */
VEC_INLINE void gather_part(vec values[2][CARRY_PART], int part, const struct point *points,
                            const struct fft_weights *weights, struct point weight,
                            const struct fft_node *right_angle) {
#pragma GCC unroll 8
    for (int first = part; first < part + CARRY_PART; first += VEC_LANES) {
        struct point x[VEC_LANES];
#pragma GCC unroll 8
        for (int i = 0; i < VEC_LANES; i++) {
            x[i] = point_mul_conjugate(point_load(points + first + i),
                                       point_weight(weights, weight, first + i));
        }
        points_transpose(x);
        butterfly_inverse(x, VEC_LANES, right_angle, true);
        points_transpose(x);
#pragma GCC unroll 8
        for (int i = 0; i < VEC_LANES; i++) {
            values[0][first - part + i] = x[i].re;
            values[1][first - part + i] = x[i].im;
        }
    }
}

/* Rounds a panel and carries it into bytes. False if the rounding cannot be trusted. Its carries
 * are left in `seams` for the next panel of the span. */
static bool carry_panel(unsigned char *bytes, struct fft_seams *seams, const struct fft *fft,
                        struct fft_plan plan, struct fft_span span, uint64_t panel,
                        const struct point *points) {
    const uint64_t stretch = fft_stretch_bytes(&plan);
    const uint64_t mask = (UINT64_C(1) << plan.bits) - 1;
    const uint64_t excess = (BITS_OF_2_TO_52 + (UINT64_C(1) << 50)) / mask;
    const uint64_t start = panel * plan.panel_blocks;
    const struct packer packer = packer_for(plan.bits);
    const struct fft_weights weights = fft->weights[plan.length];
    const struct fft_node *right_angle = &fft->near[FFT_RIGHT_ANGLE_NODE];
    struct rounder rounder = {.scale =
                                  vec_broadcast(1 / (double)(plan.blocks * FFT_BLOCK * VEC_LANES)),
                              .magic = vec_from_bits(ivec_broadcast(excess * mask))};

    for (uint64_t line = 0; line < fft_lines(&plan); line++, points += plan.stride) {
        bool opening = plan.panels == 1 ? line == 0 : panel == span.first;
        unsigned char *to = bytes + (line * fft_line_blocks(&plan) + start) * plan.bits;
        ivec carry[2] = {ivec_broadcast(excess), ivec_broadcast(excess)};
        for (uint64_t half = 0; half < 2 && !opening; half++)
            carry[half] = ivec_add(carry[half], ivec_load(&seams->carry[half * VEC_LANES]));
        if (plan.panels > 1 && line + 1 < fft_lines(&plan))
            for (uint64_t i = 0; i < 2 * VEC_LANES; i++)
                run_prefetch(to + i * stretch + fft_line_blocks(&plan) * plan.bits, &plan);
        for (uint64_t block = start; block < start + plan.panel_blocks; block++) {
            vec values[2][CARRY_PART];
            ivec pairs[2][FFT_BLOCK / 2];
            if (panel + 1 < span.last)
                points_prefetch(points + (block + plan.panel_blocks) * FFT_BLOCK, FFT_BLOCK);
            struct point weight = block_weight(&weights, line, block);
#pragma GCC unroll 8
            for (int part = 0; part < FFT_BLOCK; part += CARRY_PART) {
                gather_part(values, part, points + block * FFT_BLOCK, &weights, weight,
                            right_angle);
#pragma GCC unroll 8
                for (int half = 0; half < 2; half++)
                    carry_part(pairs[half], part, &carry[half], &rounder, &packer, values[half]);
            }
#pragma GCC unroll 8
            for (uint64_t half = 0; half < 2; half++) {
                ivec words[3];
                pack_block(words, &packer, pairs[half]);
                ivec_store_triples(to + half * VEC_LANES * stretch, stretch, words);
                if (opening) {
                    ivec_store(&seams->head[0][half * VEC_LANES], words[0]);
                    ivec_store(&seams->head[1][half * VEC_LANES], words[1]);
                }
            }
            opening = false;
            to += plan.bits;
        }
        for (uint64_t half = 0; half < 2; half++)
            ivec_store(&seams->carry[half * VEC_LANES],
                       ivec_sub(carry[half], ivec_broadcast(excess)));
        seams += plan.panels > 1;
    }
    return fft_rounding_is_sound(VEC_LANES, greatest_lane(rounder.distance),
                                 greatest_lane(vec_mul(rounder.peak, rounder.scale)));
}

#endif
