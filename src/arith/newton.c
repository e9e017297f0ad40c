/* The reciprocal and the inverse root keep an estimate r with k + 1 limbs after the point, whose
 * error e is small and positive:
 *
 *     reciprocal     e = d r - 1      r' = r - r e
 *     inverse root   e = c r^m - 1    r' = r - r e / m
 *
 * The invariant is 2^31 / B^(k + 1) < e < 1 / B^k. So e is just a middle window of a product, whose
 * known top may wrap, and no number needs a sign. A step from h to k < 2h limbs leaves e^2 and all
 * truncation below 2^28 / B^(k + 1), and taking a bias of 2^32 / B^(k + 1) off e restores the
 * invariant. */
#include "arith/newton.h"

#include "base/gmp_guarded.h"

enum { SEED_LIMBS_MIN = 3, SEED_LIMBS_MAX = 32 };
#define BIAS (UINT64_C(1) << 32)

static bool needs_step(const struct engine *engine, uint64_t k) {
    return k > word_min(word_max(engine->setup.tuning.seed_limbs, SEED_LIMBS_MIN), SEED_LIMBS_MAX);
}

/* r' with k + 1 limbs after the point. The error is window * word, in units of B^-(k + 2). */
static struct number *correct(struct engine *engine, struct number *r, uint64_t h, uint64_t k,
                              struct number *window, uint64_t word) {
    struct number *e =
        number_difference(engine, window->limbs, addend_times(window, word), addend_word(BIAS, 1));
    number_release(engine, window);
    uint64_t limbs = r->limbs + k - h;
    struct number *excess =
        number_product(engine, PRODUCT_WRAPPED, slice_all(r), slice_all(e), h + 2, limbs - h);
    number_release(engine, e);
    struct number *better = number_difference(engine, limbs, addend_shifted(r, (int64_t)(k - h)),
                                              addend_times(excess, 1));
    number_release(engine, excess);
    number_release(engine, r);
    return better;
}

static struct number *seed_reciprocal(struct engine *engine, struct number *d, uint64_t k) {
    uint64_t divisor[SEED_LIMBS_MAX + 3];
    uint64_t dividend[2 * SEED_LIMBS_MAX + 5] = {0};
    uint64_t quotient[SEED_LIMBS_MAX + 4] = {0};
    number_load(engine, divisor, slice_top(d, k + 3));
    dividend[2 * k + 4] = 1;
    dividend[k + 3] = BIAS;
    /* Both top limbs are zero only on a dry engine, or after a fault that the checks will find. */
    uint64_t limbs = divisor[k + 2] ? k + 3 : k + 2;
    if (divisor[limbs - 1])
        mpn_tdiv_qr(quotient, dividend, 0, dividend, gmp_length(2 * k + 5), divisor,
                    gmp_length(limbs));
    struct number *r = number_create(engine, k + 3);
    number_store(engine, slice_all(r), quotient);
    return r;
}

static struct number *refine_reciprocal(struct engine *engine, struct number *d, struct number *r,
                                        uint64_t k) {
    uint64_t h = r->limbs - 3;
    struct number *window = number_product(engine, PRODUCT_WRAPPED, slice_top(d, k + 3),
                                           slice_all(r), h + 2, k + 2 - h);
    return correct(engine, r, h, k, window, 1);
}

struct number *newton_reciprocal(struct engine *engine, struct number *d, uint64_t k) {
    if (!needs_step(engine, k))
        return seed_reciprocal(engine, d, k);
    return refine_reciprocal(engine, d, newton_reciprocal(engine, d, k / 2 + 1), k);
}

/* The last step folds the dividend in, after Karp and Markstein: y = w r to half the precision,
 * then y' = y + r (w - y d). At first y errs by under 2^11 units, so taking 2^11 off it makes the
 * remainder positive. */
struct number *newton_divide(struct engine *engine, struct number *w, struct number *d,
                             uint64_t n) {
    engine_require(engine, n >= 4 && w->limbs == n + 3 && d->limbs == n + 3,
                   "both sides of a division to have three limbs more than its precision");
    uint64_t h = n / 2 + 2;
    struct number *r = newton_reciprocal(engine, d, h);
    struct number *rough =
        number_product(engine, PRODUCT_WRAPPED, slice_top(w, h + 2), slice_all(r), h + 3, h + 1);
    struct number *y =
        number_difference(engine, h + 1, addend_times(rough, 1), addend_word(1 << 11, 0));
    number_release(engine, rough);

    struct number *back =
        number_product(engine, PRODUCT_WRAPPED, slice_all(d), slice_all(y), h + 1, n + 3 - h);
    number_release(engine, d);
    struct number *remainder =
        number_difference(engine, back->limbs, addend_shifted(w, -1), addend_times(back, 1));
    number_release(engine, back);
    number_release(engine, w);

    struct number *rest = number_product(engine, PRODUCT_WRAPPED, slice_all(r),
                                         slice_all(remainder), h + 3, n + 1 - h);
    number_release(engine, remainder);
    number_release(engine, r);
    struct number *quotient =
        number_sum(engine, n + 1, addend_shifted(y, (int64_t)(n - h)), addend_times(rest, 1));
    number_release(engine, rest);
    number_release(engine, y);
    return quotient;
}

