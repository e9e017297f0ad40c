/* Quotients and roots with their remainders.
 *
 * Newton's iteration gives either with one limb after the point. Adding more than its error there
 * and rounding down gives the true result or one more. The remainder of that is computed exactly,
 * in two's complement, and its sign says which. The correction is then made as a multiple of 0 or
 * 1, so that no size depends on a value. */
#include "arith/integer.h"

#include <math.h>

#include "arith/newton.h"

/* floor((estimate + margin) / B) in `limbs` limbs. Releases the estimate. */
static struct number *round_up(struct engine *engine, struct number *estimate, uint64_t margin,
                               uint64_t limbs) {
    struct number *raised =
        number_sum(engine, limbs + 1, addend_times(estimate, 1), addend_word(margin, 0));
    number_release(engine, estimate);
    struct number *rounded = number_from(engine, limbs, addend_shifted(raised, -1));
    number_release(engine, raised);
    return rounded;
}

/* a - x y in `limbs` limbs of two's complement. */
static struct number *less_product(struct engine *engine, uint64_t limbs, struct number *a,
                                   struct slice x, struct slice y) {
    struct number *product = number_product(engine, PRODUCT_EXACT, x.count < y.count ? y : x,
                                            x.count < y.count ? x : y, 0, x.count + y.count);
    struct number *rest =
        number_difference(engine, limbs, addend_times(a, 1), addend_times(product, 1));
    number_release(engine, product);
    return rest;
}

static uint64_t sign_of(struct engine *engine, struct number *number) {
    return number_limb(engine, number, number->limbs - 1) >> 63;
}

/* Releases the number. */
static void deliver(struct engine *engine, uint64_t *limbs, struct number *number) {
    number_deliver(engine, limbs, number);
    number_release(engine, number);
}

/* Divides N < D B^h, which has n + h limbs and is released. Delivers the h limbs of the quotient,
 * and returns the remainder. r is the reciprocal of D to h + 1 limbs or more.
 *
 * In units of 1 / B, the limbs cut off N and the error of r each move the estimate by less than 1,
 * and the product by less than PRODUCT_SLACK + 1. */
static struct number *divide_block(struct engine *engine, uint64_t *quotient,
                                   struct number *dividend, struct number *d, struct number *r) {
    uint64_t n = d->limbs, h = dividend->limbs - n;
    struct number *estimate = number_product(engine, PRODUCT_WRAPPED, slice_top(dividend, h + 2),
                                             slice_top(r, h + 4), h + 3, h + 2);
    struct number *q = round_up(engine, estimate, UINT64_C(2) * PRODUCT_SLACK, h + 1);
    struct number *rest = less_product(engine, n + 1, dividend, slice_all(d),
                                       (struct slice){q, 0, word_min(h, n) + 1});
    number_release(engine, dividend);

    uint64_t over = sign_of(engine, rest);
    deliver(engine, quotient,
            number_difference(engine, h, addend_times(q, 1), addend_word(over, 0)));
    number_release(engine, q);
    struct number *remainder = number_sum(engine, n, addend_times(rest, 1), addend_times(d, over));
    number_release(engine, rest);
    return remainder;
}

/* The reciprocal costs twice a product of a block by a block, and each block a product by the
 * divisor. Their sum is least near this many blocks. */
static uint64_t block_limbs(uint64_t quotient_limbs, uint64_t n) {
    uint64_t blocks = (uint64_t)lround(sqrt(3.0 * (double)quotient_limbs / (double)n));
    return ceil_div(quotient_limbs, word_max(blocks, 1));
}

/* Long division whose digits are blocks of limbs, with one reciprocal for them all (Barrett). */
void integer_divide(struct engine *engine, uint64_t *quotient, uint64_t *remainder,
                    const uint64_t *a, uint64_t m, const uint64_t *d, uint64_t n) {
    uint64_t left = m - n + 1, most = block_limbs(left, n);
    struct number *divisor = number_input(engine, d, n);
    struct number *top =
        number_from(engine, most + 4, addend_shifted(divisor, (int64_t)(most + 4 - n)));
    struct number *r = newton_reciprocal(engine, top, most + 1);
    number_release(engine, top);

    struct number *rest = number_input(engine, a + left, n - 1);
    while (left > 0 && engine->status == MILU_OK) {
        uint64_t h = word_min(most, left);
        left -= h;
        struct number *next = number_input(engine, a + left, h);
        struct number *dividend =
            number_sum(engine, n + h, addend_shifted(rest, (int64_t)h), addend_times(next, 1));
        number_release(engine, next);
        number_release(engine, rest);
        rest = divide_block(engine, quotient + left, dividend, divisor, r);
    }
    number_release(engine, r);
    number_release(engine, divisor);
    deliver(engine, remainder, rest);
}

/* If s is one too high, the remainder of s - 1 is larger by 2 s - 1. */
void integer_root(struct engine *engine, uint64_t *root, uint64_t *remainder, const uint64_t *a,
                  uint64_t m) {
    uint64_t n = ceil_div(m, 2);
    struct number *radicand = number_input(engine, a, m);
    struct number *s =
        round_up(engine, newton_root(engine, radicand, 2 * n, n + 1), NEWTON_ROOT_ERROR, n + 1);
    struct number *rest = less_product(engine, n + 1, radicand, slice_all(s), slice_all(s));
    number_release(engine, radicand);

    uint64_t over = sign_of(engine, rest);
    deliver(engine, root, number_difference(engine, n, addend_times(s, 1), addend_word(over, 0)));
    struct number *step =
        number_difference(engine, n + 1, addend_times(s, 2 * over), addend_word(over, 0));
    number_release(engine, s);
    deliver(engine, remainder,
            number_sum(engine, n + 1, addend_times(rest, 1), addend_times(step, 1)));
    number_release(engine, step);
    number_release(engine, rest);
}
