#include "support/sample_series.h"

#include "constants/constants.h"

/* 1/2! + 1/3! + ... */
static const struct series factorials = {
    .a = {COEFFICIENTS(1)}, .p = {COEFFICIENTS(1)}, .q = {COEFFICIENTS(1), FACTORS({1, 1})}};

static void add_two(struct evaluation *e) {
    e->number[0] =
        tail_quotient(e->checker, e->tail, (struct affine){.times_sum = 1, .constant = 2},
                      (struct affine){.constant = 1});
}

const struct constant constant_e = {
    .name = "e",
    .formula = "taylor",
    .integer_part = 2,
    .cost = 0.3,
    .step = {{"series", .series = &factorials}, {"e", .compute = add_two, .numbers = {"e"}}},
};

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
    const struct series *all[SAMPLE_SERIES] = {
        constant_pi.step[0].series, constant_zeta3.step[0].series, &factorials, &steep, &slow};
    return all[index % SAMPLE_SERIES];
}
