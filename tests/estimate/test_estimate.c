/* The estimates against their exact finite sums, and the same bits from every split. */
#include <gmp.h>
#include <math.h>
#include <stdlib.h>

#include "estimate/estimate.h"
#include "sum/formula/montecarlo.h"
#include "support/big_words.h"
#include "support/device_cases.h"
#include "support/testing.h"

static struct estimate estimate_of(enum sum_formula formula, uint64_t terms, uint64_t seed) {
    struct context context;
    struct sum_job job;
    struct accumulator sum = {0};
    struct estimate estimate;
    assert_int_equal(estimate_plan(&context, &job, formula, terms, seed), MILU_OK);
    add_range(&sum, &job, 0, job.units, isa_best(), 1);
    estimate_finish(&estimate, &sum, &job);
    return estimate;
}

/* Terms first to last - 1 in long doubles, the small ones first. */
static long double oracle_series(const struct sum_job *job, uint64_t first, uint64_t last) {
    long double sum = 0, n = job->terms;
    for (uint64_t i = last; i-- > first;) {
        long double x = (job->formula == SUM_MIDPOINT ? i + 0.5L : i) / n;
        if (job->formula == SUM_LEIBNIZ)
            sum += (i % 2 ? -1 : 1) / (2.0L * i + 1);
        else
            sum += job->formula == SUM_TRAPEZOID && i == 0 ? 0.75L : 1 / (1 + x * x);
    }
    return sum;
}

/* Whether (x - 1/2)^2 + (y - 1/2)^2 <= 1/4, in rationals. */
static bool oracle_halton(uint64_t index) {
    mpq_t radius, coordinate;
    mpq_inits(radius, coordinate, NULL);
    for (uint64_t base = 2; base <= 3; base++) {
        int64_t mirrored = 0, scale = 1;
        for (uint64_t rest = index; rest; rest /= base, scale *= (int64_t)base)
            mirrored = mirrored * (int64_t)base + (int64_t)(rest % base);
        mpq_set_num(coordinate, big_signed(2 * mirrored - scale));
        mpq_set_den(coordinate, big_signed(2 * scale));
        mpq_canonicalize(coordinate);
        mpq_mul(coordinate, coordinate, coordinate);
        mpq_add(radius, radius, coordinate);
    }
    bool inside = mpq_cmp_ui(radius, 1, 4) <= 0;
    mpq_clears(radius, coordinate, NULL);
    return inside;
}

static bool oracle_montecarlo(uint64_t index, uint64_t seed) {
    philox4x32_ctr_t counter = {{(uint32_t)(index / 2), (uint32_t)(index >> 33), 0, 0}};
    philox4x32_key_t key = {{(uint32_t)seed, (uint32_t)(seed >> 32)}};
    philox4x32_ctr_t random = philox4x32(counter, key);
    uint128 x = random.v[index % 2 * 2] | 1, y = random.v[index % 2 * 2 + 1] | 1;
    return (x * x + y * y) >> 64 == 0;
}

static void series_are_within_1e_15_of_their_finite_sums(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (uint64_t round = 0; round < 1500; round += scaled(17, 1)) {
        uint64_t terms = round < 600 ? round / 3 + 1 : random_size(&seed, 200, 20000);
        struct sum_job job = job_of_size((enum sum_formula)(SUM_LEIBNIZ + round % 3), terms, &seed);
        long double exact =
            4 * oracle_series(&job, 0, terms) / (job.formula == SUM_LEIBNIZ ? 1 : terms);
        assert_true(fabsl(estimate_of(job.formula, terms, 0).value - exact) < 1e-15);
    }
}

