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
    struct checker unchecked; /* for the merges within the block */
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
static void sum_in_bulk(struct pass *pass, struct checked sums[PQT_PARTS], struct term_range terms,
                        struct common_factor factor, bool with_p) {
    const struct splitter *splitter = pass->splitter;
    struct number *made[PQT_PARTS];
    number_sum_terms(pass->engine, made, terms, factor, with_p);
    for (unsigned part = 0; part < PQT_PARTS; part++)
        sums[part] = (struct checked){made[part], 0};
    if (splitter->checker->enabled && engine_live(pass->engine))
        residues_append(&pass->expected, pass->engine->setup.context, terms);
    if (splitter->summed && !pass->is_repeat && engine_leads(pass->engine))
        splitter->summed(splitter->self, terms_count(terms));
}

/* Each job, and each addition, takes its own hold on what it reads. So every sum of a half goes as
 * soon as it has been used for the last time. */
void merge_sums(struct checker *checker, struct checked whole[PQT_PARTS],
                const struct checked left[PQT_PARTS], const struct checked right[PQT_PARTS],
                const struct pqt_merge *merge, struct term_range left_terms) {
    struct checked operands[PQT_JOBS_MAX][PRODUCT_OPERANDS_MAX];
    for (unsigned j = 0; j < merge->jobs; j++)
        for (unsigned i = 0; i < merge->job[j].shape.operands; i++) {
            unsigned source = merge->job[j].source[i];
            operands[j][i] = source < PQT_RIGHT ? left[source] : right[source - PQT_RIGHT];
            number_hold(operands[j][i].value);
        }
    for (unsigned part = 0; part < PQT_PARTS; part++) {
        whole[part] = (struct checked){0};
        number_release(checker->engine, left[part].value);
        if (!pqt_merge_adds(merge, part))
            number_release(checker->engine, right[part].value);
    }
    for (unsigned j = 0; j < merge->jobs; j++) {
        const struct pqt_job *job = &merge->job[j];
        struct checked results[PRODUCT_RESULTS_MAX];
        checked_multiply(checker, results, operands[j], job->shape.operands, &job->shape);
        for (unsigned i = 0; i < job->shape.results; i++) {
            unsigned part = job->part[i];
            whole[part] = results[i];
            if (pqt_merge_adds(merge, part))
                whole[part] =
                    checked_sum(checker, merge->whole.of[part], (struct multiple){results[i], 1, 0},
                                (struct multiple){right[part], 1, terms_p_shift(left_terms)});
        }
    }
}

/* For one of the factor's own ranges. */
static void divide(struct engine *engine, struct checked sums[PQT_PARTS], struct term_range terms,
                   struct common_factor factor) {
    struct pqt_limbs limbs = terms_limbs_less(terms, factor.bits);
    for (unsigned part = 0; part <= PQT_P && sums[part].value; part++) {
        struct number *sum = sums[part].value;
        uint64_t count = limbs.of[part];
        sums[part].value = number_product(engine, PRODUCT_EXACT, (struct slice){sum, 0, count},
                                          (struct slice){factor.inverse, 0, count}, 0, count);
        number_release(engine, sum);
    }
}

/* A right half has the longer numbers and must also hold the sums of the left, so it alone decides
 * the peak of memory. That is why a dry run can pass over left halves. The sums have no residues
 * yet, since the block is checked as a whole. */
static void sum_range(struct pass *pass, struct checked sums[PQT_PARTS], struct term_range terms,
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
    struct checked left[PQT_PARTS] = {0}, right[PQT_PARTS];
    struct pqt_merge merge = terms_merge(terms, factor, with_p);
    bool skipped = engine_skips_half(engine, ceil_div(terms_count(terms), pass->bulk_terms));
    if (skipped) {
        for (unsigned part = 0; part < PQT_PARTS; part++)
            if (merge.half[0].of[part])
                left[part].value = number_from(engine, merge.half[0].of[part], addend_word(0, 0));
    } else {
        sum_range(pass, left, terms_half(terms, 0), factor, true);
    }
    struct engine_tally before = engine_tally(engine);
    sum_range(pass, right, terms_half(terms, 1), factor, with_p);
    if (skipped)
        engine_count_twice(engine, before);
    merge_sums(&pass->unchecked, sums, left, right, &merge, terms_half(terms, 0));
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
    bool agree = true;
    for (unsigned part = 0; part < PQT_PARTS; part++) {
        int64_t shift = part == PQT_Q ? (int64_t)terms_shift(sums->terms) : 0;
        uint64_t found =
            hash61_shift_limbs(hash61_multiply(sums->of[part].residue, divisor), shift);
        agree &= !sums->of[part].value || found == expected.of[part];
    }
    return agree;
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
        struct pass pass = {splitter,
                            engine,
                            engine_bulk_terms(engine, splitter->terms),
                            RESIDUES_OF_NO_TERMS,
                            is_repeat,
                            {.engine = engine}};
        struct pqt sums = {.terms = block, .removed = terms_removed_bits(block, factor)};
        sum_range(&pass, sums.of, block, factor, with_p);
        checker_inject(checker, FAULT_BLOCK, sums.of[PQT_T].value);
        for (unsigned part = 0; part < PQT_PARTS; part++)
            if (sums.of[part].value)
                sums.of[part].residue = number_residue(engine, sums.of[part].value);
        bool passed = !checker->enabled || has_residues(&sums, factor, pass.expected);
        if (!checker_repeats(checker, passed, NULL, 0)) {
            splitter->seconds += clock_seconds() - started;
            return sums;
        }
        for (unsigned part = 0; part < PQT_PARTS; part++)
            number_release(engine, sums.of[part].value);
        splitter_clear(splitter); /* the fault may lie in the factor's inverse */
    }
}

struct pqt pqt_join(struct checker *checker, struct pqt left, struct pqt right) {
    struct pqt whole = {.terms = terms_between(left.terms, left.terms.first, right.terms.last),
                        .removed = left.removed + right.removed};
    bool with_p = right.of[PQT_P].value != NULL;
    struct pqt_merge merge = pqt_merge_of(
        terms_limbs_less(left.terms, left.removed), terms_limbs_less(right.terms, right.removed),
        pqt_limbs_with_p(terms_limbs_less(whole.terms, whole.removed), with_p),
        terms_shift(right.terms));
    checker_enter(checker, CHECK_FOLD, right.terms.first);
    merge_sums(checker, whole.of, left.of, right.of, &merge, left.terms);
    return whole;
}
