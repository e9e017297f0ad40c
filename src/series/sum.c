/* The series, cut into blocks that are summed exactly and folded from the last to the first:
 *
 *     tail(first) = (T V + P U) / (2^(15 L) Q V)   where tail(last) = U / V.
 *
 * An error in tail(k) reaches the sum shrunk by 47.11 (k - 1) bits, so each fold keeps only the
 * limbs that still matter. Exact sums of the whole series would be 2.6 times as long as pi. */
#include "series/sum.h"

#include <stddef.h>

#include "run/checkpoint_state.h"
#include "series/common_factor.h"

struct progress {
    struct run *run;
    uint64_t done, total; /* terms */
};

static void report_terms(void *self, uint64_t terms) {
    struct progress *progress = self;
    progress->done += terms;
    run_report(progress->run, (double)progress->done / (double)progress->total);
}

/* Releases the halves. */
static void merge(struct engine *engine, struct number *sums[SUM_PARTS],
                  struct number *const halves[2 * SUM_PARTS], struct product_shape shape) {
    struct slice operands[PRODUCT_OPERANDS_MAX];
    for (unsigned i = 0; i < shape.operands; i++)
        operands[i] = slice_all(halves[i]);
    sums[SUM_P] = NULL;
    number_multiply(engine, sums, NULL, operands, &shape);
    for (unsigned i = 0; i < shape.operands; i++)
        number_release(engine, halves[i]);
}

/* For one of the factor's own ranges. */
static void divide(struct engine *engine, struct number *sums[SUM_PARTS], struct term_range terms,
                   struct common_factor factor) {
    struct sum_limbs limbs = terms_limbs_less(terms, factor.bits);
    for (unsigned part = 0; part < SUM_PARTS && sums[part]; part++) {
        struct number *sum = sums[part];
        uint64_t count = limbs.of[part];
        sums[part] = number_product(engine, PRODUCT_EXACT, (struct slice){sum, 0, count},
                                    (struct slice){factor.inverse, 0, count}, 0, count);
        number_release(engine, sum);
    }
}

/* In an engine that spills, a left half also decides which numbers stay inside. That matters to the
 * peak outside unless the tree is many times what the inside holds. */
enum { SPILLED_CALLS_MAX = 32 };

/* A right half has the longer numbers and must also hold the sums of the left, so it alone decides
 * the peak. A dry run of a deep tree lets it stand for both. */
void binary_split(struct engine *engine, struct number *sums[SUM_PARTS], struct term_range terms,
                  struct common_factor factor, bool with_p, const struct series_report *report) {
    uint64_t count = terms.last - terms.first;
    uint64_t bulk = word_max(engine->bulk_terms, TERM_UNIT);
    if (factor.units && !terms_suit(terms, factor)) {
        binary_split(engine, sums, terms, NO_FACTOR, with_p, report);
        divide(engine, sums, terms, factor);
        return;
    }
    if (count <= bulk) {
        number_sum_terms(engine, sums, terms, factor, with_p);
        if (report)
            report->summed(report->self, count);
        return;
    }
    struct number *halves[2 * SUM_PARTS];
    struct product_shape shape = terms_merge(terms, factor, with_p);
    bool skipped = !engine_live(engine) && count > (engine->moved ? SPILLED_CALLS_MAX : 2) * bulk;
    if (skipped) {
        for (unsigned part = 0; part < SUM_PARTS; part++)
            halves[part] = number_from(engine, shape.operand[part].limbs, addend_word(0, 0));
    } else {
        binary_split(engine, halves, terms_half(terms, 0), factor, true, report);
    }
    uint64_t before = engine->moved ? *engine->moved : 0;
    binary_split(engine, halves + SUM_PARTS, terms_half(terms, 1), factor, with_p, report);
    if (skipped && engine->moved)
        *engine->moved += *engine->moved - before;
    merge(engine, sums, halves, shape);
}

/* A tail is below 2^23 and V's top limb may be empty, hence two spare.
 */
uint64_t series_kept_limbs(const struct run *run, uint64_t first) {
    return run->limbs + 2 - (uint64_t)(TERM_BITS_GAINED * (double)(first - 1) / 64);
}

/* Limbs to drop from a V of so many bits; negative if it is too short. */
static int64_t spare_limbs(double v_bits, uint64_t kept) {
    return (int64_t)(v_bits / 64) + 1 - (int64_t)kept;
}

