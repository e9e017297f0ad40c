/* Results do not depend on the caller's floating-point state, and calls leave it as it was. */
#include <fenv.h>
#include <string.h>

#include "api_support.h"
#include "base/simd/float_state.h"

enum { DIGITS = 300000 };

/* What a hostile caller flips in the control register, beyond the reach of standard C. */
#if defined(__x86_64__)
enum { HOSTILE = 0x8040 | 0x1480 }; /* subnormals as zero; inexact, overflow and invalid trap */
#elif defined(__aarch64__)
enum { HOSTILE = 3 << 24 }; /* subnormals as zero, and the default NaN */
#else
enum { HOSTILE = 0 };
#endif

static const char *const methods[] = {"leibniz", "midpoint", "trapezoid", "montecarlo", "halton"};
enum { METHODS = sizeof methods / sizeof *methods };

struct results {
    char digits[DIGITS + 3], hex[33];
    double estimates[METHODS];
};

struct floats {
    int rounding, raised;
    uint64_t control, trapped;
};

static struct floats floats_now(void) {
    struct floats floats = {fegetround(), fetestexcept(FE_ALL_EXCEPT), float_control(), 0};
#ifdef __GLIBC__
    floats.trapped = (uint64_t)fegetexcept();
#endif
    return floats;
}

static void assert_floats(struct floats wanted) {
    struct floats now = floats_now();
    assert_memory_equal(&now, &wanted, sizeof now);
}

static void make_default(void) {
    float_state_enter_default(&(struct float_state){0});
}

static void make_hostile(int rounding) {
    make_default();
    fesetround(rounding);
    feraiseexcept(FE_DIVBYZERO);
    float_control_write(float_control() ^ HOSTILE);
#ifdef __GLIBC__ /* for long doubles too; most ARM64 cores have no traps, and refuse */
    feenableexcept(FE_INEXACT | FE_INVALID | FE_OVERFLOW);
#endif
}

/* No result of the library's shows a subnormal, so the state that it works in is tried directly. */
static void test_the_default_state_rounds_to_nearest_and_keeps_subnormals(void **state) {
    (void)state;
    static volatile double least_normal = 0x1p-1022, one = 1, half, sum;
    struct float_state saved;
    make_hostile(FE_UPWARD);
    struct floats found = floats_now();
    float_state_enter_default(&saved);
    uint64_t control = float_control();
    half = least_normal / 2;
    sum = one + 0x1p-60;
    float_state_restore(&saved);
    assert_floats(found);
    make_default();
    assert_int_equal(control, FLOAT_CONTROL_DEFAULT);
    assert_int_equal((found.control ^ control) & HOSTILE, HOSTILE);
    assert_true(half == 0x1p-1023 && sum == 1);
}

static void compute(struct results *results, milu_context *context) {
    assert_product(context, scaled(3000, 70000), scaled(2000, 50000), FILL_RANDOM, &(uint64_t){1});
    assert_product(context, 1000, SQUARE, FILL_RANDOM, &(uint64_t){2});
    assert_succeeds(context,
                    milu_at(context, results->hex, sizeof results->hex, scaled(3000, 100000), 32));
    assert_succeeds(context, milu_digits(context, results->digits, sizeof results->digits,
                                         scaled(10000, DIGITS)));
    for (int i = 0; i < METHODS; i++)
        assert_succeeds(context, milu_estimate(context, &results->estimates[i], methods[i],
                                               scaled(9999, 999999)));
}

static const struct results *usual_results(void) {
    static struct results usual;
    if (!usual.hex[0]) {
        milu_context *context = CONTEXT_WITH("threads", "1");
        compute(&usual, context);
        milu_destroy(context);
    }
    return &usual;
}

static void assert_usual_results(milu_context *context) {
    static struct results results;
    compute(&results, context);
    assert_memory_equal(&results, usual_results(), sizeof results);
}

/* The context's threads start under one mode, and go on under the others. */
static void test_any_state_gives_the_same_bits(void **state) {
    (void)state;
    static const int roundings[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    static const char *const isas[] = {"auto", "avx2", "portable"};
    usual_results();
    for (int i = 0; i < 3; i++) {
        make_hostile(roundings[i]);
        struct floats found = floats_now();
        milu_context *context = CONTEXT_WITH("threads", "3", "memory", "1.5GB");
        milu_set(context, "isa", isas[i]); /* refused where the CPU lacks it */
        assert_usual_results(context);
        assert_floats(found);
        make_default();
        assert_usual_results(context);
        milu_destroy(context);
    }
}

struct meddler {
    int rounding, calls, surprises;
};

static void meddle(struct meddler *meddler) {
    meddler->surprises += fegetround() != meddler->rounding;
    meddler->rounding = ++meddler->calls % 2 ? FE_DOWNWARD : FE_UPWARD;
    fesetround(meddler->rounding);
}

static void meddle_in_progress(void *meddler, const char *phase, double done) {
    (void)phase, (void)done;
    meddle(meddler);
}

static int meddle_in_writer(void *meddler, const char *text, size_t length) {
    (void)text, (void)length;
    meddle(meddler);
    return 0;
}

static void test_callbacks_have_the_callers_state(void **state) {
    (void)state;
    usual_results();
    struct meddler meddler = {.rounding = FE_TOWARDZERO};
    milu_context *context = CONTEXT_WITH("threads", "2");
    milu_on_progress(context, meddle_in_progress, &meddler);
    fesetround(meddler.rounding);
    assert_usual_results(context);
    assert_succeeds(context, milu_digits_to_callback(context, meddle_in_writer, &meddler,
                                                     scaled(10000, DIGITS)));
    assert_string_equal(milu_fact(context, "faults"), "0");
    assert_true(meddler.calls > METHODS);
    assert_int_equal(meddler.surprises, 0);
    assert_int_equal(fegetround(), meddler.rounding);
    milu_destroy(context);
}

static int restore_default(void **state) {
    (void)state;
    make_default();
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(test_the_default_state_rounds_to_nearest_and_keeps_subnormals,
                                  restore_default),
        cmocka_unit_test_teardown(test_any_state_gives_the_same_bits, restore_default),
        cmocka_unit_test_teardown(test_callbacks_have_the_callers_state, restore_default)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
