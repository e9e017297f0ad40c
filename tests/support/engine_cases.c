#include "support/engine_cases.h"

#include <gmp.h>
#include <stdlib.h>
#include <string.h>

#include "series/common_factor.h"
#include "support/big_words.h"
#include "support/job_oracle.h"
#include "support/oracle.h"
#include "support/sample_series.h"

static const struct engine_subject *subject;
static struct context context;
static uint64_t seed = 1;

static struct engine *open_engine_with(enum isa isa) {
    context_init(&context);
    context.isa = isa;
    context.threads = (int)random_between(&seed, 1, 3);
    struct engine_setup setup = {.context = &context,
                                 .tuning = tuning_lowered(&seed),
                                 .product_limbs = 4 * subject->limbs,
                                 .capacity = 1024 * subject->limbs + (16 << 20)};
    struct engine *engine;
    if (subject->open(&engine, &setup) != MILU_OK)
        fail_msg("%s", context.message);
    return engine;
}

static struct engine *open_engine(void) {
    return open_engine_with(isa_best());
}

/* Long terms would outgrow a small engine, unless they are few, early and in narrow vectors. */
static bool is_cramped(const struct series *series) {
    return subject->small && terms_weight((struct term_range){series, 1, TERM_MAX}) > 1;
}

/* Each instruction set has its own kernel for the leaves. */
static struct engine *open_engine_for(const struct series *series) {
    unsigned index = (unsigned)(random_word(&seed) % isas_that_run());
    return open_engine_with(is_cramped(series) ? ISA_PORTABLE : nth_isa(index));
}

/* A bulk call has to fit in the capacity, even of an engine that spills. */
static uint64_t bulk_limbs(const struct engine *engine) {
    return word_min(subject->limbs, engine->setup.capacity / 512);
}

static struct number *upload(struct engine *engine, const uint64_t *limbs, uint64_t count) {
    struct number *number = number_create(engine, count);
    number_store(engine, slice_all(number), limbs);
    return number;
}

static struct number *upload_value(struct engine *engine, const mpz_t value, uint64_t count) {
    uint64_t *limbs = calloc(count, sizeof *limbs);
    assert_true(mpz_size(value) <= count);
    mpz_export(limbs, NULL, -1, sizeof *limbs, 0, 0, value);
    struct number *number = upload(engine, limbs, count);
    free(limbs);
    return number;
}

static void random_value(mpz_t value, uint64_t count) {
    enum fill fill = (enum fill)(random_word(&seed) % FILL_KINDS);
    random_fill(mpz_limbs_write(value, (mp_size_t)count), count, fill, &seed);
    mpz_limbs_finish(value, (mp_size_t)count);
}

static void assert_holds(struct engine *engine, struct number *number, const mpz_t expected) {
    mpz_t found;
    mpz_init(found);
    number_load(engine, mpz_limbs_write(found, (mp_size_t)number->limbs), slice_all(number));
    mpz_limbs_finish(found, (mp_size_t)number->limbs);
    if (engine_wait(engine) != MILU_OK)
        fail_msg("%s", context.message);
    assert_int_equal(mpz_cmp(found, expected), 0);
    assert_int_equal(number_residue(engine, number), big_residue(expected));
    mpz_clear(found);
}

static struct addend random_addend(struct engine *engine, mpz_t value, uint64_t scale) {
    static const uint64_t words[] = {1, 1, UINT64_MAX, 13591409, 0};
    struct addend addend =
        addend_word(words[random_word(&seed) % 5], random_size(&seed, 1, scale) - 1);
    mpz_set_ui(value, 1);
    if (random_word(&seed) % 4) {
        uint64_t limbs = random_between(&seed, 1, scale);
        uint64_t first = random_size(&seed, 1, limbs) - 1;
        random_value(value, limbs);
        addend.value = (struct slice){upload_value(engine, value, limbs), first, limbs - first};
        mpz_fdiv_q_2exp(value, value, 64 * first);
    }
    mpz_mul(value, value, big_word(addend.word));
    mpz_mul_2exp(value, value, 64 * addend.shift);
    return addend;
}

static void sums_and_differences(void **state) {
    (void)state;
    mpz_t a;
    mpz_t b;
    mpz_inits(a, b, NULL);
    for (int round = 0; round < 4 * subject->rounds; round++) {
        struct engine *engine = open_engine();
        uint64_t scale = random_size(&seed, engine->moved ? bulk_limbs(engine) : 1, subject->limbs);
        uint64_t limbs = random_between(&seed, 1, 2 * scale);
        struct addend left = random_addend(engine, a, scale);
        struct addend right = random_addend(engine, b, scale);
        (round % 2 ? mpz_sub : mpz_add)(a, a, b);
        mpz_fdiv_r_2exp(a, a, 64 * limbs);
        assert_holds(engine,
                     (round % 2 ? number_difference : number_sum)(engine, limbs, left, right), a);
        engine_close(engine);
    }
    mpz_clears(a, b, NULL);
}

