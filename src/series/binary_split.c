#include "series/binary_split.h"

#include <stddef.h>

#include "arith/checked.h"
#include "base/hash61.h"
#include "base/os/clock.h"
#include "engine/team.h"
#include "series/common_factor.h"
#include "series/residues.h"

/* One pass over a block. */
struct pass {
    const struct splitter *splitter;
    struct engine *engine;
    uint64_t bulk_terms;
    struct pqt_residues expected; /* of the terms so far */
    bool is_repeat;
};

void splitter_init(struct splitter *splitter, struct checker *checker, struct term_range terms,
                   struct common_factor factor, void (*summed)(void *self, uint64_t terms),
                   void *self) {
    *splitter = (struct splitter){
        .checker = checker, .terms = terms, .factor = factor, .summed = summed, .self = self};
}

void splitter_clear(struct splitter *splitter) {
    number_release(splitter->checker->engine, splitter->factor.inverse);
    splitter->factor.inverse = NULL;
}

/* A GPU engine only queues the call, so the host finds the residues while the card works. */
static void sum_in_bulk(struct pass *pass, struct number *sums[PQT_PARTS], struct term_range terms,
                        struct common_factor factor, bool with_p) {
    const struct splitter *splitter = pass->splitter;
    number_sum_terms(pass->engine, sums, terms, factor, with_p);
    if (splitter->checker->enabled && engine_live(pass->engine))
        residues_append(&pass->expected, pass->engine->setup.context, terms);
    if (splitter->summed && !pass->is_repeat && engine_leads(pass->engine))
        splitter->summed(splitter->self, terms_count(terms));
}

/* Releases the halves. */
static void merge_halves(struct engine *engine, struct number *sums[PQT_PARTS],
                         struct number *const halves[2 * PQT_PARTS],
                         const struct product_shape *shape) {
    struct slice operands[PRODUCT_OPERANDS_MAX];
    for (unsigned i = 0; i < shape->operands; i++)
        operands[i] = slice_all(halves[i]);
    sums[PQT_P] = NULL;
    number_multiply(engine, sums, NULL, operands, shape);
    for (unsigned i = 0; i < shape->operands; i++)
        number_release(engine, halves[i]);
}

/* For one of the factor's own ranges. */
static void divide(struct engine *engine, struct number *sums[PQT_PARTS], struct term_range terms,
                   struct common_factor factor) {
    struct pqt_limbs limbs = terms_limbs_less(terms, factor.bits);
    for (unsigned part = 0; part < PQT_PARTS && sums[part]; part++) {
        struct number *sum = sums[part];
        uint64_t count = limbs.of[part];
        sums[part] = number_product(engine, PRODUCT_EXACT, (struct slice){sum, 0, count},
                                    (struct slice){factor.inverse, 0, count}, 0, count);
        number_release(engine, sum);
    }
}

/* A right half has the longer numbers and must also hold the sums of the left, so it alone decides
 * the peak of memory. That is why a dry run can pass over left halves. */
static void sum_range(struct pass *pass, struct number *sums[PQT_PARTS], struct term_range terms,
                      struct common_factor factor, bool with_p) {
    struct engine *engine = pass->engine;
    if (factor.units && !terms_suit(terms, factor)) {
        sum_range(pass, sums, terms, NO_FACTOR, with_p);
        divide(engine, sums, terms, factor);
        return;
    }
    if (terms_count(terms) <= pass->bulk_terms) {
        sum_in_bulk(pass, sums, terms, factor, with_p);
        return;
    }
    struct number *halves[2 * PQT_PARTS];
    struct product_shape shape = terms_merge(terms, factor, with_p);
    bool skipped = engine_skips_half(engine, ceil_div(terms_count(terms), pass->bulk_terms));
    if (skipped) {
        for (unsigned part = 0; part < PQT_PARTS; part++)
            halves[part] = number_from(engine, shape.operand[part].limbs, addend_word(0, 0));
    } else {
        sum_range(pass, halves, terms_half(terms, 0), factor, true);
    }
    struct engine_tally before = engine_tally(engine);
    sum_range(pass, halves + PQT_PARTS, terms_half(terms, 1), factor, with_p);
    if (skipped)
        engine_count_twice(engine, before);
    merge_halves(engine, sums, halves, &shape);
}

/* Whether the sums, times all that they were divided by, have the residues of their terms. */
static bool has_residues(const struct pqt *sums, struct common_factor factor,
                         struct pqt_residues expected) {
    const struct series *series = sums->terms.series;
    if (series->checksum && series->checksum != series_checksum(series))
        return false;
    uint64_t divisor = 1;
    if (factor.units)
        divisor =
            hash61_power(factor.residue, UINT64_C(1) << terms_factor_depth(sums->terms, factor));
    uint64_t q = hash61_shift_limbs(sums->of[PQT_Q].residue, (int64_t)terms_shift(sums->terms));
    return hash61_multiply(sums->of[PQT_T].residue, divisor) == expected.t &&
           hash61_multiply(q, divisor) == expected.q &&
           (!sums->of[PQT_P].value ||
            hash61_multiply(sums->of[PQT_P].residue, divisor) == expected.p);
}

struct pqt binary_split(struct splitter *splitter, struct term_range block, bool with_p) {
    struct checker *checker = splitter->checker;
    struct engine *engine = checker->engine;
    double started = clock_seconds();
    checker_enter(checker, CHECK_BLOCK, block.first);
    for (bool is_repeat = false;; is_repeat = true) {
        struct common_factor factor = NO_FACTOR;
        if (terms_suit(block, splitter->factor)) {
            if (!splitter->factor.inverse)
                splitter->factor = factor_invert(engine, splitter->factor, splitter->terms);
            factor = splitter->factor;
        }
        struct pass pass = {splitter, engine, engine_bulk_terms(engine, splitter->terms),
                            RESIDUES_OF_NO_TERMS, is_repeat};
        struct number *made[PQT_PARTS];
        sum_range(&pass, made, block, factor, with_p);
        checker_inject(checker, FAULT_BLOCK, made[PQT_T]);

        struct pqt sums = {.terms = block, .removed = terms_removed_bits(block, factor)};
        for (unsigned part = 0; part < PQT_PARTS && made[part]; part++)
            sums.of[part] = (struct checked){made[part], number_residue(engine, made[part])};
        bool passed = !checker->enabled || has_residues(&sums, factor, pass.expected);
        if (!checker_repeats(checker, passed, NULL, 0)) {
            splitter->seconds += clock_seconds() - started;
            return sums;
        }
        for (unsigned part = 0; part < PQT_PARTS; part++)
            number_release(engine, made[part]);
        splitter_clear(splitter); /* the fault may lie in the factor's inverse */
    }
}

struct pqt pqt_merge(struct checker *checker, struct pqt left, struct pqt right) {
    struct pqt whole = {.terms = terms_between(left.terms, left.terms.first, right.terms.last),
                        .removed = left.removed + right.removed};
    bool with_p = right.of[PQT_P].value != NULL;
    struct product_shape shape = pqt_merge_shape(
        terms_limbs_less(left.terms, left.removed), terms_limbs_less(right.terms, right.removed),
        terms_limbs_less(whole.terms, whole.removed), terms_shift(right.terms), with_p);
    struct checked operands[2 * PQT_PARTS];
    for (unsigned part = 0; part < PQT_PARTS; part++) {
        operands[part] = left.of[part];
        operands[PQT_PARTS + part] = right.of[part];
    }
    checker_enter(checker, CHECK_FOLD, right.terms.first);
    checked_multiply(checker, whole.of, operands, shape.operands, &shape);
    return whole;
}
