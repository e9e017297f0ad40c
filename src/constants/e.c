/* The base of the natural logarithm, from the Taylor series of exp(1) or of exp(-1):
 *
 *     e = 2 + (1/2! + 1/3! + ...)  =  2 + tail(1),      1 / e = 1/2! - 1/3! + ...  =  tail(1).
 *
 * X is one quotient, and so within 2^10 + 2 units. */
#include "constants/constants.h"

static const struct series exp_of_one = {
    .a = {COEFFICIENTS(1)},
    .p = {COEFFICIENTS(1)},
    .q = {COEFFICIENTS(1), FACTORS({1, 1})},
    .checksum = 0xea8bd52ec9d776d,
};

static void add_two(struct evaluation *e) {
    e->number[0] =
        tail_quotient(e->checker, e->tail, (struct affine){.times_sum = 1, .constant = 2},
                      (struct affine){.constant = 1});
}

const struct constant constant_e = {
    .name = "e",
    .formula = "taylor",
    .source = "The Taylor series of exp(1)",
    .integer_part = 2,
    .step = {{"series", .series = &exp_of_one}, {"e", .compute = add_two, .numbers = {"e"}}},
};

static const struct series exp_of_minus_one = {
    .a = {COEFFICIENTS(1)},
    .p = {COEFFICIENTS(1)},
    .q = {COEFFICIENTS(1), FACTORS({1, 1})},
    .alternating = true,
    .checksum = 0x2d05dc54912668e,
};

static void invert(struct evaluation *e) {
    e->number[0] = tail_quotient(e->checker, e->tail, (struct affine){.constant = 1},
                                 (struct affine){.times_sum = 1});
}

const struct constant constant_e_second = {
    .name = "e",
    .formula = "taylor-inverse",
    .source = "The Taylor series of exp(-1)",
    .is_second = true,
    .integer_part = 2,
    .step = {{"series", .series = &exp_of_minus_one}, {"e", .compute = invert, .numbers = {"e"}}},
};