/* `bits` bounds log2 Q. */
static struct series_tail start(struct run *run, struct number *const *sums,
                                struct term_range terms, double bits) {
    uint64_t kept = series_kept_limbs(run, terms.first);
    int64_t drop = spare_limbs(bits, kept);
    int64_t u_drop = drop + (int64_t)terms_shift(terms);
    struct series_tail tail = {.v_bits = bits - 64 * (double)drop};
    tail.u = number_from(run->engine, kept + 1, addend_shifted(sums[SUM_T], -u_drop));
    tail.v = number_from(run->engine, kept, addend_shifted(sums[SUM_Q], -drop));
    return tail;
}

/* Even without its common factors, Q grows by 49 bits a term or more. That is faster than the
 * precision, so limbs are always spare. */
static struct series_tail extend(struct run *run, struct number *const *sums,
                                 struct term_range terms, double q_bits, struct series_tail later) {
    enum { T = SUM_T, Q = SUM_Q, P = SUM_P, U, V };
    uint64_t kept = series_kept_limbs(run, terms.first);
    double bits = q_bits + later.v_bits;
    uint64_t drop = (uint64_t)spare_limbs(bits, kept);
    struct slice operands[] = {slice_all(sums[T]), slice_all(sums[Q]), slice_all(sums[P]),
                               slice_all(later.u), slice_all(later.v)};
    struct product_shape shape = {
        .mode = PRODUCT_WRAPPED,
        .operands = 5,
        .results = 2,
        .result = {{2, {{T, V}, {P, U}}, drop + terms_shift(terms), kept + 1},
                   {1, {{Q, V}}, drop, kept}},
    };
    for (unsigned i = 0; i < shape.operands; i++)
        shape.operand[i].limbs = operands[i].count;
    struct number *results[2];
    number_multiply(run->engine, results, NULL, operands, &shape);
    number_release(run->engine, later.u);
    number_release(run->engine, later.v);
    return (struct series_tail){results[0], results[1], bits - 64 * (double)drop};
}

struct series_tail series_fold(struct run *run, struct number *const *sums, struct term_range terms,
                               double removed, struct series_tail later) {
    double bits = terms_q_bits(terms) - removed;
    later = later.v ? extend(run, sums, terms, bits, later) : start(run, sums, terms, bits);
    for (unsigned part = 0; part < SUM_PARTS; part++)
        number_release(run->engine, sums[part]);
    return later;
}

/* The first term left out is below 2^69 before it shrinks, and the sum is above 2^23. */
uint64_t series_units(const struct run *run) {
    return (uint64_t)((64 * (double)run->limbs + 48) / TERM_BITS_GAINED / TERM_UNIT) + 1;
}

struct series_tail series_sum(struct run *run, struct series_tail tail, uint64_t first) {
    const struct tuning *tuning = &run->engine->setup.tuning;
    uint64_t units = series_units(run);
    uint64_t blocks = units / ceil_div(tuning->block_terms_min, TERM_UNIT);
    blocks = word_max(1, word_min(blocks, tuning->blocks));
    uint64_t total = units * TERM_UNIT;
    first = tail.v ? first : 1 + total;
    struct progress progress = {run, 1 + total - first, total};
    /* A bulk call has at least half of bulk_terms, so the engine can do all the divisions. */
    struct common_factor common =
        factor_choose(tuning, units / blocks, run->engine->bulk_terms / 4);
    common = factor_invert(run->engine, first > 1 ? common : NO_FACTOR, 1 + total);
    for (uint64_t block = blocks; block-- > 0;) {
        struct term_range terms = {1 + units * block / blocks * TERM_UNIT, first};
        if (terms.first >= first)
            continue;
        struct number *sums[SUM_PARTS];
        /* A checkpoint from other blocks may leave part of one. */
        struct common_factor factor = terms_suit(terms, common) ? common : NO_FACTOR;
        binary_split(run->engine, sums, terms, factor, tail.v != NULL,
                     &(struct series_report){report_terms, &progress});
        tail = series_fold(run, sums, terms, terms_removed_bits(terms, factor), tail);
        first = terms.first;
        standing_save(run,
                      &(struct standing){.step = STEP_SERIES, .first_term = first, .tail = tail});
    }
    number_release(run->engine, common.inverse);
    return tail;
}
