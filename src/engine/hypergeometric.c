#include "engine/hypergeometric.h"

#include <math.h>

/* log2 of the product of k^3. Below 2^40 terms, lgamma's rounding stays under a tenth of a bit. */
static double cube_bits(struct term_range terms) {
    int sign;
    double nats = lgamma_r((double)terms.last, &sign) - lgamma_r((double)terms.first, &sign);
    return 3 * M_LOG2E * nats + 0.5;
}

static uint64_t limbs_for(double bits) {
    return (uint64_t)(bits / 64) + 1;
}

unsigned terms_factor_depth(struct term_range terms, struct common_factor factor) {
    return 63 - (unsigned)__builtin_clzll(terms_units(terms) / factor.units);
}

bool terms_suit(struct term_range terms, struct common_factor factor) {
    return factor.units && terms_units(terms) >= 2 * factor.units &&
           terms_units(terms) <= (factor.units + 1) << terms_factor_depth(terms, factor);
}

double terms_removed_bits(struct term_range terms, struct common_factor factor) {
    if (!factor.units || terms_units(terms) < factor.units)
        return 0;
    return ldexp(factor.bits, (int)terms_factor_depth(terms, factor));
}

double terms_q_bits(struct term_range terms) {
    return cube_bits(terms) + (double)(terms.last - terms.first) * log2(TERM_Q);
}

/* p(k) < 72 k^3, and the terms alternate and shrink, so T / (2^(15 L) Q) is at most its first. */
struct sum_limbs terms_limbs_less(struct term_range terms, double removed) {
    double count = (double)(terms.last - terms.first);
    double cubes = cube_bits(terms) - removed;
    double q_bits = cubes + count * log2(TERM_Q);
    double first_bits = log2(TERM_A + TERM_B * (double)terms.first) - TERM_BITS_GAINED;
    return (struct sum_limbs){{
        [SUM_T] = limbs_for(q_bits + TERM_TWOS * count + first_bits),
        [SUM_Q] = limbs_for(q_bits),
        [SUM_P] = limbs_for(cubes + count * log2(72)),
    }};
}

struct sum_limbs terms_limbs(struct term_range terms) {
    return terms_limbs_less(terms, 0);
}

struct product_shape terms_division(uint64_t limbs) {
    return (struct product_shape){
        PRODUCT_EXACT, 2, 1, {{limbs, 0}, {limbs, 0}}, {{1, {{0, 1}}, 0, limbs}}};
}

struct product_shape terms_merge(struct term_range terms, struct common_factor factor,
                                 bool with_p) {
    enum { T1, Q1, P1, T2, Q2, P2 };
    double removed = terms_removed_bits(terms_half(terms, 0), factor);
    struct sum_limbs left = terms_limbs_less(terms_half(terms, 0), removed);
    struct sum_limbs right = terms_limbs_less(terms_half(terms, 1), removed);
    struct sum_limbs whole = terms_limbs_less(terms, 2 * removed);
    struct product_shape shape = {
        .mode = PRODUCT_EXACT,
        .operands = with_p ? 6 : 5,
        .results = with_p ? 3 : 2,
        .result = {[SUM_T] = {2, {{T1, Q2}, {P1, T2}}, 0, whole.of[SUM_T]},
                   [SUM_Q] = {1, {{Q1, Q2}}, 0, whole.of[SUM_Q]},
                   [SUM_P] = {1, {{P1, P2}}, 0, whole.of[SUM_P]}},
    };
    for (unsigned part = 0; part < SUM_PARTS; part++) {
        shape.operand[part].limbs = left.of[part];
        shape.operand[SUM_PARTS + part].limbs = right.of[part];
    }
    shape.operand[T1].shift = terms_shift(terms_half(terms, 1));
    return shape;
}