/* Chunks anywhere in jobs of up to 10^15 terms. */
static void chunks_match_their_definitions(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < scaled(40, 200); round++) {
        enum sum_formula formula = (enum sum_formula)(SUM_LEIBNIZ + round % 5);
        uint64_t terms =
            round < 20 ? ESTIMATE_TERMS_MAX : random_size(&seed, 1, ESTIMATE_TERMS_MAX);
        struct sum_job job = job_of_size(formula, terms, &seed);
        uint64_t unit = round % 3 ? random_between(&seed, 0, job.units - 1) : job.units - 1;
        struct accumulator sum = {0};
        add_range(&sum, &job, unit, unit + 1, isa_best(), 1);
        const uint64_t *words = sum.word + ACCUMULATOR_WORDS - CHUNK_WORDS;

        uint64_t hits = 0, last = word_min(1024 * (unit + 1), terms);
        if (formula == SUM_HALTON)
            for (uint64_t i = 729 * unit; i < 729 * (unit + 1) && i <= terms; i++)
                hits += i > 0 && oracle_halton(i);
        for (uint64_t i = 1024 * unit; formula == SUM_MONTECARLO && i < last; i++)
            hits += oracle_montecarlo(i, job.seed);
        if (formula == SUM_HALTON || formula == SUM_MONTECARLO) {
            assert_int_equal(words[2], hits);
            continue;
        }
        long double found = words[2] + ldexpl(words[1], -64) + ldexpl(words[0], -128);
        long double largest = fabsl(oracle_series(&job, 1024 * unit, 1024 * unit + 1));
        /* Leibniz's terms cancel, in the oracle and in an edge. */
        bool edge = unit == 0 || unit == job.units - 1;
        assert_true(fabsl(found - oracle_series(&job, 1024 * unit, last)) <
                    1e-15 * found + (edge ? 1e-14 : 1e-17) * largest);
    }
}

static void every_split_gives_the_same_bits(void **state) {
    (void)state;
    uint64_t seed = 3;
    const uint64_t sizes[] = {1, 2, 729, 1024, 1025, 600011, 4294967311, ESTIMATE_TERMS_MAX};
    for (size_t k = 0; k < (SUM_FORMULAS - 1) * sizeof sizes / sizeof *sizes; k++) {
        struct sum_job job = job_of_size((enum sum_formula)(1 + k % (SUM_FORMULAS - 1)),
                                         sizes[k / (SUM_FORMULAS - 1)], &seed);
        uint64_t start = sub_saturating(job.units, job.terms < 1000000 ? job.units : 70);
        struct accumulator expected = {0};
        add_range(&expected, &job, start, job.units, ISA_PORTABLE, 1);
        for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa)) {
            struct accumulator whole = {0}, pieces = {0};
            add_range(&whole, &job, start, job.units, isa, 2 + (int)isa);
            assert_memory_equal(&whole, &expected, sizeof whole);
            for (uint64_t last = job.units, first; last > start; last = first) {
                first = last - random_size(&seed, 1, last - start);
                add_range(&pieces, &job, first, last, isa, 1);
            }
            assert_memory_equal(&pieces, &expected, sizeof pieces);
        }
    }
}

static void the_interval_holds_pi_95_times_in_100(void **state) {
    (void)state;
    int held = 0;
    double squares = 0;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        struct estimate estimate = estimate_of(SUM_MONTECARLO, 1001, seed);
        held += estimate.low < M_PI && M_PI < estimate.high;
        squares += pow(estimate.error / estimate.expected_error, 2);
    }
    assert_in_range(held, 1870, 1930);
    assert_in_range(squares, 1800, 2200);
}

static void the_integral_is_right_at_every_scale(void **state) {
    (void)state;
    uint64_t seed = 4;
    struct context context;
    for (int round = 0; round < scaled(300, 2000); round++) {
        int scale = (int)random_between(&seed, 0, 700) - 400;
        double from = ldexp((double)(int32_t)random_word(&seed), scale) / 3;
        double width = ldexp((double)(int32_t)random_word(&seed), scale - round % 60) / 7;
        struct sum_job job;
        struct accumulator sum = {0};
        struct estimate estimate;
        assert_int_equal(integral_plan(&context, &job, random_size(&seed, 1, 9000),
                                       round % 7 ? from : 0, round % 2 ? from + width : width),
                         MILU_OK);
        add_range(&sum, &job, 0, job.units, isa_best(), 1);
        estimate_finish(&estimate, &sum, &job);
        assert_true(integral_is_right(&job, estimate.value));
        assert_false(integral_is_right(&job, estimate.value * (1 + 1e-14) + 1e-320));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(series_are_within_1e_15_of_their_finite_sums),
        cmocka_unit_test(chunks_match_their_definitions),
        cmocka_unit_test(every_split_gives_the_same_bits),
        cmocka_unit_test(the_interval_holds_pi_95_times_in_100),
        cmocka_unit_test(the_integral_is_right_at_every_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
