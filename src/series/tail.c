#include "series/tail.h"

#include <math.h>
#include <stdlib.h>

#include "arith/checked.h"
#include "series/terms.h"

struct series_tail tail_empty(struct term_range terms, uint64_t precision) {
    return (struct series_tail){.size = {terms_ending(terms, 0), precision, 0}};
}

/* A tail is below 2^23 and V's top limb may be nearly empty, hence two limbs to spare. */
uint64_t tail_limbs(struct tail_size size) {
    double gain = terms_gain(terms_between(size.terms, 1, size.terms.first));
    return size.precision + 2 - (uint64_t)(gain / 64);
}

/* An upper bound on log2 of Q V, the V of the new tail before it is cut. */
static double uncut_bits(struct term_range block, double removed, struct tail_size later) {
    return terms_q_bits(block) - removed + later.v_bits;
}

struct tail_size tail_size_folded(struct term_range block, double removed, struct tail_size later) {
    double bits = uncut_bits(block, removed, later);
    later.terms.first = block.first;
    later.v_bits = bits - 64 * ((double)limbs_for(bits) - (double)tail_limbs(later));
    return later;
}

/* The two sums of a fold, whole, so that their residues can be predicted. */
static void multiply_out(struct checker *checker, struct checked uncut[2], const struct pqt *block,
                         const struct series_tail *later, uint64_t v_limbs) {
    enum { T = PQT_T, Q = PQT_Q, P = PQT_P, U, V };
    struct checked operands[] = {block->of[T], block->of[Q], block->of[P], later->u, later->v};
    struct product_shape shape = {
        .mode = PRODUCT_EXACT,
        .operands = 5,
        .results = 2,
        .result = {{2, {{T, V}, {P, U}}, 0, v_limbs + terms_shift(block->terms) + 1},
                   {1, {{Q, V}}, 0, v_limbs}},
    };
    for (unsigned i = 0; i < shape.operands; i++)
        shape.operand[i].limbs = operands[i].value->limbs;
    checked_multiply(checker, uncut, operands, shape.operands, &shape);
}

/* Residues would pass a cut in the wrong place. The error budget needs this of every tail. */
static bool v_has_its_size(struct engine *engine, const struct series_tail *tail) {
    uint64_t top[2], limbs = tail->v.value->limbs;
    number_load(engine, top, slice_top(tail->v.value, 2));
    double bits = log2(ldexp((double)top[1], 64) + (double)top[0]) + 64 * (double)(limbs - 2);
    return bits <= tail->size.v_bits && bits >= tail->size.v_bits - (TAIL_FOLDS_MAX + 1);
}

struct series_tail tail_fold(struct checker *checker, struct pqt block, struct series_tail later) {
    uint64_t uncut_limbs = limbs_for(uncut_bits(block.terms, block.removed, later.size));
    struct checked uncut[2] = {block.of[PQT_T], block.of[PQT_Q]};
    checker_enter(checker, CHECK_FOLD, block.terms.first);
    if (later.v.value)
        multiply_out(checker, uncut, &block, &later, uncut_limbs);
    else
        number_release(checker->engine, block.of[PQT_P].value);

    struct series_tail tail = {.size = tail_size_folded(block.terms, block.removed, later.size)};
    uint64_t limbs = tail_limbs(tail.size);
    int64_t shift = (int64_t)limbs - (int64_t)uncut_limbs;
    tail.u = checked_shift(checker, limbs + 1, uncut[0], shift - (int64_t)terms_shift(block.terms));
    tail.v = checked_shift(checker, limbs, uncut[1], shift);
    if (checker->enabled)
        checker_insist(checker, v_has_its_size(checker->engine, &tail));
    return tail;
}

static double affine_value(struct affine form, double sum) {
    return (double)form.times_sum * sum + (double)form.constant;
}

/* scale * form * V */
static struct checked times_v(struct checker *checker, const struct series_tail *tail,
                              struct affine form, double scale) {
    struct engine *engine = checker->engine;
    double most = scale * fmax(fabs((double)form.times_sum), fabs((double)form.constant));
    int64_t factor = engine_require(engine, most < 0x1p63, "coefficients that fit in a word")
                         ? (int64_t)scale
                         : 0;
    number_hold(tail->u.value);
    number_hold(tail->v.value);
    struct multiple u = {tail->u, (uint64_t)(factor * llabs(form.times_sum)), 0};
    struct multiple v = {tail->v, (uint64_t)(factor * llabs(form.constant)), 0};
    uint64_t limbs = tail->size.precision + 3;
    return form.times_sum < 0  ? checked_difference(checker, limbs, v, u)
           : form.constant < 0 ? checked_difference(checker, limbs, u, v)
                               : checked_sum(checker, limbs, u, v);
}

/* V is at least B^(n + 1) / 2^14 and below B^(n + 2). So a denominator of 2^23 to 2^53 times V is
 * what newton_divide needs, and a smaller one is scaled up. */
struct checked tail_quotient(struct checker *checker, struct series_tail tail,
                             struct affine numerator, struct affine denominator) {
    struct engine *engine = checker->engine;
    double sum = series_estimate(tail.size.terms.series);
    double w = affine_value(numerator, sum), d = affine_value(denominator, sum);
    double slope = ((double)numerator.times_sum - w / d * (double)denominator.times_sum) / d;
    engine_require(engine, d >= 0x1p-20 && d < 0x1p53 && w / d >= 0x1p-60 && w / d < 0x1p10,
                   "a quotient of a series to lie in [2^-60, 2^10)");
    engine_require(engine, fabs(slope) <= 0x1p10,
                   "a quotient to magnify the error of its series at most 2^10 times");
    double scale = d >= 0x1p-20 && d < 0x1p23 ? ldexp(1, 23 - ilogb(d)) : 1;

    struct checked divisor = times_v(checker, &tail, denominator, scale);
    struct checked dividend = times_v(checker, &tail, numerator, scale);
    number_release(engine, tail.u.value);
    number_release(engine, tail.v.value);
    return checked_divide(checker, dividend, divisor, tail.size.precision);
}