static struct number *seed_inverse_root(struct engine *engine, uint64_t c, unsigned degree,
                                        uint64_t k) {
    uint64_t power[NEWTON_DEGREE_MAX * (SEED_LIMBS_MAX + 1) + 1] = {0};
    uint64_t root[NEWTON_DEGREE_MAX * (SEED_LIMBS_MAX + 1) / 2];
    uint64_t limbs = degree * (k + 1);
    power[limbs] = 1;
    mpn_divrem_1(power, 0, power, gmp_length(limbs + 1), c);
    for (; limbs > k + 1; limbs /= 2) {
        mpn_sqrtrem(root, NULL, power, gmp_length(limbs));
        mpn_copyi(power, root, gmp_length(limbs / 2));
    }
    mpn_add_1(power, power, gmp_length(limbs), BIAS);
    struct number *r = number_create(engine, k + 1);
    number_store(engine, slice_all(r), power);
    return r;
}

/* The square of a fraction, in units of B^-point, modulo B^limbs. Releases the fraction. */
static struct number *square_window(struct engine *engine, struct number *x, uint64_t point,
                                    uint64_t limbs) {
    struct number *square = number_product(engine, PRODUCT_WRAPPED, slice_all(x), slice_all(x),
                                           2 * x->limbs - point, limbs);
    number_release(engine, x);
    return square;
}

/* e / m = (c / m) r^m - 1 / m, and the last term falls outside the window. */
struct number *newton_inverse_root(struct engine *engine, uint64_t c, unsigned degree, uint64_t k) {
    if (!engine_require(engine,
                        (degree == 2 || degree == 4 || degree == NEWTON_DEGREE_MAX) && c &&
                            c % degree == 0 && c < UINT64_C(1) << 36 && k >= 2,
                        "a radicand below 2^36 that is a multiple of the degree, 2, 4 or 8"))
        return number_create(engine, k + 1);
    if (!needs_step(engine, k))
        return seed_inverse_root(engine, c, degree, k);
    uint64_t h = k / 2 + 1;
    struct number *r = newton_inverse_root(engine, c, degree, h);
    struct number *power = number_hold(r);
    for (unsigned exponent = 2; exponent < degree; exponent *= 2)
        power = square_window(engine, power, k + 2, k + 2);
    return correct(engine, r, h, k, square_window(engine, power, k + 2, k + 2 - h), c / degree);
}

/* The root of a long number is a coupled iteration. It keeps s, which has k limbs and is too low by
 * 2^9 to 2^11 units, and beside it r, the reciprocal of s to k - 3 limbs:
 *
 *     s' = s + r (a - s^2) / 2
 *
 * Later steps move s by too little to break the invariant of r, so r needs only one step for each
 * of s. docs/internals/error-budget.md has the bounds. */
struct root {
    struct number *s, *r;
};

enum { ROOT_BIAS = NEWTON_ROOT_ERROR / 2 };

static struct number *seed_root(struct engine *engine, struct number *a, uint64_t point,
                                uint64_t k) {
    uint64_t square[2 * (SEED_LIMBS_MAX + 3)];
    uint64_t root[SEED_LIMBS_MAX + 3] = {0};
    struct number *top = number_from(engine, 2 * k, addend_shifted(a, (int64_t)(2 * k - point)));
    number_load(engine, square, slice_all(top));
    number_release(engine, top);
    uint64_t limbs = square[2 * k - 1] ? 2 * k : 2 * k - 1;
    if (square[limbs - 1]) /* as for the reciprocal */
        mpn_sqrtrem(root, NULL, square, gmp_length(limbs));
    mpn_sub_1(root, root, gmp_length(k), ROOT_BIAS);
    struct number *s = number_create(engine, k);
    number_store(engine, slice_all(s), root);
    return s;
}

/* s' with k <= 2h - 4 limbs, where s has h. Releases s. Half of the residual a - s^2 is taken in
 * units of B^-(k + 3), as 2^63 times the residual in units of B^-(k + 2). */
static struct number *refine_root(struct engine *engine, struct number *a, uint64_t point,
                                  struct root root, uint64_t k) {
    uint64_t h = root.s->limbs;
    struct number *square = number_product(engine, PRODUCT_WRAPPED, slice_all(root.s),
                                           slice_all(root.s), 2 * h - k - 2, k + 4 - h);
    struct addend radicand = addend_shifted(a, (int64_t)(k + 2 - point));
    radicand.word = UINT64_C(1) << 63;
    struct number *half =
        number_difference(engine, square->limbs, radicand, addend_times(square, radicand.word));
    number_release(engine, square);
    struct number *rest = number_product(engine, PRODUCT_WRAPPED, slice_all(half),
                                         slice_all(root.r), h + 1, k + 1 - h);
    number_release(engine, half);
    struct number *biased =
        number_difference(engine, rest->limbs, addend_times(rest, 1), addend_word(ROOT_BIAS, 0));
    number_release(engine, rest);
    struct number *better =
        number_sum(engine, k, addend_shifted(root.s, (int64_t)(k - h)), addend_times(biased, 1));
    number_release(engine, biased);
    number_release(engine, root.s);
    return better;
}

/* Without `with_reciprocal`, r is NULL. */
static struct root coupled_root(struct engine *engine, struct number *a, uint64_t point, uint64_t k,
                                bool with_reciprocal) {
    if (!needs_step(engine, sub_saturating(k, 3))) {
        struct number *s = seed_root(engine, a, point, k);
        return (struct root){s, with_reciprocal ? seed_reciprocal(engine, s, k - 3) : NULL};
    }
    struct root rough = coupled_root(engine, a, point, (k + 5) / 2, true);
    struct number *s = refine_root(engine, a, point, rough, k);
    if (with_reciprocal)
        return (struct root){s, refine_reciprocal(engine, s, rough.r, k - 3)};
    number_release(engine, rough.r);
    return (struct root){s, NULL};
}

struct number *newton_root(struct engine *engine, struct number *a, uint64_t point, uint64_t k) {
    return coupled_root(engine, a, point, k, false).s;
}