static void products(void **state) {
    (void)state;
    for (int round = 0; round < JOB_KINDS * subject->rounds; round++) {
        struct engine *engine = open_engine();
        struct job job;
        uint64_t least = engine->moved ? bulk_limbs(engine) * 8 : 8; /* so that most spill */
        job_init_random(&job, (enum job_kind)(round % JOB_KINDS),
                        random_size(&seed, least, subject->limbs),
                        (enum fill)(round / JOB_KINDS % FILL_KINDS), &seed);
        struct slice operands[PRODUCT_OPERANDS_MAX];
        struct number *results[PRODUCT_RESULTS_MAX];
        for (unsigned i = 0; i < job.shape.operands; i++) {
            uint64_t limbs = job.shape.operand[i].limbs;
            operands[i] = (struct slice){number_create(engine, limbs + i + 1), i, limbs};
            number_store(engine, operands[i], job.operand[i]);
        }
        number_multiply(engine, results, job.below, operands, &job.shape);
        for (unsigned i = 0; i < job.shape.results; i++)
            number_load(engine, job.result[i], slice_all(results[i]));
        if (engine_wait(engine) != MILU_OK)
            fail_msg("%s", context.message);
        job_check(&job);
        job_clear(&job);
        engine_close(engine);
    }
}

static void evaluate(mpz_t value, const struct polynomial *polynomial, uint64_t k) {
    mpz_set_ui(value, 0);
    for (unsigned i = polynomial->coefficients; i-- > 0;) {
        mpz_mul(value, value, big_word(k));
        mpz_add(value, value, big_signed(polynomial->coefficient[i]));
    }
    for (unsigned i = 0; i < polynomial->factors; i++)
        mpz_mul(
            value, value,
            big_signed(polynomial->factor[i].slope * (int64_t)k + polynomial->factor[i].offset));
}

void sums_init(mpz_t sums[PQT_PARTS]) {
    for (unsigned part = 0; part < PQT_PARTS; part++)
        mpz_init(sums[part]);
}

void sums_clear(mpz_t sums[PQT_PARTS]) {
    for (unsigned part = 0; part < PQT_PARTS; part++)
        mpz_clear(sums[part]);
}

void exact_sums(mpz_t sums[PQT_PARTS], const struct series *series, uint64_t first, uint64_t last) {
    if (last - first == 1) {
        evaluate(sums[PQT_T], &series->a, first);
        evaluate(sums[PQT_P], &series->p, first);
        evaluate(sums[PQT_Q], &series->q, first);
        evaluate(sums[PQT_DQ], &series->dq, first);
        mpz_set_ui(sums[PQT_DT], 0);
        mpz_mul_2exp(sums[PQT_Q], sums[PQT_Q], series->twos);
        mpz_mul_2exp(sums[PQT_P], sums[PQT_P], series->p_twos);
        return;
    }
    mpz_t right[PQT_PARTS];
    sums_init(right);
    uint64_t middle = (first + last) / 2;
    exact_sums(sums, series, first, middle);
    exact_sums(right, series, middle, last);
    mpz_mul(sums[PQT_DT], sums[PQT_DT], right[PQT_Q]);
    mpz_addmul(sums[PQT_DT], sums[PQT_T], right[PQT_DQ]);
    mpz_addmul(sums[PQT_DT], sums[PQT_P], right[PQT_DT]);
    mpz_mul(sums[PQT_DQ], sums[PQT_DQ], right[PQT_Q]);
    mpz_addmul(sums[PQT_DQ], sums[PQT_Q], right[PQT_DQ]);
    mpz_mul(sums[PQT_T], sums[PQT_T], right[PQT_Q]);
    (series->alternating && (middle - first) % 2 ? mpz_submul : mpz_addmul)(
        sums[PQT_T], sums[PQT_P], right[PQT_T]);
    mpz_mul(sums[PQT_P], sums[PQT_P], right[PQT_P]);
    mpz_mul(sums[PQT_Q], sums[PQT_Q], right[PQT_Q]);
    sums_clear(right);
}

