/* Pi by the series of David and Gregory Chudnovsky (1988), which gains 14.18 digits a term:
 *
 *     426880 sqrt(10005)          (-1)^k (6k)! (13591409 + 545140134 k)
 *     ------------------  =  sum  -------------------------------------  =  13591409 - tail(1)
 *             pi            k>=0       (3k)! (k!)^3 640320^(3k)
 *
 * So pi = quotient * root, where
 *
 *     quotient = 426880 * 20010 / (13591409 - tail(1)),   root = 1 / sqrt(40020).
 *
 * Both factors are as irregular as pi itself. An error of any kind before their product is
 * multiplied by the other factor, so it changes every later bit, and the BBP check at the far end
 * sees it. That is why the product comes last. X is within 7 units.
 *
 * The second formula is Srinivasa Ramanujan's (1914), with 7.98 digits a term. Its root is that of
 * 8192, and its X is within 13 units:
 *
 *        9801            (4k)! (1103 + 26390 k)
 *     ----------  =  sum ----------------------  =  1103 + tail(1)
 *     pi sqrt(8)    k>=0    (k!)^4 396^(4k)
 */
#include "bbp/bbp.h"
#include "constants/constants.h"

enum { A = 13591409, B = 545140134 };

/* The ratio of neighbouring terms is 24 (6k - 5)(2k - 1)(6k - 1) / (640320 k)^3, and
 * 640320^3 / 24 = 2^15 * 333833583375. */
static const struct series chudnovsky = {
    .a = {COEFFICIENTS(A, B), FACTORS({6, -5}, {2, -1}, {6, -1})},
    .p = {COEFFICIENTS(1), FACTORS({6, -5}, {2, -1}, {6, -1})},
    .q = {COEFFICIENTS(333833583375), FACTORS({1, 0}, {1, 0}, {1, 0})},
    .twos = 15,
    .alternating = true,
    .checksum = 0x1d97442c9da4b385,
};

enum { QUOTIENT, ROOT };

static void divide(struct evaluation *e) {
    struct affine numerator = {.constant = INT64_C(426880) * 20010};
    struct affine denominator = {.constant = A, .times_sum = -1};
    e->number[QUOTIENT] = tail_quotient(e->checker, e->tail, numerator, denominator);
}

static void take_root(struct evaluation *e) {
    e->number[ROOT] = checked_inverse_root(e->checker, 40020, 2, e->limbs);
}

/* The root has n + 1 limbs after the point. */
static void multiply(struct evaluation *e) {
    e->number[0] = checked_product(e->checker, e->number[QUOTIENT], e->number[ROOT], e->limbs + 1);
}

const struct constant constant_pi = {
    .name = "pi",
    .formula = "chudnovsky",
    .source = "The series of D. and G. Chudnovsky (1988)",
    .integer_part = 3,
    .bbp = &bbp_check_of_pi,
    .step = {{"series", .series = &chudnovsky},
             {"quotient", .compute = divide, .numbers = {"quotient"}},
             {"root", .compute = take_root, .numbers = {"quotient", "root"}},
             {"pi", .compute = multiply, .numbers = {"pi"}}},
};

/* The ratio of neighbouring terms is 8 (4k - 3)(2k - 1)(4k - 1) / (396^4 k^3), and
 * 396^4 / 8 = 2^5 * 96059601. */
static const struct series ramanujan = {
    .a = {COEFFICIENTS(1103, 26390), FACTORS({4, -3}, {2, -1}, {4, -1})},
    .p = {COEFFICIENTS(1), FACTORS({4, -3}, {2, -1}, {4, -1})},
    .q = {COEFFICIENTS(96059601), FACTORS({1, 0}, {1, 0}, {1, 0})},
    .twos = 5,
    .checksum = 0x472493291465b43,
};

static void divide_second(struct evaluation *e) {
    struct affine numerator = {.constant = INT64_C(9801) * 32};
    struct affine denominator = {.constant = 1103, .times_sum = 1};
    e->number[QUOTIENT] = tail_quotient(e->checker, e->tail, numerator, denominator);
}

static void take_second_root(struct evaluation *e) {
    e->number[ROOT] = checked_inverse_root(e->checker, 8192, 2, e->limbs);
}

const struct constant constant_pi_second = {
    .name = "pi",
    .formula = "ramanujan",
    .source = "The series of S. Ramanujan (1914)",
    .is_second = true,
    .integer_part = 3,
    .bbp = &bbp_check_of_pi,
    .step = {{"series", .series = &ramanujan},
             {"quotient", .compute = divide_second, .numbers = {"quotient"}},
             {"root", .compute = take_second_root, .numbers = {"quotient", "root"}},
             {"pi", .compute = multiply, .numbers = {"pi"}}},
};
