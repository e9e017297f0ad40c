/* Catalan's constant, G = 1 - 1/3^2 + 1/5^2 - ..., by either of two series:
 *
 *     G = tail(1) / 2    Khodabakhsh and Tatiana Hessami Pilehrood (2010), 2.26 digits a term
 *     G = tail(1) / 6    Jorge Zuniga (2023), 4.10 digits a term
 *
 * The polynomials are those in y-cruncher's collection of formulas. X is one quotient, and so
 * within 2^10 + 2 units. */
#include "constants/constants.h"

static const struct series pilehrood = {
    .a = {COEFFICIENTS(15, -184, 580)},
    .p = {COEFFICIENTS(32), FACTORS({1, 0}, {1, 0}, {1, 0}, {2, -1})},
    .q = {COEFFICIENTS(9), FACTORS({6, -1}, {6, -1}, {6, -5}, {6, -5})},
    .checksum = 0x1704323d3a5dc6d8,
};

static void divide_by_2(struct evaluation *e) {
    e->number[0] = tail_times(e->checker, e->tail, 1, 2);
}

const struct constant constant_catalan = {
    .name = "catalan",
    .formula = "pilehrood",
    .source = "The series of Kh. and T. Hessami Pilehrood (2010)",
    .integer_part = 0,
    .step = {{"series", .series = &pilehrood},
             {"catalan", .compute = divide_by_2, .numbers = {"catalan"}}},
};

// clang-format off
static const struct series zuniga = {
    .a = {COEFFICIENTS(17325, -536620, 6004944, -30494304, 76613904, -92809152, 43203456)},
    .p = {COEFFICIENTS(128),
          FACTORS({1, 0}, {1, 0}, {1, 0}, {2, -1}, {3, -1}, {3, -2}, {6, -1}, {6, -5})},
    .q = {COEFFICIENTS(5),
          FACTORS({10, -1}, {10, -3}, {10, -7}, {10, -9}, {12, -1}, {12, -5}, {12, -7}, {12, -11})},
    .alternating = true,
    .checksum = 0x1b4a968a3dbbac7a,
};
// clang-format on

static void divide_by_6(struct evaluation *e) {
    e->number[0] = tail_times(e->checker, e->tail, 1, 6);
}

const struct constant constant_catalan_second = {
    .name = "catalan",
    .formula = "zuniga",
    .source = "The series of J. Zuniga (2023)",
    .is_second = true,
    .integer_part = 0,
    .step = {{"series", .series = &zuniga},
             {"catalan", .compute = divide_by_6, .numbers = {"catalan"}}},
};