static void assert_sums(struct engine *engine, struct term_range terms, struct common_factor factor,
                        const mpz_t divisor, bool with_p) {
    mpz_t sums[PQT_PARTS];
    sums_init(sums);
    struct number *found[PQT_PARTS];
    number_sum_terms(engine, found, terms, factor, with_p);
    exact_sums(sums, terms.series, terms.first, terms.last);
    mpz_fdiv_q_2exp(sums[PQT_Q], sums[PQT_Q], 64 * terms_shift(terms));
    for (unsigned part = 0; part < PQT_PARTS; part++) {
        bool is_kept = part == PQT_P ? with_p && series_keeps_p(terms.series)
                                     : part < PQT_P || series_has_derivative(terms.series);
        assert_int_equal(found[part] != NULL, is_kept);
        if (!found[part])
            continue;
        assert_true(mpz_divisible_p(sums[part], divisor));
        mpz_divexact(sums[part], sums[part], divisor);
        assert_holds(engine, found[part], sums[part]);
    }
    sums_clear(sums);
}

void engine_assert_sums(struct engine *engine, struct term_range terms, bool with_p) {
    mpz_t one;
    mpz_init_set_ui(one, 1);
    assert_sums(engine, terms, NO_FACTOR, one, with_p);
    mpz_clear(one);
}

/* One range in four starts at the first term or lies about the peak, where the bounds on sizes are
 * least regular. */
static struct term_range random_terms(const struct series *series, uint64_t units) {
    uint64_t unit =
        random_word(&seed) % 4
            ? random_size(&seed, 1, is_cramped(series) ? 1000 : 12000000000)
            : sub_saturating(series_peak(series) / TERM_UNIT, random_between(&seed, 0, units));
    return (struct term_range){series, 1 + TERM_UNIT * unit, 1 + TERM_UNIT * (unit + units)};
}

/* The most units of any terms for one call. */
static uint64_t bulk_units(const struct engine *engine, const struct series *series) {
    struct pqt_limbs unit =
        terms_limbs((struct term_range){series, TERM_MAX - TERM_UNIT, TERM_MAX});
    return bulk_limbs(engine) / (unit.of[PQT_T] + unit.of[PQT_DT]);
}

static void blocks_of_terms(void **state) {
    (void)state;
    for (int round = 0; round < 2 * subject->rounds + SAMPLE_SERIES; round++) {
        const struct series *series = sample_series((unsigned)round);
        struct engine *engine = open_engine_for(series);
        uint64_t units = random_size(&seed, 1, word_max(1, bulk_units(engine, series)));
        engine_assert_sums(engine, random_terms(series, units), round % 3);
        engine_close(engine);
    }
}

static uint64_t factors_prime_to(const struct polynomial *polynomial, uint64_t prime) {
    uint64_t count = 0;
    for (unsigned i = 0; i < polynomial->factors; i++)
        count += (uint64_t)polynomial->factor[i].slope % prime != 0;
    return count;
}

/* Each odd prime of (L - 1)! / lcm(1..L - 1), once for each pair of factors that it can divide. */
static void common_factor_of(mpz_t g, const struct series *series, uint64_t terms) {
    mpz_t base, prime, power;
    mpz_inits(base, prime, NULL);
    mpz_init_set_ui(power, 1);
    for (uint64_t k = 2; k < terms; k++)
        mpz_lcm_ui(power, power, k);
    mpz_fac_ui(base, terms - 1);
    mpz_divexact(base, base, power);
    mpz_set_ui(g, 1);
    for (mpz_set_ui(prime, 3); mpz_cmp_ui(prime, terms / 2) <= 0; mpz_nextprime(prime, prime)) {
        uint64_t r = mpz_get_ui(prime);
        uint64_t pairs = word_min(factors_prime_to(&series->p, r), factors_prime_to(&series->q, r));
        mpz_pow_ui(power, prime, pairs * mpz_remove(base, base, prime));
        mpz_mul(g, g, power);
    }
    mpz_clears(base, prime, power, NULL);
}

static void blocks_without_their_common_factors(void **state) {
    (void)state;
    mpz_t divisor;
    mpz_init(divisor);
    for (int round = 0; round < subject->rounds; round++) {
        const struct series *series = sample_series((unsigned)round);
        struct engine *engine = open_engine_for(series);
        uint64_t ranges = UINT64_C(2) << (is_cramped(series) ? 0 : round % 3);
        uint64_t most = word_min(bulk_units(engine, series) / ranges, scaled(40, 400));
        uint64_t units = random_size(&seed, FACTOR_UNITS_MIN, word_max(most, FACTOR_UNITS_MIN));
        struct term_range terms =
            random_terms(series, units * ranges + random_between(&seed, 0, ranges));
        struct common_factor factor = factor_invert(engine, factor_of_units(series, units), terms);
        common_factor_of(divisor, series, units * TERM_UNIT);
        assert_int_equal(terms_suit(terms, factor), mpz_cmp_ui(divisor, 1) > 0);
        assert_true(!factor.units || factor.residue == big_residue(divisor));
        mpz_pow_ui(divisor, divisor, ranges);
        assert_sums(engine, terms, factor, divisor, round % 2);
        engine_close(engine);
    }
    mpz_clear(divisor);
}

