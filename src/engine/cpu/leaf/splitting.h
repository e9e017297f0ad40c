/* Binary splitting inside a unit (terms.h), with a unit to each lane. It follows a vector header.
 * Every second term takes the sign of its merge into T, so that merges only add. */
#ifndef MILU_ENGINE_CPU_LEAF_SPLITTING_H
#define MILU_ENGINE_CPU_LEAF_SPLITTING_H

#include "engine/cpu/leaf/schoolbook.h"

struct splitting {
    struct digits node[LEAF_LEVELS + 1][2][SUM_PARTS]; /* by level and side */
    vec *columns;
    vec low, high; /* the digits of each lane's next k */
};

/* x = value, which has up to two digits. */
VEC_INLINE void digits_set(struct digits x, uint64_t value) {
    uint64_t high = (value + (1 << (LEAF_DIGIT_BITS - 1))) >> LEAF_DIGIT_BITS;
    for (int i = 0; i < x.count; i++)
        x.digit[i] = vec_broadcast(i == 0   ? (double)value - (double)high * DIGIT_BASE
                                   : i == 1 ? (double)high
                                            : 0);
}

/* x *= times * k - less */
VEC_INLINE void scale_by_linear(struct digits x, const struct splitting *splitting, double times,
                                double less) {
    digits_scale(x, vec_fmsub(splitting->low, vec_broadcast(times), vec_broadcast(less)),
                 vec_mul(splitting->high, vec_broadcast(times)));
}

static void sum_term(struct splitting *splitting, const struct digits *sums, double sign) {
    digits_set(sums[SUM_P], 1);
    digits_set(sums[SUM_Q], TERM_Q);
    digits_set(sums[SUM_T], TERM_B);
    scale_by_linear(sums[SUM_T], splitting, sign, 0);
    sums[SUM_T].digit[0] = vec_add(sums[SUM_T].digit[0], vec_broadcast(sign * TERM_A));
    static const double factors[3][2] = {{6, 5}, {2, 1}, {6, 1}};
    for (int i = 0; i < 3; i++) {
        scale_by_linear(sums[SUM_P], splitting, factors[i][0], factors[i][1]);
        scale_by_linear(sums[SUM_Q], splitting, 1, 0);
        scale_by_linear(sums[SUM_T], splitting, factors[i][0], factors[i][1]);
    }
    splitting->low = vec_add(splitting->low, vec_broadcast(1));
}

static void sum_level(struct splitting *splitting, unsigned level, unsigned side) {
    const struct digits *sums = splitting->node[level][side];
    if (level == 0) {
        sum_term(splitting, sums, side ? -1 : 1);
        return;
    }
    sum_level(splitting, level - 1, 0);
    sum_level(splitting, level - 1, 1);
    const struct digits *left = splitting->node[level - 1][0];
    const struct digits *right = splitting->node[level - 1][1];
    int twos = TERM_TWOS << (level - 1);
    if (twos % LEAF_DIGIT_BITS)
        digits_scale(left[SUM_T], vec_broadcast(1 << twos % LEAF_DIGIT_BITS), vec_broadcast(0));
    struct columns t = columns_clear(splitting->columns, sums[SUM_T].count);
    columns_add(&t, right[SUM_Q], left[SUM_T], twos / LEAF_DIGIT_BITS);
    columns_add(&t, left[SUM_P], right[SUM_T], 0);
    columns_carry(sums[SUM_T].digit, &t);
    digits_multiply(sums[SUM_Q], left[SUM_Q], right[SUM_Q], splitting->columns);
    digits_multiply(sums[SUM_P], left[SUM_P], right[SUM_P], splitting->columns);
}

static void splitting_init(struct splitting *splitting, const struct leaf_plan *plan,
                           uint64_t first, vec *scratch) {
    splitting->columns = scratch;
    scratch += plan->columns;
    for (int i = 0; i < LEAF_MARGIN; i++)
        *scratch++ = vec_broadcast(0);
    for (unsigned node = 0; node <= 2 * LEAF_LEVELS; node++)
        for (unsigned part = 0; part < SUM_PARTS; part++) {
            int count = (int)plan->digits[node / 2][part];
            splitting->node[node / 2][node % 2][part] = (struct digits){scratch, count};
            scratch += count;
            for (int i = 0; i < LEAF_MARGIN; i++)
                *scratch++ = vec_broadcast(0);
        }
    double lows[VEC_LANES];
    for (uint64_t lane = 0; lane < VEC_LANES; lane++)
        lows[lane] = (double)(first % (1 << LEAF_DIGIT_BITS) + lane * TERM_UNIT);
    splitting->low = vec_load(lows);
    splitting->high = vec_broadcast((double)(first >> LEAF_DIGIT_BITS));
}

/* Limbs are packed in place, since each takes more than one digit. */
VEC_INLINE void sum_units(uint64_t *sums, const struct leaf_plan *plan, uint64_t first,
                          void *scratch) {
    struct splitting splitting;
    splitting_init(&splitting, plan, first, scratch);
    sum_level(&splitting, LEAF_LEVELS, 0);
    ivec *places = scratch;
    for (uint64_t part = 0; part < SUM_PARTS; part++) {
        struct digits sum = splitting.node[LEAF_LEVELS][0][part];
        unsigned limbs = (unsigned)ceil_div((uint64_t)sum.count * LEAF_DIGIT_BITS, 64);
        for (int i = 0; i * LEAF_DIGIT_BITS < 64 * (int)limbs; i++)
            places[i] = vec_to_integer(sum.digit[i]);
        limbs_pack(places, limbs, places, LEAF_DIGIT_BITS, ivec_broadcast(0));
        limbs_store(sums + part * VEC_LANES * plan->limbs, plan->limbs, places, limbs);
    }
}

#endif
