/* The logarithms against MPFR, and the same bits on every system. */
#include <math.h>
#include <mpfr.h>
#include <string.h>

#include "base/logarithm.h"
#include "support/testing.h"

typedef int exact_function(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

/* From 2^-6 to 2^44. */
static double random_argument(uint64_t *seed) {
    double mantissa = 1 + (double)(random_word(seed) >> 12) * 0x1p-52;
    return ldexp(mantissa, (int)random_between(seed, 0, 49) - 6);
}

static void assert_near(double found, exact_function *function, double x, double absolute,
                        double units) {
    MPFR_DECL_INIT(error, 100);
    mpfr_set_d(error, x, MPFR_RNDN);
    function(error, error, MPFR_RNDN);
    mpfr_sub_d(error, error, found, MPFR_RNDN);
    double unit = nextafter(fabs(found), INFINITY) - fabs(found);
    assert_true(fabs(mpfr_get_d(error, MPFR_RNDN)) <= fmax(absolute, units * unit));
}

static void both_keep_within_their_bounds(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        double x = random_argument(&seed);
        assert_near(binary_log(x), mpfr_log2, x, 0x1p-52, 1);
        assert_near(log_gamma(x), mpfr_lngamma, x, 1e-13, 3);
    }
    mpfr_free_cache();
    for (int power = -1074; power <= 1023; power++)
        assert_true(binary_log(ldexp(1, power)) == power);
    assert_true(binary_log(0) == -INFINITY && binary_log(INFINITY) == INFINITY);
}

static void every_system_gives_these_bits(void **state) {
    (void)state;
    uint64_t seed = 2, hash = 0, bits[2];
    for (int round = 0; round < 20000; round++) {
        double x = random_argument(&seed);
        memcpy(bits, (double[]){binary_log(x), log_gamma(x)}, sizeof bits);
        hash = (hash * 31 + bits[0]) * 31 + bits[1];
    }
    assert_int_equal(hash, 0x36b4b2ca03f15c71);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(both_keep_within_their_bounds),
                                       cmocka_unit_test(every_system_gives_these_bits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
