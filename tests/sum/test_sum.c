/* Sums over a range: Bellard's terms against GMP, and the same bits from every split. */
#include <gmp.h>

#include "bbp/bbp.h"
#include "sum/cpu/kernel.h"
#include "support/big_words.h"
#include "support/device_cases.h"
#include "support/testing.h"

static struct sum_job bellard_job(uint64_t bit, unsigned precision) {
    return (struct sum_job){.formula = SUM_BELLARD,
                            .units = (bit + precision - 6) / 10 + 1,
                            .bit = bit,
                            .precision = precision};
}

static struct accumulator wrapped(mpz_t value) {
    struct accumulator sum = {0};
    mpz_fdiv_r_2exp(value, value, ACCUMULATOR_BITS);
    mpz_export(sum.word, NULL, -1, sizeof sum.word[0], 0, 0, value);
    return sum;
}

/* floor(2^e / m) mod 2^P is floor((2^e mod 2^P m) / m). */
static struct accumulator oracle_terms(const struct sum_job *job, uint64_t first, uint64_t last) {
    static const struct {
        long weight;
        uint64_t slope, base;
    } fractions[] = {{-32, 4, 1}, {-1, 4, 3},  {256, 10, 1}, {-64, 10, 3},
                     {-4, 10, 5}, {-4, 10, 7}, {1, 10, 9}};
    mpz_t total, modulus, term;
    mpz_inits(total, modulus, term, NULL);
    for (uint64_t n = first; n < last; n++) {
        for (size_t j = 0; j < sizeof fractions / sizeof *fractions; j++) {
            uint64_t m = fractions[j].slope * n + fractions[j].base;
            mpz_set(modulus, big_word(m));
            mpz_mul_2exp(modulus, modulus, job->precision);
            mpz_set_ui(term, 2);
            mpz_powm(term, term, big_word(job->bit + job->precision - 6 - 10 * n), modulus);
            mpz_fdiv_q(term, term, big_word(m));
            mpz_mul_si(term, term, n % 2 ? -fractions[j].weight : fractions[j].weight);
            mpz_add(total, total, term);
        }
    }
    mpz_mul_2exp(total, total, ACCUMULATOR_BITS - job->precision);
    struct accumulator sum = wrapped(total);
    mpz_clears(total, modulus, term, NULL);
    return sum;
}

static void expect_range(struct accumulator expected, const struct sum_job *job, uint64_t first,
                         uint64_t last) {
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa)) {
        struct accumulator sum = {0};
        add_range(&sum, job, first, last, isa, 1);
        assert_memory_equal(&sum, &expected, sizeof sum);
    }
}

static void expect_terms(const struct sum_job *job, uint64_t first, uint64_t last) {
    expect_range(oracle_terms(job, first, last), job, first, last);
}

static void accumulator_matches_gmp(void **state) {
    (void)state;
    uint64_t seed = 1;
    mpz_t total, addend;
    mpz_inits(total, addend, NULL);
    struct accumulator sum = {0};
    for (int round = 0; round < 3000; round++) {
        uint64_t words[ACCUMULATOR_WORDS];
        unsigned count = (unsigned)random_between(&seed, 1, ACCUMULATOR_WORDS);
        unsigned shift = (unsigned)random_between(&seed, 0, ACCUMULATOR_BITS - 1);
        random_fill(words, count, (enum fill)(round % FILL_KINDS), &seed);
        if (round % 2) {
            accumulator_add_words(&sum, words, count, shift);
            mpz_import(addend, count, -1, sizeof words[0], 0, 0, words);
        } else {
            accumulator_add_signed(&sum, (__int128)(int64_t)words[0] * INT64_MAX, shift);
            mpz_mul(addend, big_signed((int64_t)words[0]), big_word(INT64_MAX));
        }
        mpz_mul_2exp(addend, addend, shift);
        mpz_add(total, total, addend);
        struct accumulator expected = wrapped(total);
        assert_memory_equal(&sum, &expected, sizeof sum);
    }
    mpz_clears(total, addend, NULL);
}

