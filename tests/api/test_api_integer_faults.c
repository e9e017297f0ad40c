/* The checks of division, roots and text. Each product of an operation is spoiled in turn, and the
 * result must still be right. */
#include <limits.h>
#include <string.h>

#include "api_support.h"
#include "arith/integer.h"
#include "engine/cpu/cpu.h"
#include "mul/cpu/multiplier.h"
#include "support/wrap.h"

static int products, first_spoiled, spoiled_count, redone;

/* Adds B^61 - 1, which the residue modulo 2^61 - 1 would miss. */
WRAP(void, multiplier_run,
     (const struct multiplier *multiplier, const struct job *job, const void *pretransformed,
      struct workspace workspace, int threads)) {
    real_multiplier_run(multiplier, job, pretransformed, workspace, threads);
    mp_size_t count = (mp_size_t)job->shape.result[0].count;
    if (count < 100)
        return;
    int index = products++ - first_spoiled;
    if (index < 0 || index >= spoiled_count)
        return;
    mpn_sub_1(job->result[0] + 9, job->result[0] + 9, count - 9, 1);
    mpn_add_1(job->result[0] + 70, job->result[0] + 70, count - 70, 1);
}

WRAP(milu_status, cpu_engine_open, (struct engine * *engine, const struct engine_setup *setup)) {
    redone += !setup->dry && setup->tuning.fft_max == 0;
    return real_cpu_engine_open(engine, setup);
}

enum { LIMBS = 8000 };

static void divide(milu_context *context) {
    assert_division(context, LIMBS, LIMBS / 3, &(uint64_t){4});
}

static void take_root(milu_context *context) {
    assert_root(context, LIMBS, &(uint64_t){4});
}

static void convert(milu_context *context) {
    assert_text(context, LIMBS / 2, 10, &(uint64_t){4});
}

static void test_a_fault_in_any_product_is_mended(void **state) {
    (void)state;
    skip_if_small();
    void (*const operations[])(milu_context *) = {divide, take_root, convert};
    for (int i = 0; i < 3; i++) {
        int all = INT_MAX;
        redone = 0;
        spoiled_count = 1;
        for (first_spoiled = -1; first_spoiled < all; first_spoiled += 1 + all / 40) {
            milu_context *context = CONTEXT_WITH("threads", "1");
            products = 0;
            operations[i](context);
            all = first_spoiled < 0 ? products : all;
            milu_destroy(context);
        }
        assert_true(redone >= 5);
    }
}

static uint64_t a[LIMBS], x[LIMBS], y[LIMBS];
static char text[20 * LIMBS];

static void test_a_second_failure_is_reported(void **state) {
    (void)state;
    random_fill(a, LIMBS, FILL_RANDOM, &(uint64_t){1});
    first_spoiled = products = 0;
    spoiled_count = INT_MAX;
    milu_context *c = CONTEXT_WITH("threads", "1");
    assert_fails(c, milu_divrem(c, x, LIMBS, y, a, LIMBS, a + 1, LIMBS / 2), MILU_WRONG, "twice");
    assert_fails(c, milu_sqrtrem(c, x, y, a, LIMBS), MILU_WRONG, "twice");
    assert_fails(c, milu_to_text(c, text, sizeof text, NULL, a, LIMBS, 10), MILU_WRONG, "twice");
    assert_string_equal(text, "");
    memset(text, '3', sizeof text);
    assert_fails(c, milu_from_text(c, x, LIMBS, text, 100000, 10), MILU_WRONG, "twice");
    spoiled_count = 0;
    milu_destroy(c);
}

static bool one_too_low;

/* These two keep the identity that the residues test. */
WRAP(void, integer_divide,
     (struct engine * engine, uint64_t *quotient, uint64_t *remainder, const uint64_t *dividend,
      uint64_t m, const uint64_t *d, uint64_t n)) {
    real_integer_divide(engine, quotient, remainder, dividend, m, d, n);
    if (one_too_low && engine_live(engine)) {
        mpn_sub_1(quotient, quotient, (mp_size_t)(m - n + 1), 1);
        assert_int_equal(mpn_add_n(remainder, remainder, d, (mp_size_t)n), 0);
    }
}

WRAP(void, integer_root,
     (struct engine * engine, uint64_t *root, uint64_t *remainder, const uint64_t *radicand,
      uint64_t m)) {
    real_integer_root(engine, root, remainder, radicand, m);
    mp_size_t n = (mp_size_t)ceil_div(m, 2);
    if (one_too_low && engine_live(engine)) {
        mpn_sub_1(root, root, n, 1);
        remainder[n] += mpn_addmul_1(remainder, root, n, 2);
        mpn_add_1(remainder, remainder, n + 1, 1);
    }
}

static void test_a_remainder_that_is_too_large_is_found(void **state) {
    (void)state;
    memset(a, 0, sizeof a);
    a[LIMBS - 2] = 4; /* a square, and a multiple of its own top half */
    one_too_low = true;
    milu_context *c = CONTEXT_WITH("threads", "1");
    assert_fails(c, milu_divrem(c, x, LIMBS, y, a, LIMBS, a + LIMBS / 2, LIMBS / 2), MILU_WRONG,
                 "twice");
    assert_fails(c, milu_sqrtrem(c, x, y, a, LIMBS), MILU_WRONG, "twice");
    one_too_low = false;
    milu_destroy(c);
}

static int hex_faults;

WRAP(void, words_to_hex,
     (const struct context *context, char *digits, const uint64_t *words, uint64_t count)) {
    real_words_to_hex(context, digits, words, count);
    if (count > 1 && hex_faults-- > 0)
        digits[count] ^= 1;
}

WRAP(void, words_from_text,
     (const struct context *context, uint64_t *words, const char *digits, uint64_t length,
      unsigned base)) {
    real_words_from_text(context, words, digits, length, base);
    if (hex_faults-- > 0)
        words[length / 32] ^= 1;
}

static void test_hex_is_checked(void **state) {
    (void)state;
    milu_context *c = CONTEXT_WITH("threads", "1");
    hex_faults = 1;
    assert_text(c, LIMBS, 16, &(uint64_t){1});
    hex_faults = 4;
    assert_fails(c, milu_to_text(c, text, sizeof text, NULL, a, LIMBS, 16), MILU_WRONG, "twice");
    memset(text, 'f', sizeof text);
    assert_fails(c, milu_from_text(c, x, LIMBS, text, 100000, 16), MILU_WRONG, "twice");
    milu_destroy(c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_fault_in_any_product_is_mended),
        cmocka_unit_test(test_a_second_failure_is_reported),
        cmocka_unit_test(test_a_remainder_that_is_too_large_is_found),
        cmocka_unit_test(test_hex_is_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
