/* Euler's constant by the method of Richard Brent and Edwin McMillan (1980). With H(k) the harmonic
 * numbers and x = n^2,
 *
 *                x^k               x^k                     A
 *     B = sum  ------ ,   A = sum ------ H(k) ,   gamma = --- - log n - K0(2n) / I0(2n),
 *         k>=0  k!^2          k>=0 k!^2                    B
 *
 * where the quotient of Bessel functions is positive and below pi exp(-4n). x is a power of two, so
 * that log n is a multiple of log 2, and the series keeps no P.
 *
 * Write one k! as (1 + z)(2 + z)...(k + z). Then -A is the derivative of B by z at 0, which the
 * series carries along. With B = 1 + x tail(1) = W / V,
 *
 *     A / B = dV / V - dW / W.
 *
 * X is the sum of three quotients. With the Bessel functions' one unit it is within 2^12 units. */
#include <math.h>

#include "constants/constants.h"
#include "constants/log2.h"

/* log2 x. 4 * 11.1 / log 2 is more than 64, so pi exp(-4n) is less than a unit. */
static unsigned twos_for(uint64_t limbs) {
    uint64_t n = limbs * 111 / 10 + 2;
    unsigned twos = 0;
    while ((uint128)1 << twos < (uint128)n * n)
        twos++;
    return twos;
}

static struct series bessel_series(uint64_t k, uint64_t limbs) {
    (void)k;
    return (struct series){
        .a = {COEFFICIENTS(1)},
        .p = {COEFFICIENTS(1)},
        .q = {COEFFICIENTS(1), FACTORS({1, 0}, {1, 0})},
        .dq = {COEFFICIENTS(1), FACTORS({1, 0})},
        .p_twos = twos_for(limbs),
    };
}

/* dy / y, where log2 y is at most `bits`, and under 50 less. */
static struct checked log_derivative(struct evaluation *e, struct checked y, struct checked dy,
                                     double bits) {
    int64_t shift = (int64_t)e->limbs + 3 - (int64_t)limbs_for(bits + DERIVATIVE_BITS);
    y = checked_shift(e->checker, e->limbs + 3, y, shift);
    dy = checked_shift(e->checker, e->limbs + 3, dy, shift);
    return checked_divide(e->checker, (struct multiple){dy, 1, 0}, y, e->limbs);
}

/* v + x u. Keeps v. */
static struct checked add_times_x(struct evaluation *e, struct checked v, struct checked u) {
    unsigned twos = twos_for(e->limbs);
    number_hold(v.value);
    return checked_sum(e->checker, u.value->limbs + twos / 64 + 1, (struct multiple){v, 1, 0},
                       (struct multiple){u, UINT64_C(1) << twos % 64, twos / 64});
}

/* B is at most its largest term times the count of terms, and at least that term times sqrt(n). */
static void take_ratio(struct evaluation *e) {
    const struct checked *sums = e->tail.of;
    struct tail_size size = e->tail.size;
    double b_bits = tail_rise(size) + log2((double)size.terms.last) + 1;
    struct checked w = add_times_x(e, sums[TAIL_V], sums[TAIL_U]);
    struct checked dw = add_times_x(e, sums[TAIL_DV], sums[TAIL_DU]);
    struct multiple of_w = {log_derivative(e, w, dw, size.v_bits + b_bits), 1, 0};
    struct multiple of_v = {log_derivative(e, sums[TAIL_V], sums[TAIL_DV], size.v_bits), 1, 0};
    e->number[0] = checked_difference(e->checker, e->limbs + 1, of_v, of_w);
}

static void subtract_log(struct evaluation *e) {
    struct multiple log_n = {tail_times(e->checker, e->tail, twos_for(e->limbs), 4), 1, 0};
    e->number[0] =
        checked_difference(e->checker, e->limbs + 1, (struct multiple){e->number[0], 1, 0}, log_n);
}

const struct constant constant_gamma = {
    .name = "gamma",
    .formula = "brent-mcmillan",
    .source = "The Bessel functions of R. Brent and E. McMillan (1980)",
    .integer_part = 0,
    .step = {{"series", .make_series = bessel_series},
             {"ratio", .compute = take_ratio, .numbers = {"ratio"}},
             {"log2", .series = &log2_series, .numbers = {"ratio"}},
             {"gamma", .compute = subtract_log, .numbers = {"gamma"}}},
};
