/* The length of Bernoulli's lemniscate, L = 5.244..., which some halve to 2.622... and call
 * the lemniscate constant. Two series of Ramanujan's type give it, with 4.41 digits a term. Jorge
 * Zuniga's (2023) is
 *
 *     161 * 6440^(1/4)                           k   (8j - 3)(8j - 7)
 *     ----------------  =  sum (275 + 8640 k) prod  ----------------  =  5 (55 + tail(1)),
 *            L             k>=0                j=1     1658944 j^2
 *
 * and that of Jesus Guillera (2023) is
 *
 *     48 * 162000^(1/8)                                 k   (8j - 5)(8j - 7)
 *     -----------------  =  sum (-1)^k (41 + 1288 k) prod  ----------------  =  41 - tail(1).
 *             L             k>=0                      j=1     1658880 j^2
 *
 * They are as in y-cruncher's collection of formulas. Each makes L a quotient times an inverse
 * root. The root has a limb more than X, so the quotient's 2^10 + 2 units decide the error: X is
 * within 8 units by the first, and 155 by the second. */
#include "constants/constants.h"

enum { QUOTIENT, ROOT };

static const struct series zuniga = {
    .a = {COEFFICIENTS(55, 1728), FACTORS({8, -3}, {8, -7})},
    .p = {COEFFICIENTS(1), FACTORS({8, -3}, {8, -7})},
    .q = {COEFFICIENTS(25921), FACTORS({1, 0}, {1, 0})},
    .twos = 6,
    .checksum = 0x15b3f3ffa2ce6d37,
};

/* 6440^(1/4) = 3220 / (6440^3 / 16)^(1/4). Half of that factor waits for the last step, since a
 * quotient must stay below 2^10. */
static void divide(struct evaluation *e) {
    e->number[QUOTIENT] = tail_quotient(e->checker, e->tail, (struct affine){.constant = 51842},
                                        (struct affine){.times_sum = 1, .constant = 55});
}

static void take_root(struct evaluation *e) {
    e->number[ROOT] = checked_inverse_root(e->checker, UINT64_C(16693124000), 4, e->limbs);
}

static void multiply(struct evaluation *e) {
    e->number[0] = checked_product(e->checker, e->number[QUOTIENT], e->number[ROOT], e->limbs + 1);
}

static void multiply_and_double(struct evaluation *e) {
    multiply(e);
    e->number[0] = checked_times(e->checker, e->limbs + 1, e->number[0], 2);
}

const struct constant constant_lemniscate = {
    .name = "lemniscate",
    .formula = "zuniga",
    .source = "The series of J. Zuniga (2023)",
    .integer_part = 5,
    .step = {{"series", .series = &zuniga},
             {"quotient", .compute = divide, .numbers = {"quotient"}},
             {"root", .compute = take_root, .numbers = {"quotient", "root"}},
             {"lemniscate", .compute = multiply_and_double, .numbers = {"lemniscate"}}},
};

static const struct series guillera = {
    .a = {COEFFICIENTS(41, 1288), FACTORS({8, -5}, {8, -7})},
    .p = {COEFFICIENTS(1), FACTORS({8, -5}, {8, -7})},
    .q = {COEFFICIENTS(405), FACTORS({1, 0}, {1, 0})},
    .twos = 12,
    .alternating = true,
    .checksum = 0x11c73cbfbbe6ec1b,
};

/* 162000^(1/8) = 30 / 4050000^(1/8) */
static void divide_second(struct evaluation *e) {
    e->number[QUOTIENT] = tail_quotient(e->checker, e->tail, (struct affine){.constant = 1440},
                                        (struct affine){.times_sum = -1, .constant = 41});
}

static void take_second_root(struct evaluation *e) {
    e->number[ROOT] = checked_inverse_root(e->checker, 4050000, 8, e->limbs);
}

const struct constant constant_lemniscate_second = {
    .name = "lemniscate",
    .formula = "guillera",
    .source = "The series of J. Guillera (2023)",
    .is_second = true,
    .integer_part = 5,
    .step = {{"series", .series = &guillera},
             {"quotient", .compute = divide_second, .numbers = {"quotient"}},
             {"root", .compute = take_second_root, .numbers = {"quotient", "root"}},
             {"lemniscate", .compute = multiply, .numbers = {"lemniscate"}}},
};
