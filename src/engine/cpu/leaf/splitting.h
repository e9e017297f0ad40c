/* Binary splitting inside a unit of terms (engine/hypergeometric.h), with a unit to each vector
 * lane. It follows a schoolbook header, which has the digits. In an alternating series every second
 * term takes the sign of its merge into T, so that merges only add. */
#ifndef MILU_ENGINE_CPU_LEAF_SPLITTING_H
#define MILU_ENGINE_CPU_LEAF_SPLITTING_H

#include "engine/cpu/leaf/kernel.h"

struct splitting {
    const struct series *series;
    struct digits node[LEAF_LEVELS + 1][2][PQT_PARTS]; /* by level and side */
    place *columns;
    scale k; /* of each lane's next term */
};

/* x = sign * polynomial(k), by Horner's rule and then factor by factor. */
VEC_INLINE void evaluate(struct digits x, const struct splitting *splitting,
                         const struct polynomial *polynomial, int sign) {
    unsigned power = polynomial->coefficients - 1;
    digits_set(x, sign * polynomial->coefficient[power]);
    while (power-- > 0)
        digits_scale(x, splitting->k, sign * polynomial->coefficient[power]);
    for (unsigned i = 0; i < polynomial->factors; i++)
        digits_scale(x, scale_linear(splitting->k, polynomial->factor[i]), 0);
}

static void sum_term(struct splitting *splitting, const struct digits *sums, unsigned side) {
    const struct series *series = splitting->series;
    evaluate(sums[PQT_T], splitting, &series->a, side && series->alternating ? -1 : 1);
    evaluate(sums[PQT_Q], splitting, &series->q, 1);
    if (sums[PQT_P].count)
        evaluate(sums[PQT_P], splitting, &series->p, 1);
    if (sums[PQT_DQ].count) {
        digits_set(sums[PQT_DT], 0);
        evaluate(sums[PQT_DQ], splitting, &series->dq, 1);
    }
    splitting->k = scale_linear(splitting->k, (struct linear_factor){1, 1});
}

/* Multiplies x by what 2^twos has beyond whole digits, and returns the count of those. */
VEC_INLINE int shift_within_digits(struct digits x, int twos) {
    if (twos % DIGIT_BITS)
        digits_scale(x, scale_of(UINT64_C(1) << twos % DIGIT_BITS, 0), 0);
    return twos / DIGIT_BITS;
}

/* Puts x, moved up by `shift` digits, into columns that are clear. Beside products its digits are
 * nothing. */
VEC_INLINE void columns_place(struct columns *columns, struct digits x, int shift) {
    for (int i = 0; i < x.count && shift + i < columns->count; i++)
        columns->column[shift + i] = x.digit[i];
}

static void digits_multiply(struct digits product, struct digits a, struct digits b,
                            place *scratch) {
    struct columns columns = columns_clear(scratch, product.count);
    columns_add(&columns, a, b, 0);
    columns_carry(product.digit, &columns);
}

/* Each half has `terms` terms. A merge may overwrite their T and dT. */
static void merge_with_p(const struct splitting *splitting, const struct digits *sums,
                         const struct digits *left, const struct digits *right, int terms) {
    int shift = shift_within_digits(left[PQT_T], (int)splitting->series->twos * terms);
    struct columns t = columns_clear(splitting->columns, sums[PQT_T].count);
    columns_add(&t, right[PQT_Q], left[PQT_T], shift);
    columns_add(&t, left[PQT_P], right[PQT_T], 0);
    columns_carry(sums[PQT_T].digit, &t);
    digits_multiply(sums[PQT_Q], left[PQT_Q], right[PQT_Q], splitting->columns);
    digits_multiply(sums[PQT_P], left[PQT_P], right[PQT_P], splitting->columns);
}

static void merge_without_p(const struct splitting *splitting, const struct digits *sums,
                            const struct digits *left, const struct digits *right, int terms) {
    for (unsigned part = 0; part < PQT_PARTS; part++) {
        if (!sums[part].count)
            continue;
        struct columns sum = columns_clear(splitting->columns, sums[part].count);
        if (part == PQT_T || part == PQT_DT)
            columns_place(&sum, right[part],
                          shift_within_digits(right[part], (int)splitting->series->p_twos * terms));
        columns_add(&sum, right[PQT_Q], left[part], 0);
        if (part == PQT_DT || part == PQT_DQ)
            columns_add(&sum, right[PQT_DQ], left[part == PQT_DT ? PQT_T : PQT_Q], 0);
        columns_carry(sums[part].digit, &sum);
    }
}

static void sum_level(struct splitting *splitting, unsigned level, unsigned side) {
    const struct digits *sums = splitting->node[level][side];
    if (level == 0) {
        sum_term(splitting, sums, side);
        return;
    }
    sum_level(splitting, level - 1, 0);
    sum_level(splitting, level - 1, 1);
    (sums[PQT_P].count ? merge_with_p
                       : merge_without_p)(splitting, sums, splitting->node[level - 1][0],
                                          splitting->node[level - 1][1], 1 << (level - 1));
}

static void splitting_init(struct splitting *splitting, const struct leaf_plan *plan,
                           uint64_t first, place *scratch) {
    splitting->series = plan->series;
    splitting->columns = scratch;
    scratch += plan->columns;
    for (int i = 0; i < DIGIT_MARGIN; i++)
        *scratch++ = (place){0};
    for (unsigned node = 0; node <= 2 * LEAF_LEVELS; node++)
        for (unsigned part = 0; part < PQT_PARTS; part++) {
            int count = (int)plan->digits[node / 2][part];
            splitting->node[node / 2][node % 2][part] = (struct digits){scratch, count};
            scratch += count;
            for (int i = 0; count && i < DIGIT_MARGIN; i++)
                *scratch++ = (place){0};
        }
    splitting->k = scale_of(first, TERM_UNIT);
}

/* Limbs are packed in place, since each takes more than one digit. */
static void sum_units(uint64_t *sums, const struct leaf_plan *plan, uint64_t first, void *scratch) {
    struct splitting splitting;
    splitting_init(&splitting, plan, first, scratch);
    sum_level(&splitting, LEAF_LEVELS, 0);
    ivec *places = scratch;
    for (uint64_t part = 0; part < PQT_PARTS; part++) {
        struct digits sum = splitting.node[LEAF_LEVELS][0][part];
        if (!sum.count)
            continue;
        unsigned limbs = (unsigned)ceil_div((uint64_t)sum.count * DIGIT_BITS, 64);
        for (int i = 0; i * DIGIT_BITS < 64 * (int)limbs; i++)
            places[i] = place_to_integer(sum.digit[i]);
        limbs_pack(places, limbs, places, DIGIT_BITS, ivec_broadcast(0));
        limbs_store(sums + part * VEC_LANES * plan->limbs, plan->limbs, places, limbs);
    }
}

/* The members of a struct leaf_kernel that sum terms. */
#define LEAF_SUMS                                                                                  \
    .sum = sum_units, VEC_LANES, DIGIT_BITS, DIGIT_MARGIN, COLUMN_MARGIN, DIGITS_ARE_SIGNED

#endif
