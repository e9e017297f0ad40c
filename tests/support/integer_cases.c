#include "support/integer_cases.h"

#include <string.h>

#include "arith/integer.h"
#include "support/hard_integers.h"
#include "support/oracle.h"

static const struct engine_subject *subject;
static struct context context;
static uint64_t seed = 5;

/* With no more than the longest product that arith/integer.h promises. */
static struct engine *open_engine(uint64_t limbs) {
    context_init(&context);
    context.isa = random_isa(&seed);
    context.threads = (int)random_between(&seed, 1, 3);
    struct engine_setup setup = {.context = &context,
                                 .tuning = tuning_lowered(&seed),
                                 .product_limbs = limbs + INTEGER_SLACK,
                                 .capacity = 1024 * limbs + (16 << 20)};
    struct engine *engine;
    if (subject->open(&engine, &setup) != MILU_OK)
        fail_msg("%s", context.message);
    return engine;
}

static void close_engine(struct engine *engine) {
    if (engine_wait(engine) != MILU_OK)
        fail_msg("%s", context.message);
    for (unsigned i = 0; i < ENGINE_NUMBERS_MAX; i++)
        assert_int_equal(engine->numbers[i].holders, 0);
    engine_close(engine);
}

/* Every size up to the number of rounds, and then random ones. */
static uint64_t size_for(int round) {
    return round < subject->rounds ? (uint64_t)round + 1 : random_size(&seed, 1, subject->limbs);
}

static void divisions(void **state) {
    (void)state;
    mpz_t a, d, quotient, remainder;
    mpz_inits(a, d, quotient, remainder, NULL);
    for (int round = 0; round < 4 * subject->rounds; round++) {
        uint64_t n = size_for(round) + 1;
        hard_division(a, d, n + (round % 2 ? n : random_size(&seed, 1, subject->limbs) - 1), n,
                      &seed);
        uint64_t m = mpz_size(a), *q = test_malloc(8 * (m - n + 1)), *r = test_malloc(8 * n);
        struct engine *engine = open_engine(m);
        integer_divide(engine, q, r, mpz_limbs_read(a), m, mpz_limbs_read(d), n);
        close_engine(engine);
        mpz_tdiv_qr(quotient, remainder, a, d);
        assert_limbs_equal(q, m - n + 1, quotient);
        assert_limbs_equal(r, n, remainder);
        test_free(q);
        test_free(r);
    }
    mpz_clears(a, d, quotient, remainder, NULL);
}

static void roots(void **state) {
    (void)state;
    mpz_t a, root, remainder;
    mpz_inits(a, root, remainder, NULL);
    for (int round = 0; round < 4 * subject->rounds; round++) {
        hard_radicand(a, size_for(round), &seed);
        uint64_t m = mpz_size(a), n = ceil_div(m, 2);
        uint64_t *s = test_malloc(8 * n), *r = test_malloc(8 * (n + 1));
        struct engine *engine = open_engine(m);
        integer_root(engine, s, r, mpz_limbs_read(a), m);
        close_engine(engine);
        mpz_sqrtrem(root, remainder, a);
        assert_limbs_equal(s, n, root);
        assert_limbs_equal(r, n + 1, remainder);
        test_free(s);
        test_free(r);
    }
    mpz_clears(a, root, remainder, NULL);
}

static milu_status expect_digits(void *self, char *digits, uint64_t count) {
    const char **next = self;
    count = strnlen(*next, count);
    if (count > 0)
        assert_memory_equal(digits, *next, count);
    *next += count;
    return MILU_OK;
}

/* Half of the texts have a leading zero. */
static void decimals(void **state) {
    (void)state;
    mpz_t a;
    mpz_init(a);
    for (int round = 0; round < 2 * subject->rounds; round++) {
        hard_decimal(a, size_for(round), &seed);
        char *text = test_malloc(mpz_sizeinbase(a, 10) + 3);
        text[0] = '0';
        mpz_get_str(text + round % 2, 10, a);
        const char *next = text;
        uint64_t digits = strlen(text), count = words_for_digits(digits, 10);
        struct engine *engine = open_engine(2 * mpz_size(a));
        integer_to_decimal(engine, (struct digit_stream){expect_digits, (void *)&next}, digits,
                           mpz_limbs_read(a), mpz_size(a));
        close_engine(engine);
        assert_ptr_equal(next, text + digits);

        uint64_t *words = test_malloc(8 * count);
        engine = open_engine(2 * count);
        words_from_text(&context, words, text, digits, 10);
        integer_from_decimal(engine, words, count);
        close_engine(engine);
        assert_limbs_equal(words, count, a);
        test_free(words);
        test_free(text);
    }
    mpz_clear(a);
}

int integer_cases_run(const struct engine_subject *tested) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(divisions), cmocka_unit_test(roots),
                                       cmocka_unit_test(decimals)};
    subject = tested;
    return cmocka_run_group_tests_name(subject->name, tests, NULL, NULL);
}
