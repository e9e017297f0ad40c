/* Square roots and the golden ratio, by Newton's iteration for r = 1 / sqrt(4 K):
 *
 *     sqrt(K) = 2 K r,   and with K = 5,   phi = 1/2 + 5 r.
 *
 * r has one limb more than X, and its error of 2^35 units there grows at most 2^31 times. So X is
 * within 5 units. The root is checked by squaring it. That of a square is an integer, and exact. */
#include <math.h>

#include "constants/constants.h"

/* times * r + halves / 2 */
static void scale_inverse_root(struct evaluation *e, uint64_t k, uint64_t times, uint64_t halves) {
    struct checked r = checked_inverse_root(e->checker, 4 * k, 2, e->limbs);
    struct checked sum = checked_sum(e->checker, e->limbs + 2, (struct multiple){r, times, 0},
                                     (struct multiple){.word = halves << 63, .shift = e->limbs});
    e->number[0] = checked_shift(e->checker, e->limbs + 1, sum, -1);
}

static void take_root(struct evaluation *e) {
    scale_inverse_root(e, e->k, 2 * e->k, 0);
}

static void take_golden_ratio(struct evaluation *e) {
    scale_inverse_root(e, 5, 5, 1);
}

/* A double's root of an integer this small is right once it is rounded down. */
static uint64_t integer_root(uint64_t k) {
    return (uint64_t)sqrt((double)k);
}

/* The product gives --inject-fault divide its place. */
static void take_exact_root(struct evaluation *e) {
    struct checked root = checked_word(e->checker, integer_root(e->k));
    root = checked_product(e->checker, root, checked_word(e->checker, 1), 0);
    e->number[0] = checked_shift(e->checker, e->limbs + 1, root, (int64_t)e->limbs);
}

struct constant constant_sqrt(uint64_t k, bool second) {
    (void)second;
    uint64_t root = integer_root(k);
    bool is_square = root * root == k;
    return (struct constant){
        .formula = "newton",
        .source = "Newton's iteration",
        .k = k,
        .integer_part = root,
        .is_exact = is_square,
        .step = {{"sqrt", .compute = is_square ? take_exact_root : take_root, .numbers = {"sqrt"}}},
    };
}

const struct constant constant_phi = {
    .name = "phi",
    .formula = "newton",
    .source = "Newton's iteration",
    .integer_part = 1,
    .step = {{"phi", .compute = take_golden_ratio, .numbers = {"phi"}}},
};