static milu_status expect_digits(void *self, char *digits, uint64_t count) {
    const char **expected = self;
    assert_memory_equal(digits, *expected, count);
    *expected += count;
    return MILU_OK;
}

/* Long runs of 0 and 9 fall across the splits, where a missing nudge would show. */
static void conversions(void **state) {
    (void)state;
    mpz_t value;
    mpz_t power;
    mpz_inits(value, power, NULL);
    for (int round = 0; round < subject->rounds; round++) {
        struct engine *engine = open_engine();
        struct radix_tree tree = {.leaf_digits = random_between(&seed, 1, engine->leaf_digits)};
        unsigned level = 0;
        for (uint64_t most = random_size(&seed, 1, 16 * bulk_limbs(engine));
             tree.leaf_digits << level < most / 2; level++) {
            uint64_t half = tree.leaf_digits << level;
            mpz_ui_pow_ui(power, 10, half);
            mpz_fdiv_q_2exp(power, power, 64 * radix_zero_limbs(half));
            tree.power[level] = upload_value(engine, power, radix_power_limbs(half));
        }
        uint64_t digits = tree.leaf_digits << level;
        char *text = calloc(digits + 2, 1);
        for (uint64_t done = 0, run; done < digits; done += run) {
            run = word_min(digits - done, random_size(&seed, 1, round % 2 ? digits : 2));
            uint64_t digit = run > 1 ? 9 * (random_word(&seed) % 2) : random_word(&seed) % 10;
            memset(text + done, '0' + (int)digit, run);
        }
        text[digits] = "158"[round % 3];
        mpz_set_str(value, text, 10);
        mpz_mul_2exp(value, value, 64 * radix_limbs(digits));
        mpz_ui_pow_ui(power, 10, digits + 1);
        mpz_fdiv_q(value, value, power);
        const char *next = text;
        number_convert(engine, &(struct digit_stream){expect_digits, (void *)&next},
                       upload_value(engine, value, radix_limbs(digits)), &tree, level);
        assert_int_equal(engine_wait(engine), MILU_OK);
        assert_ptr_equal(next, text + digits);
        free(text);
        engine_close(engine);
    }
    mpz_clears(value, power, NULL);
}

/* Fills most of the capacity again and again, so that an arena has to close its gaps. */
static void numbers_outlive_their_neighbours(void **state) {
    (void)state;
    enum { SLOTS = 8 };
    struct engine *engine = open_engine();
    uint64_t most = engine->setup.capacity / sizeof(uint64_t) / SLOTS - 64;
    struct number *numbers[SLOTS] = {0};
    uint64_t residues[SLOTS] = {0};
    for (int round = 0; round < scaled(12, 40); round++) {
        uint64_t slot = random_word(&seed) % SLOTS;
        number_release(engine, numbers[slot]);
        numbers[slot] = number_difference(engine, random_between(&seed, most * 3 / 4, most),
                                          addend_word(random_word(&seed), 0),
                                          addend_word(random_word(&seed), most / 2));
        residues[slot] = number_residue(engine, numbers[slot]);
    }
    for (int slot = 0; slot < SLOTS; slot++)
        if (numbers[slot])
            assert_int_equal(number_residue(engine, numbers[slot]), residues[slot]);
    assert_int_equal(engine_wait(engine), MILU_OK);
    engine_close(engine);
}

static void cancellation_sticks(void **state) {
    (void)state;
    struct engine *engine = open_engine();
    context_cancel(&context);
    struct number *number = number_from(engine, 4, addend_word(7, 0));
    assert_int_equal(number_limb(engine, number, 0), 0);
    assert_int_equal(engine_wait(engine), MILU_CANCELLED);
    engine_close(engine);
}

int engine_cases_run(const struct engine_subject *tested) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_and_differences),
        cmocka_unit_test(products),
        cmocka_unit_test(blocks_of_terms),
        cmocka_unit_test(blocks_without_their_common_factors),
        cmocka_unit_test(conversions),
        cmocka_unit_test(numbers_outlive_their_neighbours),
        cmocka_unit_test(cancellation_sticks),
    };
    subject = tested;
    return cmocka_run_group_tests_name(subject->name, tests, NULL, NULL);
}
