/* Division, roots and text through the public interface, against GMP. With MILU_TEST_FULL=1 it
 * takes many more operands, and longer ones. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "api/integer/arguments.h"
#include "api_support.h"

static uint64_t seed = 1;

static void test_hard_operands(void **state) {
    (void)state;
    bool full = getenv("MILU_TEST_FULL");
    for (enum isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa = next_isa(isa)) {
        milu_context *context = CONTEXT_WITH("isa", isa_name(isa), "threads", isa % 2 ? "1" : "3");
        assert_integers(context, 1, 40, full ? 20000 : scaled(40, 200), &seed);
        assert_integers(context, 200, scaled(3000, 12000), full ? 3000 : scaled(2, 20), &seed);
        if (!tests_are_small())
            assert_integers(context, 30000, full ? 1000000 : 40000, full ? 20 : 1, &seed);
        milu_destroy(context);
    }
}

static void test_thresholds(void **state) {
    (void)state;
    milu_context *context = CONTEXT_WITH("threads", "2");
    const struct integer_thresholds min = context->integers.min;
    for (uint64_t side = 0; side < 4; side++) {
        uint64_t n = min.divide_shorter + side - 2;
        assert_division(context, 2 * (min.divide + side - 2), min.divide + side - 2, &seed);
        assert_division(context, 50 * n, n, &seed);
        assert_division(context, 51 * n, 50 * n, &seed);
        assert_root(context, min.root + side - 2, &seed);
        assert_text(context, min.to_decimal + side - 2, 10, &seed);
        assert_text(context, min.from_decimal + 4 * side - 12, 10, &seed);
        assert_text(context, min.hex + side - 2, 16, &seed);
    }
    assert_division(context, 300000, 2, &seed);
    assert_division(context, 300000, 299999, &seed);
    milu_destroy(context);
}

/* As on Windows past 2^25 limbs. */
static void test_operands_longer_than_gmp_can_count(void **state) {
    (void)state;
    milu_context *context = CONTEXT_WITH("threads", "2");
    limit_gmp_lengths(50);
    for (uint64_t m = 50; m <= 1000; m += m < 52 ? 1 : 300) {
        const uint64_t divisors[] = {1, 2, 3, 49, m - 1, m};
        for (size_t i = 0; i < sizeof divisors / sizeof *divisors; i++)
            assert_division(context, m, divisors[i], &seed);
    }
    for (enum fill fill = 0; fill < FILL_KINDS; fill++)
        assert_product(context, GMP_LIMBS_MAX + 1, 3, fill, &seed);
    assert_product(context, 20000, 1000, FILL_ONES, &seed);
    assert_integers(context, 3000, 4000, 1, &seed);
    limit_gmp_lengths(0);
    milu_destroy(context);
}

static void test_zeros(void **state) {
    (void)state;
    const uint64_t zeros[3] = {0}, seven[] = {7, 0, 0};
    uint64_t x[] = {9, 9, 9}, y[] = {9, 9, 9};
    char text[4];
    size_t length;
    milu_context *context = milu_create();
    assert_succeeds(context, milu_divrem(context, NULL, 0, y, NULL, 0, seven, 3));
    assert_memory_equal(y, zeros, sizeof y);
    assert_succeeds(context, milu_divrem(context, x, 3, y, seven, 1, (uint64_t[]){0, 0, 1}, 3));
    assert_true(memcmp(x, zeros, sizeof x) == 0 && memcmp(y, seven, sizeof y) == 0);
    assert_succeeds(context, milu_sqrtrem(context, NULL, NULL, NULL, 0));
    assert_succeeds(context, milu_sqrtrem(context, x, y, zeros, 3));
    assert_memory_equal(y, zeros, sizeof y);
    for (int base = 10; base <= 16; base += 6) {
        assert_succeeds(
            context, milu_to_text(context, text, milu_text_size(0, base), &length, NULL, 0, base));
        assert_true(length == 1 && strcmp(text, "0") == 0);
        assert_succeeds(context, milu_to_text(context, text, sizeof text, NULL, seven, 3, base));
        assert_string_equal(text, "7");
        x[0] = 9;
        assert_succeeds(context, milu_from_text(context, x, 1, "000", 3, base));
        assert_int_equal(x[0], 0);
    }
    milu_destroy(context);
}

