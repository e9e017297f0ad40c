#include "support/sample_series.h"

#include "constants/constants.h"

/* The largest slopes, offsets, coefficients and power of two. */
static const struct series steep = {
    .a = {COEFFICIENTS(INT64_MAX, -INT64_MAX, INT64_MAX), FACTORS({32, INT16_MAX}, {32, -31})},
    .p = {COEFFICIENTS(INT64_MAX), FACTORS({32, INT16_MAX}, {31, -30}, {29, 1}, {15, 0})},
    .q = {COEFFICIENTS(INT64_MAX), FACTORS({32, -31}, {21, 4}, {32, INT16_MAX}, {1, 0})},
    .twos = 63,
};

/* Each term is nearly half of the one before, and P is longer than Q. */
static const struct series slow = {
    .a = {COEFFICIENTS(3)},
    .p = {COEFFICIENTS(7), FACTORS({1, 0})},
    .q = {COEFFICIENTS(1), FACTORS({1, 1})},
    .twos = 4,
};

const struct series *sample_series(unsigned index) {
    const struct series *all[SAMPLE_SERIES] = {constant_pi.step[0].series,
                                               constant_zeta3.step[0].series,
                                               constant_e.step[0].series, &steep, &slow};
    return all[index % SAMPLE_SERIES];
}
