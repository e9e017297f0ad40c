#include <math.h>

#include "apps/lab/sweep/fit.h"
#include "support/testing.h"

/* Each run may be `spread` faster or slower than its median. */
static struct amdahl fit(size_t count, const double *median, double spread) {
    const double workers[] = {1, 2, 4, 8};
    double fastest[4], slowest[4];
    for (size_t i = 0; i < count; i++) {
        fastest[i] = median[i] * (1 - spread);
        slowest[i] = median[i] * (1 + spread);
    }
    return fit_amdahl(&(struct timings){count, workers, median, fastest, slowest});
}

static void the_law_is_stated_only_where_the_points_bear_it_out(void **state) {
    (void)state;
    const double tenth_serial[] = {10, 5.5, 3.25, 2.125};
    struct amdahl good = fit(4, tenth_serial, 0.03);
    assert_int_equal(good.outcome, AMDAHL_FITS);
    assert_true(fabs(good.fraction - 0.1) < 1e-12 && good.least < 0.099 && good.most > 0.101);

    assert_int_equal(fit(2, tenth_serial, 0).outcome, AMDAHL_TOO_FEW);
    assert_int_equal(fit(3, tenth_serial, 0.4).outcome, AMDAHL_TOO_NOISY);
    assert_int_equal(fit(3, (double[]){1, 1.01, 1.02}, 0).outcome, AMDAHL_NO_GAIN);
    assert_int_equal(fit(4, (double[]){8, 4, 2, 6}, 0).outcome, AMDAHL_MISFIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_law_is_stated_only_where_the_points_bear_it_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
