/* From points to bytes: split.h in reverse, then rounding and carrying with a slot to a lane.
 *
 * Adding about 2^52 + 2^50 rounds a coefficient c and leaves K + c in the bits of the sum. K is
 * chosen as C * (2^b - 1), so that a carry held with C added keeps exactly that excess from digit
 * to digit, and signed carries need only unsigned shifts. This needs |c| < 2^50, which holds
 * for every result that passes the rounding test. */
#ifndef MILU_MUL_CPU_FFT_CARRY_H
#define MILU_MUL_CPU_FFT_CARRY_H

#include "mul/cpu/fft/rounding.h"
#include "mul/cpu/fft/slots.h"
#include "mul/cpu/fft/staging.h"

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

/* A block's coefficients from `part` on: the real ones in values[0], the imaginary in values[1]. */
VEC_INLINE void gather_part(vec values[2][CARRY_PART], int part, const struct point *points,
                            uint64_t stretch_points, const struct slots *slots) {
#pragma GCC unroll 8
    for (int first = 0; first < CARRY_PART; first += VEC_LANES) {
        struct point x[VEC_LANES];
#pragma GCC unroll 8
        for (int i = 0; i < VEC_LANES; i++)
            x[i] = point_load(points + (part + first) / VEC_LANES + i * stretch_points);
        butterfly_interpolate(x, VEC_LANES);
#pragma GCC unroll 8
        for (int i = 0; i < VEC_LANES; i++)
            x[i] = point_mul_conjugate(x[i], node_twiddle(slots->twiddles, VEC_LANES, i));
        points_transpose(x);
#pragma GCC unroll 8
        for (int i = 0; i < VEC_LANES; i++) {
            values[0][first + i] = x[i].re;
            values[1][first + i] = x[i].im;
        }
    }
}

/* What the blocks of a panel share. */
struct carrier {
    struct rounder rounder;
    struct packer packer;
    ivec carry[2]; /* of the real and the imaginary parts, with the excess added */
    uint64_t stretch_points;
    uint64_t ahead; /* points from a block to the one to prefetch, or 0 */
};

/* Rounds and carries `count` blocks of one line of every stretch. */
VEC_INLINE void carry_blocks(unsigned char *to, struct carrier *carrier, const struct point *points,
                             uint64_t count, const struct slots *slots, uint64_t bits) {
    for (; count > 0; count--, points += BLOCK_POINTS, to += bits) {
        vec values[2][CARRY_PART];
        ivec pairs[2][FFT_BLOCK / 2];
        if (carrier->ahead) {
#pragma GCC unroll 8
            for (int i = 0; i < VEC_LANES; i++)
                points_prefetch(points + carrier->ahead + i * carrier->stretch_points,
                                BLOCK_POINTS);
        }
#pragma GCC unroll 8
        for (int part = 0; part < FFT_BLOCK; part += CARRY_PART) {
            gather_part(values, part, points, carrier->stretch_points, slots);
#pragma GCC unroll 8
            for (int half = 0; half < 2; half++)
                carry_part(pairs[half], part, &carrier->carry[half], &carrier->rounder,
                           &carrier->packer, values[half]);
        }
#pragma GCC unroll 8
        for (uint64_t half = 0; half < 2; half++) {
            ivec words[3];
            pack_block(words, &carrier->packer, pairs[half]);
            ivec_store_triples(to + half * slots->imaginary, slots->at, words);
        }
    }
}

/* Rounds a panel and carries it into bytes. False if the rounding cannot be trusted. Its carries
 * are left for the next panel of the span. */
static __attribute__((noinline)) bool carry_panel(const struct fft_output *output,
                                                  struct fft_carries *carries,
                                                  const struct fft *fft,
                                                  const struct fft_plan *plan, struct fft_span span,
                                                  uint64_t panel, const struct point *points) {
    const uint64_t bits = plan->bits, mask = (UINT64_C(1) << bits) - 1;
    const uint64_t excess = (BITS_OF_2_TO_52 + (UINT64_C(1) << 50)) / mask;
    const uint64_t start = panel * plan->panel_blocks, end = start + plan->panel_blocks;
    const bool one_run = plan->panels == 1;
    struct carrier carrier = {
        .rounder = {.scale = vec_broadcast(1 / (double)(plan->blocks * FFT_BLOCK * VEC_LANES)),
                    .magic = vec_from_bits(ivec_broadcast(excess * mask))},
        .packer = packer_for(bits),
        .stretch_points = fft_lines(plan) * plan->stride,
        .ahead =
            plan->prefetch_panels && panel + 1 < span.last ? plan->panel_blocks * BLOCK_POINTS : 0};
    struct staging staging;
    staging.blocks = 0;
    for (uint64_t line = 0; line < fft_lines(plan); line++, points += plan->stride) {
        struct slots slots = slots_of(fft, plan, line, STAGING_PITCH);
        bool opening = one_run ? line == 0 : panel == span.first;
        for (uint64_t half = 0; half < 2; half++) {
            ivec carry = opening ? ivec_broadcast(0) : ivec_load(&carries->of[half * VEC_LANES]);
            carrier.carry[half] = ivec_add(carry, ivec_broadcast(excess));
        }
        if (staging.blocks == 0)
            staging.offset = (line * fft_line_blocks(plan) + start) * bits;
        for (uint64_t block = start, count; block < end; block += count) {
            count = word_min(end - block, STAGING_BLOCKS - staging.blocks);
            carry_blocks(staging.bytes + staging.blocks * bits, &carrier,
                         points + block * BLOCK_POINTS, count, &slots, bits);
            staging.blocks += count;
            bool run_ends = block + count == end && (!one_run || line + 1 == fft_lines(plan));
            if (staging.blocks == STAGING_BLOCKS || run_ends)
                staging_flush(&staging, *output, plan);
        }
        /* In the next row, every stretch has the next slot. */
        bool to_next_row = one_run && (line + 1) >> plan->row_levels != line >> plan->row_levels;
        for (uint64_t half = 0; half < 2; half++) {
            ivec carry = ivec_sub(carrier.carry[half], ivec_broadcast(excess));
            ivec_store(&carries->of[half * VEC_LANES], to_next_row ? ivec_rotate(carry) : carry);
        }
        carries += !one_run;
    }
    return fft_rounding_is_sound(
        VEC_LANES, greatest_lane(carrier.rounder.distance),
        greatest_lane(vec_mul(carrier.rounder.peak, carrier.rounder.scale)));
}

#endif
