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

#define BESSEL(twos)                                                                               \
    {                                                                                              \
        .a = {COEFFICIENTS(1)}, .p = {COEFFICIENTS(1)},                                            \
        .q = {COEFFICIENTS(1), FACTORS({1, 0}, {1, 0})}, .dq = {COEFFICIENTS(1), FACTORS({1, 0})}, \
        .p_twos = (twos)                                                                           \
    }

/* As for Euler's constant: an early peak, and the latest that it can have. */
static const struct series early_peak = BESSEL(21), late_peak = BESSEL(77);

/* exp(2^10), which has no derivative. */
static const struct series exponential = {.a = {COEFFICIENTS(1)},
                                          .p = {COEFFICIENTS(1)},
                                          .q = {COEFFICIENTS(1), FACTORS({1, 0})},
                                          .p_twos = 10};

const struct series *sample_series(unsigned index) {
    const struct series *all[SAMPLE_SERIES] = {constant_pi.step[0].series,
                                               &early_peak,
                                               constant_zeta3.step[0].series,
                                               constant_e.step[0].series,
                                               &steep,
                                               &slow,
                                               &late_peak,
                                               constant_e_second.step[0].series,
                                               &exponential};
    return all[index % SAMPLE_SERIES];
}
