/* Hex digits beside the decimals: both are the oracle's, whatever goes wrong on the way. */
#include <stdlib.h>

#include <gmp.h>

#include "support/oracle.h"
#include "support/testing.h"

struct both {
    struct comparison decimals, hex;
    struct digits_result result;
};

static milu_status compute_both(struct both *both, struct digits_request request, bool rewindable) {
    struct context context;
    context_init(&context);
    uint64_t hex_digits = digits_hex_count(request.digits);
    char *decimals = oracle_digits(request.constant, request.digits, 10);
    char *hex = oracle_digits(request.constant, hex_digits, 16);
    comparison_init(&both->decimals, decimals, true);
    comparison_init(&both->hex, hex, rewindable);
    request.base = 10;
    request.also_hex = true;
    request.hex_sink = &both->hex.sink;
    milu_status status = digits_compute(&context, &both->result, &request, &both->decimals.sink);
    if (status == MILU_OK) {
        assert_false(both->decimals.differs || both->hex.differs);
        assert_int_equal(both->decimals.count, request.digits);
        assert_int_equal(both->hex.count, hex_digits);
        struct digits_result alone =
            assert_digits(&context,
                          &(struct digits_request){
                              .constant = request.constant, .digits = hex_digits, .base = 16},
                          hex);
        assert_int_equal(both->result.hex_hash61, alone.hash61);
        assert_string_equal(both->result.hex_last_digits, alone.last_digits);
    }
    free(decimals);
    free(hex);
    return status;
}

static void the_count_is_the_most_that_the_decimals_are_worth(void **state) {
    (void)state;
    mpz_t power;
    mpz_init_set_ui(power, 10);
    assert_int_equal(digits_hex_count(1), 1);
    for (uint64_t decimals = 2; decimals < 5000; decimals++) {
        mpz_mul_ui(power, power, 10);
        assert_int_equal(digits_hex_count(decimals), mpz_sizeinbase(power, 16) - 1);
    }
    mpz_clear(power);
    assert_int_equal(digits_hex_count(1000000000), 830482023);
}

static void every_constant_gives_both(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (unsigned i = 0; i < 2 * SAMPLE_CONSTANTS; i += scaled(5, 1)) {
        const struct constant *constant = sample_constant(i / 2);
        uint64_t digits =
            i % 2 ? 1 + i / 2 : digits_like_pi(constant, random_size(&seed, 300, 9000));
        assert_int_equal(
            compute_both(&(struct both){0},
                         (struct digits_request){.constant = constant, .digits = digits}, true),
            MILU_OK);
    }
}

/* So short a guard often leaves the last hex digit open where it decides the last decimal. */
static void a_short_guard_is_lengthened_for_either_base(void **state) {
    (void)state;
    struct tuning tuning = tuning_default(isa_best());
    tuning.guard_bits = 2;
    for (uint64_t digits = 1; digits < scaled(50, 200); digits++)
        assert_int_equal(compute_both(&(struct both){0},
                                      (struct digits_request){.constant = &constant_pi,
                                                              .digits = digits,
                                                              .limits.tuning = &tuning},
                                      false),
                         MILU_OK);
}

static void a_fault_in_either_output_is_mended(void **state) {
    (void)state;
    struct both both;
    struct digits_request request = {.constant = &constant_pi, .digits = 5000};
    for (request.fault = FAULT_DIVIDE; request.fault <= FAULT_WRITE; request.fault++) {
        assert_int_equal(compute_both(&both, request, true), MILU_OK);
        assert_int_equal(both.result.faults, 1);
    }
    request.fault = FAULT_CONVERT; /* after the hex digits have gone down a pipe */
    assert_int_equal(compute_both(&both, request, false), MILU_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_count_is_the_most_that_the_decimals_are_worth),
        cmocka_unit_test(every_constant_gives_both),
        cmocka_unit_test(a_short_guard_is_lengthened_for_either_base),
        cmocka_unit_test(a_fault_in_either_output_is_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
