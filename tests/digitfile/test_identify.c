/* A number's first digits name its constant, for any K. */
#include <inttypes.h>
#include <stdio.h>

#include "constants/constants.h"
#include "digitfile/identify.h"
#include "digitfile/integer_part.h"
#include "support/testing.h"

static void assert_is_named(const char *name, unsigned base) {
    struct context context = {0};
    struct constant constant;
    struct constant_start start;
    char digits[OPENING_DIGITS + 1], text[IDENTIFY_TEXT_BYTES];
    assert_int_equal(constant_find(&context, &constant, name, false), MILU_OK);
    assert_int_equal(opening_compute(&context, digits, &constant, OPENING_DIGITS, base), MILU_OK);
    assert_int_equal(constant_start_compute(&context, &start, &constant), MILU_OK);
    assert_string_equal(opening_of(&start, base).digits, digits);
    snprintf(text, sizeof text, "%s%s", integer_text(constant.integer_part, base).text, digits);
    assert_string_equal(identify(text, base).name, name);
}

static void every_k_follows_from_the_digits(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < scaled(20, 200); round++) {
        char name[32];
        uint64_t root = random_size(&seed, 2, 31622);
        uint64_t k = round % 3 ? random_size(&seed, CONSTANT_K_MIN, CONSTANT_K_MAX)
                               : root * root - 1 + random_between(&seed, 0, 2);
        snprintf(name, sizeof name, "%s%" PRIu64, round % 2 ? "sqrt" : "log", k);
        assert_is_named(name, 10);
        assert_is_named(name, 16);
    }
}

static void the_point_and_the_integer_part_may_be_missing(void **state) {
    (void)state;
    assert_string_equal(identify("2.718", 10).name, "e");
    assert_string_equal(identify("2718281828459", 10).name, "e");
    assert_string_equal(identify("b7e151628aed", 10).name, "e");
    assert_string_equal(identify("31622776601683793", 10).name, "sqrt10");
}

static void a_guess_is_no_name(void **state) {
    (void)state;
    const char *const texts[] = {"",
                                 ".",
                                 "2.7",
                                 "7182818",
                                 "20.72326",
                                 "02.71828",
                                 "3.718281828459",
                                 "1.000000000000",
                                 "99999.000000000000"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_string_equal(identify(texts[i], 10).name, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_k_follows_from_the_digits),
        cmocka_unit_test(the_point_and_the_integer_part_may_be_missing),
        cmocka_unit_test(a_guess_is_no_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
