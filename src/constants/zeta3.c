/* Apery's constant, zeta(3) = 1 + 1/2^3 + 1/3^3 + ..., by the series of Jorge Zuniga (2023), which
 * gains 11.86 digits a term:
 *
 *                    1        (-1)^(k-1) a(k)     k   p(j)        1
 *     zeta(3)  =   ----  sum  --------------- * prod  ----   =   ---- tail(1)
 *                   48  k>=1       p(k)          j=1  q(j)        48
 *
 * The polynomials are those in the manual of FLINT. The 2 of q's constant 270 is in `twos`.
 *
 * The second formula is Sebastian Wedeniwski's (1998), with 5.04 digits a term. There
 * zeta(3) = tail(1) / 8. X is one quotient, and so within 2^10 + 2 units. */
#include "constants/constants.h"

// clang-format off
static const struct series zuniga = {
    .a = {COEFFICIENTS(
        -3143448000,
        156286859400,
        -3292502315430,
        38721705264979,
        -282805786014979,
        1352700034136826,
        -4348596587040104,
        9451223531851808,
        -13684352515879536,
        12632254526031264,
        -6719460725627136,
        1565994397644288)},
    .p = {COEFFICIENTS(1),
          FACTORS({1, 0}, {1, 0}, {1, 0}, {1, 0}, {1, 0}, {2, -1}, {2, -1}, {2, -1},
                  {3, -1}, {3, -2}, {4, -1}, {4, -3}, {6, -1}, {6, -5})},
    .q = {COEFFICIENTS(135),
          FACTORS({9, -1}, {9, -2}, {9, -4}, {9, -5}, {9, -7}, {9, -8},
                  {10, -1}, {10, -3}, {10, -7}, {10, -9},
                  {12, -1}, {12, -5}, {12, -7}, {12, -11})},
    .twos = 1,
    .alternating = true,
    .checksum = 0xca9dd2e5076cbec,
};
// clang-format on

static void divide_by_48(struct evaluation *e) {
    e->number[0] = tail_times(e->checker, e->tail, 1, 48);
}

const struct constant constant_zeta3 = {
    .name = "zeta3",
    .formula = "zuniga",
    .source = "The series of J. Zuniga (2023)",
    .integer_part = 1,
    .step = {{"series", .series = &zuniga},
             {"zeta3", .compute = divide_by_48, .numbers = {"zeta3"}}},
};

// clang-format off
static const struct series wedeniwski = {
    .a = {COEFFICIENTS(-432, 7128, -46039, 144666, -219252, 126392)},
    .p = {COEFFICIENTS(1),
          FACTORS({1, 0}, {1, 0}, {1, 0}, {1, 0}, {1, 0}, {2, -1}, {2, -1}, {2, -1})},
    .q = {COEFFICIENTS(3),
          FACTORS({3, -1}, {3, -2}, {4, -1}, {4, -1}, {4, -1}, {4, -3}, {4, -3}, {4, -3})},
    .twos = 3,
    .alternating = true,
    .checksum = 0xa55d1e1694d7b4e,
};
// clang-format on

static void divide_by_8(struct evaluation *e) {
    e->number[0] = tail_times(e->checker, e->tail, 1, 8);
}

const struct constant constant_zeta3_second = {
    .name = "zeta3",
    .formula = "wedeniwski",
    .source = "The series of S. Wedeniwski (1998)",
    .is_second = true,
    .integer_part = 1,
    .step = {{"series", .series = &wedeniwski},
             {"zeta3", .compute = divide_by_8, .numbers = {"zeta3"}}},
};