static void test_bad_arguments(void **state) {
    (void)state;
    uint64_t a[] = {1, 2, 3}, zero[2] = {0}, x[8], y[8];
    char text[8] = "kept";
    size_t length = 1;
    milu_context *c = milu_create();
    assert_fails(c, milu_divrem(c, x, 3, y, a, 3, zero, 2), MILU_INVALID, "division by zero");
    assert_fails(c, milu_divrem(c, x, 3, y, a, 3, NULL, 0), MILU_INVALID, "division by zero");
    assert_fails(c, milu_divrem(c, x, 2, y, a, 3, a, 1), MILU_INVALID, "at least 3");
    assert_fails(c, milu_divrem(c, x, 3, x + 2, a, 3, a, 1), MILU_INVALID, "overlaps");
    assert_fails(c, milu_divrem(c, x, 3, a, a, 3, a + 2, 1), MILU_INVALID, "overlaps");
    assert_fails(c, milu_divrem(c, x, 3, NULL, a, 3, a, 1), MILU_INVALID, "remainder is NULL");
    assert_fails(c, milu_divrem(c, x, 3, y, a, SIZE_MAX, a, 1), MILU_INVALID, "the most is");
    assert_fails(c, milu_sqrtrem(c, x, x + 1, a, 3), MILU_INVALID, "overlaps");
    assert_fails(c, milu_sqrtrem(c, NULL, y, a, 3), MILU_INVALID, "root is NULL");
    assert_fails(c, milu_to_text(c, text, sizeof text, &length, a, 3, 10), MILU_INVALID,
                 "at least");
    assert_true(text[0] == '\0' && length == 0);
    assert_fails(c, milu_to_text(c, text, sizeof text, NULL, a, 1, 8), MILU_INVALID, "10 or 16");
    length = 1;
    assert_fails(c, milu_to_text(c, (char *)a, 24, &length, a, 1, 10), MILU_INVALID, "overlaps");
    assert_true(a[0] == 1 && length == 0);
    assert_fails(c, milu_from_text(c, x, 1, "", 0, 10), MILU_INVALID, "empty");
    assert_fails(c, milu_from_text(c, x, 1, "1", 1, 2), MILU_INVALID, "10 or 16");
    assert_fails(c, milu_from_text(c, x, 1, "11112222333344445", 17, 16), MILU_INVALID,
                 "at least 2");
    assert_fails(c, milu_from_text(c, x, 1, "00-1", 4, 10), MILU_INVALID,
                 "character 3 of the text is '-'");
    milu_cancel(c);
    assert_int_equal(milu_divrem(c, x, 3, y, a, 3, a, 1), MILU_CANCELLED);
    assert_int_equal(milu_sqrtrem(c, x, y, a, 3), MILU_CANCELLED);
    assert_int_equal(milu_to_text(c, text, sizeof text, NULL, a, 1, 10), MILU_CANCELLED);
    assert_int_equal(milu_from_text(c, x, 1, "1", 1, 10), MILU_CANCELLED);
    milu_resume(c);
    assert_succeeds(c, milu_sqrtrem(c, x, y, a, 3));
    milu_destroy(c);
}

/* Every byte, in a short text and in any part of a long one. */
static void test_bad_text(void **state) {
    (void)state;
    enum { LONG = 300007 };
    static char text[LONG];
    static uint64_t limbs[LONG / 16 + 1];
    char place[64];
    memset(text, '7', sizeof text);
    milu_context *context = CONTEXT_WITH("threads", "2");
    for (int round = 0; round < 4 * 256; round++) {
        int byte = round % 256, base = round / 256 % 2 ? 16 : 10;
        uint64_t length = round < 512 ? random_between(&seed, 1, 40) : scaled(LONG / 16, LONG);
        uint64_t at = random_size(&seed, 1, length) - 1;
        at = byte % 2 ? at : length - 1 - at;
        if (byte && strchr(base == 10 ? "0123456789" : "0123456789abcdefABCDEF", byte))
            continue;
        text[at] = (char)byte;
        snprintf(place, sizeof place, "character %s of", count_grouped(at + 1).text);
        assert_fails(context, milu_from_text(context, limbs, LONG / 16 + 1, text, length, base),
                     MILU_INVALID, place);
        text[at] = '7';
    }
    milu_destroy(context);
}

static void test_memory_cap(void **state) {
    (void)state;
    enum { LIMBS = 300000 };
    static uint64_t a[LIMBS], x[LIMBS], y[LIMBS];
    static char text[20 * LIMBS];
    memset(a, 1, sizeof a);
    milu_context *c = CONTEXT_WITH("memory", "1KiB");
    assert_fails(c, milu_divrem(c, x, LIMBS, y, a, 20000, a, 10000), MILU_NO_MEMORY,
                 "division needs");
    assert_fails(c, milu_divrem(c, x, LIMBS, y, a, LIMBS, a, 2), MILU_NO_MEMORY, "division needs");
    assert_fails(c, milu_sqrtrem(c, x, y, a, 20000), MILU_NO_MEMORY, "root needs");
    assert_fails(c, milu_to_text(c, text, sizeof text, NULL, a, 20000, 10), MILU_NO_MEMORY,
                 "allowed");
    memset(text, '1', sizeof text);
    assert_fails(c, milu_from_text(c, x, LIMBS, text, 400000, 10), MILU_NO_MEMORY, "allowed");
    milu_destroy(c);
}

/* No memory lies at these addresses, and a refusal must not touch them. */
static void test_a_product_past_gmps_limit_is_refused_with_its_needs(void **state) {
    (void)state;
    const size_t limbs = (UINT64_C(1) << 30) + 1;
    uint64_t *a = (uint64_t *)(UINT64_C(1) << 60); /* NOLINT(performance-no-int-to-ptr) */
    milu_context *context = CONTEXT_WITH("memory", "8GiB");
    assert_fails(context, milu_mul(context, a + 2 * limbs, a, limbs, a + limbs, limbs),
                 MILU_NO_MEMORY, "of workspace beside its own 16.0 GiB");
    milu_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_hard_operands),
        cmocka_unit_test(test_thresholds),
        cmocka_unit_test(test_operands_longer_than_gmp_can_count),
        cmocka_unit_test(test_zeros),
        cmocka_unit_test(test_bad_arguments),
        cmocka_unit_test(test_bad_text),
        cmocka_unit_test(test_memory_cap),
        cmocka_unit_test(test_a_product_past_gmps_limit_is_refused_with_its_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
