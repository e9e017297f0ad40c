/* The square root of 2 by Newton's iteration for an inverse root:
 *
 *     sqrt(2) = 128 / sqrt(8192)
 *
 * The radicand is the multiple of 2 by a square that lies in the iteration's range. The root is
 * checked by squaring it. */
#include "constants/constants.h"

static void take_root(struct evaluation *e) {
    e->number[0] = checked_inverse_root(e->checker, 8192, e->limbs);
}

/* The root has n + 1 limbs after the point, so one is dropped. */
static void scale(struct evaluation *e) {
    e->number[0] = checked_product(e->checker, e->number[0], checked_word(e->checker, 128), 1);
}

const struct constant constant_sqrt2 = {
    .name = "sqrt2",
    .formula = "newton",
    .integer_part = 1,
    .cost = 0.25,
    .step = {{"root", .compute = take_root, .numbers = {"root"}},
             {"sqrt2", .compute = scale, .numbers = {"sqrt2"}}},
};