static void terms_match_gmp_at_every_scale(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < scaled(60, 300); round++) {
        uint64_t bit = round % 4 ? random_size(&seed, 1, BBP_BIT_MAX) : BBP_BIT_MAX;
        struct sum_job job = bellard_job(bit, (unsigned)random_size(&seed, 8, ACCUMULATOR_BITS));
        uint64_t length = random_between(&seed, 1, job.units < 80 ? job.units : 80);
        uint64_t room = job.units - length, offset = random_size(&seed, 1, room + 1) - 1;
        uint64_t first = round % 3 ? offset : room - offset;
        expect_terms(&job, first, first + length);
    }
}

static void terms_match_gmp_at_both_ends(void **state) {
    (void)state;
    for (uint64_t bit = BBP_BIT_MAX - 10; bit <= BBP_BIT_MAX; bit += scaled(5, 1)) {
        struct sum_job job = bellard_job(bit, 153);
        expect_terms(&job, 0, 70);
        for (uint64_t length = 48; length < 64; length++)
            expect_terms(&job, job.units - length, job.units);
    }
}

/* A bound that is slightly too bold spoils few terms, so long runs meet the integer kernel too. */
static void methods_agree_around_their_thresholds(void **state) {
    (void)state;
    const uint64_t thresholds[] = {
        BELLARD_PAIRED_END, BELLARD_NARROW_END, BELLARD_MIXED_END, BBP_BIT_MAX / 11,
        /* Where the window narrows, for pairs of moduli and then for single ones. */
        26009, 416141, 1664563, 6764573491, 1731730813747};
    struct sum_job job = bellard_job(BBP_BIT_MAX, 102);
    for (size_t i = 0; i < sizeof thresholds / sizeof *thresholds; i++) {
        uint64_t n = thresholds[i];
        expect_terms(&job, n - 96, n + 96);
        expect_terms(&job, n - 95, n + 96);
        struct accumulator expected = {0};
        add_range(&expected, &job, n - scaled(2000, 26000), n + scaled(1000, 6000), ISA_PORTABLE,
                  1);
        expect_range(expected, &job, n - scaled(2000, 26000), n + scaled(1000, 6000));
    }
}

static void every_split_gives_the_same_bits(void **state) {
    (void)state;
    uint64_t seed = 3;
    const int teams[] = {1, 2, 3, 64};
    struct sum_job job = bellard_job(scaled(50001, 700001), 204);
    struct accumulator expected = {0};
    add_range(&expected, &job, 0, job.units, ISA_PORTABLE, 1);
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa)) {
        for (size_t i = 0; i < sizeof teams / sizeof *teams; i++) {
            struct accumulator whole = {0}, pieces = {0};
            add_range(&whole, &job, 0, job.units, isa, teams[i]);
            assert_memory_equal(&whole, &expected, sizeof whole);
            for (uint64_t last = job.units; last > 0;) {
                uint64_t first = last - random_size(&seed, 1, last);
                struct accumulator piece = {0};
                add_range(&piece, &job, first, last, isa, teams[i]);
                add_range(&piece, &job, first, first, isa, teams[i]);
                accumulator_add(&pieces, &piece);
                last = first;
            }
            assert_memory_equal(&pieces, &expected, sizeof pieces);
        }
    }
}

static void failures_leave_the_sum_alone(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    struct sum_job job = bellard_job(1000, 102);
    const struct accumulator before = {{1, 2, 3}};
    struct accumulator sum = before;
    assert_int_equal(sum_range(&context, &sum, &job, 5, 4), MILU_INVALID);
    assert_int_equal(sum_range(&context, &sum, &job, 0, job.units + 1), MILU_INVALID);
    context.device = (struct device_choice){.kind = DEVICE_GPU, .workers = 1, .index = {9999}};
    assert_int_equal(sum_range(&context, &sum, &job, 0, job.units), MILU_DEVICE);
    context.device.kind = DEVICE_CPU;
    context_cancel(&context);
    assert_int_equal(sum_range(&context, &sum, &job, 0, job.units), MILU_CANCELLED);
    assert_memory_equal(&sum, &before, sizeof sum);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accumulator_matches_gmp),
        cmocka_unit_test(terms_match_gmp_at_every_scale),
        cmocka_unit_test(terms_match_gmp_at_both_ends),
        cmocka_unit_test(methods_agree_around_their_thresholds),
        cmocka_unit_test(every_split_gives_the_same_bits),
        cmocka_unit_test(failures_leave_the_sum_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
