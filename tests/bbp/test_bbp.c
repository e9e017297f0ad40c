/* Digit extraction against published digits and against Machin's formula in GMP. */
#include <gmp.h>
#include <string.h>

#include "bbp/extract.h"
#include "support/testing.h"

enum { ORACLE_POSITIONS = 12000, ORACLE_BITS = 4 * ORACLE_POSITIONS + 2048 };

/* Adds factor * atan(1 / x) * 2^ORACLE_BITS, with an error far below the spare bits. */
static void add_arctangent(mpz_t sum, long factor, unsigned long x) {
    mpz_t power, term;
    mpz_inits(power, term, NULL);
    mpz_set_si(power, factor);
    mpz_mul_2exp(power, power, ORACLE_BITS);
    mpz_tdiv_q_ui(power, power, x);
    for (unsigned long k = 1; mpz_sgn(power) != 0; k += 2) {
        mpz_tdiv_q_ui(term, power, k);
        mpz_add(sum, sum, term);
        mpz_tdiv_q_ui(power, power, x * x);
        mpz_neg(power, power);
    }
    mpz_clears(power, term, NULL);
}

struct oracle {
    mpz_t pi;
    char hex[ORACLE_BITS / 4 + 3]; /* indexed by position */
};

static int oracle_init(void **state) {
    static struct oracle oracle;
    mpz_init(oracle.pi);
    add_arctangent(oracle.pi, 16, 5);
    add_arctangent(oracle.pi, -4, 239);
    mpz_get_str(oracle.hex, 16, oracle.pi);
    *state = &oracle;
    return 0;
}

static int oracle_clear(void **state) {
    struct oracle *oracle = *state;
    mpz_clear(oracle->pi);
    return 0;
}

static void expect_digits(struct context *context, uint64_t position, unsigned count,
                          const char *expected) {
    char hex[BBP_COUNT_MAX + 1];
    assert_int_equal(bbp_digits(context, hex, position, count), MILU_OK);
    assert_int_equal(strlen(hex), count);
    assert_memory_equal(hex, expected, count);
}

static void published_digits(void **state) {
    (void)state;
    static const struct {
        uint64_t position;
        const char *hex;
    } known[] = {{1, "243f6a8885a308d3"},    {13, "08d313198a2e0370"},
                 {381, "180e6c9e0e8bb01e"},  {722, "e0b4482a48420046"},
                 {3708, "6ffeafe28ed61ee7"}, {1000000, "26c65e52cb459350"}};
    struct context context;
    context_init(&context);
    context.threads = 2;
    if (!tests_are_small())
        expect_digits(&context, 10000000, 16, "17af5863efed8de9");
    for (context.isa = ISA_PORTABLE; context.isa < ISA_COUNT; context.isa = next_isa(context.isa))
        for (size_t i = 0; i < sizeof known / sizeof *known; i++)
            expect_digits(&context, known[i].position, 16, known[i].hex);
}

static void digits_match_machin(void **state) {
    const struct oracle *oracle = *state;
    uint64_t seed = 4;
    struct context context;
    context_init(&context);
    for (context.isa = ISA_PORTABLE; context.isa < ISA_COUNT; context.isa = next_isa(context.isa)) {
        for (unsigned count = 1; count <= BBP_COUNT_MAX; count++) {
            const uint64_t positions[] = {1, count, random_size(&seed, 1, ORACLE_POSITIONS)};
            for (size_t i = 0; i < sizeof positions / sizeof *positions; i++)
                expect_digits(&context, positions[i], count, oracle->hex + positions[i]);
        }
    }
}

static const struct sum_prefix no_units;

static void windows_match_machin(void **state) {
    const struct oracle *oracle = *state;
    uint64_t seed = 5;
    mpz_t shifted;
    mpz_init(shifted);
    struct context context;
    context_init(&context);
    for (context.isa = ISA_PORTABLE; context.isa < ISA_COUNT; context.isa = next_isa(context.isa)) {
        for (uint64_t round = 0; round < 900; round++) {
            uint64_t bit =
                round < 700 ? round : random_size(&seed, 700, UINT64_C(4) * ORACLE_POSITIONS);
            uint64_t window = 0;
            assert_int_equal(bbp_window(&context, NULL, &window, bit, &no_units), MILU_OK);
            mpz_fdiv_q_2exp(shifted, oracle->pi, ORACLE_BITS - bit - 64);
            assert_in_range(window - mpz_getlimbn(shifted, 0) + 1, 0, 2);
        }
    }
    mpz_clear(shifted);
}

static void wake_helper(void *work, int thread) {
    if (thread > 0)
        *(atomic_bool *)work = true;
    while (!*(atomic_bool *)work)
        thread_yield();
}

