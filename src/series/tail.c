#include "series/tail.h"

#include <math.h>
#include <stdlib.h>

#include "arith/checked.h"
#include "series/terms.h"

enum { V_BITS_EXCESS_MAX = 14 };

struct series_tail tail_empty(struct term_range terms, uint64_t precision) {
    return (struct series_tail){.size = {terms_ending(terms, 0), precision, 0}};
}

double tail_rise(struct tail_size size) {
    uint64_t peak = word_max(series_peak(size.terms.series), size.terms.first);
    return fmax(0, -terms_gain(terms_between(size.terms, size.terms.first, peak)));
}

/* A tail is below 2^38 and V's top limb may be nearly empty, hence two limbs to spare. Near a peak
 * a tail may be as small as 2^-p_twos, and must keep its relative precision. */
struct pqt_limbs tail_limbs(struct tail_size size) {
    const struct series *series = size.terms.series;
    uint64_t peak = word_min(series_peak(series), size.terms.first);
    double gain = fmax(0, terms_gain(terms_between(size.terms, peak, size.terms.first)));
    uint64_t v = size.precision + 2 + ceil_div(series->p_twos, 64) - (uint64_t)(gain / 64);
    uint64_t u = v + 1 + (uint64_t)ceil(tail_rise(size) / 64);
    if (!series_has_derivative(series))
        return (struct pqt_limbs){{[TAIL_U] = u, [TAIL_V] = v}};
    return (struct pqt_limbs){{[TAIL_U] = u, [TAIL_V] = v, [TAIL_DU] = u, [TAIL_DV] = v + 1}};
}

/* An upper bound on log2 of Q V, the V of the new tail before it is cut. Neighbouring blocks take
 * the same logarithms of factorials with opposite signs, so one margin for those serves them all.
 * Each fold adds one for its own few roundings. */
static double uncut_bits(const struct pqt *block, struct tail_size later) {
    double bits = terms_q_bits(block->terms) + later.v_bits;
    return bits * (1 + 0x1p-50) - block->removed -
           (terms_count(later.terms) ? TERMS_ROUNDING_BITS : 0);
}

/* Residues would pass a cut in the wrong place. The error budget needs this of every tail. */
static bool v_has_its_size(struct engine *engine, const struct series_tail *tail) {
    struct number *v = tail->of[TAIL_V].value;
    uint64_t top[2];
    number_load(engine, top, slice_top(v, 2));
    double bits = log2(ldexp((double)top[1], 64) + (double)top[0]) + 64 * (double)(v->limbs - 2);
    return bits <= tail->size.v_bits && bits >= tail->size.v_bits - V_BITS_EXCESS_MAX;
}

/* The sums of a fold are made whole, so that their residues can be predicted. U is divided by the
 * power of two that Q leaves out only when it is cut. */
struct series_tail tail_fold(struct checker *checker, struct pqt block, struct series_tail later) {
    struct series_tail tail = {.size = later.size};
    tail.size.terms.first = block.terms.first;
    struct pqt_limbs limbs = tail_limbs(tail.size), uncut_limbs = {0};
    double bits = uncut_bits(&block, later.size);
    int64_t shift[PQT_PARTS];
    for (unsigned part = 0; part < PQT_PARTS; part++) {
        shift[part] = (int64_t)limbs.of[TAIL_V] - (int64_t)limbs_for(bits) -
                      (part == TAIL_U ? (int64_t)terms_shift(block.terms) : 0);
        uncut_limbs.of[part] = limbs.of[part] ? limbs.of[part] - (uint64_t)shift[part] : 0;
    }
    tail.size.v_bits = bits + 64 * (double)shift[TAIL_V];

    struct pqt uncut = block;
    checker_enter(checker, CHECK_FOLD, block.terms.first);
    if (terms_count(later.size.terms)) {
        struct pqt_merge merge = pqt_merge_of(terms_limbs_less(block.terms, block.removed),
                                              tail_limbs(later.size), uncut_limbs, 0);
        merge_sums(checker, uncut.of, block.of, later.of, &merge, block.terms);
    }
    number_release(checker->engine, uncut.of[PQT_P].value);
    for (unsigned part = 0; part < PQT_PARTS; part++)
        if (limbs.of[part])
            tail.of[part] = checked_shift(checker, limbs.of[part], uncut.of[part], shift[part]);
    if (checker->enabled)
        checker_insist(checker, v_has_its_size(checker->engine, &tail));
    return tail;
}

static double affine_value(struct affine form, double sum) {
    return (double)form.times_sum * sum + (double)form.constant;
}

/* The scale as an integer, by which the form's coefficients can be multiplied. */
static int64_t word_scale(struct engine *engine, struct affine form, double scale) {
    double most = scale * fmax(fabs((double)form.times_sum), fabs((double)form.constant));
    return engine_require(engine, most < 0x1p63, "coefficients that fit in a word") ? (int64_t)scale
                                                                                    : 0;
}

/* scale * form * V */
static struct checked times_v(struct checker *checker, const struct series_tail *tail,
                              struct affine form, double scale) {
    int64_t factor = word_scale(checker->engine, form, scale);
    number_hold(tail->of[TAIL_U].value);
    number_hold(tail->of[TAIL_V].value);
    struct multiple u = {tail->of[TAIL_U], (uint64_t)(factor * llabs(form.times_sum)), 0};
    struct multiple v = {tail->of[TAIL_V], (uint64_t)(factor * llabs(form.constant)), 0};
    uint64_t limbs = tail->size.precision + 3;
    return form.times_sum < 0  ? checked_difference(checker, limbs, v, u)
           : form.constant < 0 ? checked_difference(checker, limbs, u, v)
                               : checked_sum(checker, limbs, u, v);
}

/* The same, as a dividend. A run that spills has the most on disk while it checks a division. The
 * last checkpoint holds the files of U and V then, so a multiple of one of them need not take a
 * file of its own. Ranks must all make the same calls, though only some may spill. */
static struct multiple dividend_of(struct checker *checker, const struct series_tail *tail,
                                   struct affine form, double scale) {
    struct engine *engine = checker->engine;
    if ((form.times_sum && form.constant) || !engine->moved || engine->link)
        return (struct multiple){times_v(checker, tail, form, scale), 1, 0};
    struct checked x = tail->of[form.times_sum ? TAIL_U : TAIL_V];
    int64_t word = word_scale(engine, form, scale) * (form.times_sum + form.constant);
    number_hold(x.value);
    return (struct multiple){x, (uint64_t)word, 0};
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
    engine_require(engine, fabs(slope) <= 0x1p5,
                   "a quotient to magnify the error of its series at most 2^5 times");
    double scale = d >= 0x1p-20 && d < 0x1p23 ? ldexp(1, 23 - ilogb(d)) : 1;

    struct checked divisor = times_v(checker, &tail, denominator, scale);
    struct multiple dividend = dividend_of(checker, &tail, numerator, scale);
    number_release(engine, tail.of[TAIL_U].value);
    number_release(engine, tail.of[TAIL_V].value);
    return checked_divide(checker, dividend, divisor, tail.size.precision);
}
