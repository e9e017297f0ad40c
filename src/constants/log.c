/* The natural logarithm of K, from log 2 and one series with a small argument. For any m and t,
 *
 *     m log K  =  t log 2  +  2 atanh(u / v),   where   u / v = (K^m - 2^t) / (K^m + 2^t).
 *
 * The nearest power of two makes |u / v| < 0.18. For a small K a higher m may come much nearer, as
 * 10^3 does to 2^10. X is the sum of two quotients, and so within 2^11 + 4 units. */
#include <math.h>

#include "constants/constants.h"
#include "constants/log2.h"

struct reduction {
    int64_t m, t;
    int64_t u, v; /* in lowest terms; v^2 fits a word */
};

static int64_t bit_length(int64_t x) {
    return 64 - __builtin_clzll((uint64_t)x);
}

/* Bits that the sums grow by for each 256 that the series gains, with term numbers of 26 bits. It
 * is in integers so that every machine chooses alike, and can resume another's checkpoint. */
static int64_t cost_of(struct reduction r) {
    return 256 * (bit_length(r.v * r.v) + 26) / bit_length(r.v * r.v / (r.u * r.u));
}

/* u is 0 for a power of two. */
static struct reduction reduce(uint64_t k) {
    int64_t twos = __builtin_ctzll(k), odd = (int64_t)(k >> twos);
    struct reduction best = {.m = 1, .t = twos};
    for (int64_t m = 1, power = odd; odd > 1 && power <= CONSTANT_K_MAX; m++, power *= odd) {
        int64_t t = bit_length(power * power) / 2, near = INT64_C(1) << t;
        struct reduction r = {m, t + m * twos, power - near, power + near};
        if (m == 1 || cost_of(r) < cost_of(best))
            best = r;
    }
    return best;
}

static void scale_log2(struct evaluation *e) {
    struct reduction r = reduce(e->k);
    e->number[0] = tail_times(e->checker, e->tail, r.t, 2 * r.m);
}

/* atanh |u / v| = the sum of |u / v|^(2k - 1) / (2k - 1) = tail(1) */
static struct series atanh_series(uint64_t k, uint64_t limbs) {
    (void)limbs;
    struct reduction r = reduce(k);
    return (struct series){
        .a = {COEFFICIENTS((r.u < 0 ? -r.u : r.u) * r.v)},
        .p = {COEFFICIENTS(r.u * r.u), FACTORS({2, -1})},
        .q = {COEFFICIENTS(r.v * r.v), FACTORS({2, -1})},
    };
}

static void add_atanh(struct evaluation *e) {
    struct reduction r = reduce(e->k);
    struct multiple twos = {e->number[0], 1, 0};
    struct multiple rest = {tail_times(e->checker, e->tail, 2, r.m), 1, 0};
    e->number[0] =
        (r.u < 0 ? checked_difference : checked_sum)(e->checker, e->limbs + 1, twos, rest);
}

struct constant constant_log(uint64_t k, bool second) {
    struct constant constant = {
        .formula = "zuniga",
        .source = "The series of J. Zuniga (2024) for log 2, and one of atanh for any other K",
        .k = k,
        .integer_part = (uint64_t)log((double)k),
        .step = {{"series", .series = &log2_series},
                 {"twos", .compute = scale_log2, .numbers = {"twos"}}},
    };
    if (reduce(k).u) {
        constant.formula = "zuniga-atanh";
        constant.step[2] =
            (struct constant_step){"atanh", .make_series = atanh_series, .numbers = {"twos"}};
        constant.step[3] = (struct constant_step){"log", .compute = add_atanh, .numbers = {"log"}};
    } else if (second) {
        constant.formula = "zuniga-quartic";
        constant.source = "Another series of J. Zuniga (2024), for log 2 and its multiples";
        constant.is_second = true;
        constant.step[0].series = &log2_second_series;
    }
    return constant;
}