/* Helpers are stopped before they begin, part of the way, and after the last unit. */
static void a_head_start_changes_no_window(void **state) {
    (void)state;
    struct thread_pool pool = {0};
    struct context context;
    context_init(&context);
    context.pool = &pool;
    context.threads = 3;
    uint64_t expected, found, bit = scaled(100003, 1000003);
    struct sum_job job;
    assert_int_equal(bbp_window_plan(&context, &job, bit), MILU_OK);
    assert_int_equal(bbp_window(&context, NULL, &expected, bit, &no_units), MILU_OK);
    for (uint64_t thirds = 0; thirds <= 3; thirds++) {
        struct head_start head;
        atomic_bool woken = false;
        head_start_begin(&head, &context, &job);
        if (thirds > 0)
            thread_pool_run(&context, context.threads, wake_helper, &woken);
        while (__atomic_load_n(&head.next, __ATOMIC_RELAXED) < job.units * thirds / 3)
            thread_yield();
        struct sum_prefix known = head_start_end(&head);
        assert_in_range(known.units, job.units * thirds / 3, job.units);
        assert_int_equal(bbp_window(&context, NULL, &found, bit, &known), MILU_OK);
        assert_int_equal(found, expected);
        assert_int_equal(head_start_end(&head).units, 0);
    }
    thread_pool_clear(&pool);
}

/* With few guard bits, the raw sum often has a wrong last digit. None may get through. */
static void doubt_widens_the_precision(void **state) {
    const struct oracle *oracle = *state;
    struct context context;
    context_init(&context);
    int widened = 0, direct = 0;
    for (uint64_t position = 1; position <= scaled(1000, 3000); position++) {
        struct sum_job job;
        assert_int_equal(bbp_plan(&context, &job, position, 8), MILU_OK);
        unsigned narrow = 32 + (unsigned)(position % 29);
        job.precision = narrow;
        job.units = (job.bit + narrow - 6) / 10 + 1;
        char hex[9];
        assert_int_equal(bbp_extract(&context, hex, &job, &(struct bbp_extraction){0}), MILU_OK);
        assert_memory_equal(hex, oracle->hex + position, 8);
        widened += job.precision > narrow;
        direct += job.precision == narrow;
    }
    assert_true(widened > scaled(150, 500) && direct > scaled(150, 500));
}

static void sums_beside_a_digit_boundary_prove_nothing(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    struct sum_job job;
    assert_int_equal(bbp_plan(&context, &job, 1000, 4), MILU_OK);
    int64_t error = 362 * ((int64_t)job.units + 1);
    const struct {
        int64_t sum;
        const char *hex;
    } cases[] = {{-error - 1, "ffff"}, {-error, ""}, {0, ""}, {error - 1, ""}, {error, "0000"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct accumulator sum = {0};
        accumulator_add_signed(&sum, cases[i].sum, ACCUMULATOR_BITS - job.precision);
        char hex[5] = "";
        assert_int_equal(bbp_finish(hex, &sum, &job), cases[i].hex[0] != '\0');
        assert_string_equal(hex, cases[i].hex);
    }
    job.precision = ACCUMULATOR_BITS - 1;
    assert_int_equal(bbp_widen(&context, &job), MILU_WRONG);
}

static void limits_are_refused(void **state) {
    (void)state;
    struct context context;
    context_init(&context);
    char hex[BBP_COUNT_MAX + 1];
    uint64_t window;
    struct sum_job job;
    assert_int_equal(bbp_digits(&context, hex, 0, 16), MILU_INVALID);
    assert_int_equal(bbp_digits(&context, hex, BBP_POSITION_MAX + 1, 16), MILU_INVALID);
    assert_int_equal(bbp_digits(&context, hex, 1, 0), MILU_INVALID);
    assert_int_equal(bbp_digits(&context, hex, 1, BBP_COUNT_MAX + 1), MILU_INVALID);
    assert_int_equal(bbp_window(&context, NULL, &window, BBP_BIT_MAX + 1, &no_units), MILU_INVALID);
    assert_int_equal(bbp_plan(&context, &job, BBP_POSITION_MAX, BBP_COUNT_MAX), MILU_OK);
}

struct watcher {
    struct context *context;
    int reports, cancel_at;
    double done;
};

static void watch(void *listener, const char *phase, double done) {
    struct watcher *watcher = listener;
    assert_true(phase[0] != '\0' && done >= watcher->done && done <= 1);
    watcher->done = done;
    if (++watcher->reports == watcher->cancel_at)
        context_cancel(watcher->context);
}

static void progress_and_cancelling(void **state) {
    (void)state;
    skip_if_small();
    struct context context;
    context_init(&context);
    struct watcher watcher = {.context = &context};
    context.threads = 3;
    context.progress = watch;
    context.listener = &watcher;
    char hex[17];
    uint64_t window;
    assert_int_equal(bbp_window(&context, NULL, &window, 400000, &no_units), MILU_OK);
    assert_int_equal(watcher.reports, 0);
    assert_int_equal(bbp_digits(&context, hex, 100000, 16), MILU_OK);
    assert_true(watcher.done == 1);

    watcher = (struct watcher){.context = &context, .cancel_at = 2};
    assert_int_equal(bbp_digits(&context, hex, BBP_POSITION_MAX, 16), MILU_CANCELLED);
    assert_int_equal(watcher.reports, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(published_digits),
        cmocka_unit_test(digits_match_machin),
        cmocka_unit_test(windows_match_machin),
        cmocka_unit_test(a_head_start_changes_no_window),
        cmocka_unit_test(doubt_widens_the_precision),
        cmocka_unit_test(sums_beside_a_digit_boundary_prove_nothing),
        cmocka_unit_test(limits_are_refused),
        cmocka_unit_test(progress_and_cancelling),
    };
    return cmocka_run_group_tests(tests, oracle_init, oracle_clear);
}
