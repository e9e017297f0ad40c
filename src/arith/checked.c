#include "arith/checked.h"

#include <math.h>
#include <stddef.h>

#include "arith/newton.h"
#include "base/gmp_guarded.h"
#include "base/hash61.h"

/* Limbs that hold the remainder of a division or a root, with its sign. */
enum { REMAINDER_LIMBS = 4 };

static void release_all(struct engine *engine, const struct checked *numbers, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        number_release(engine, numbers[i].value);
}

/* Whether the results are wrong and are to be made again. Releases them if so, and otherwise the
 * inputs. */
static bool rejects(struct checker *checker, const struct checked *results, unsigned result_count,
                    const struct checked *inputs, unsigned input_count) {
    bool passed = checker_confirms(checker, results, result_count);
    bool again = checker_repeats(checker, passed, inputs, input_count);
    release_all(checker->engine, again ? results : inputs, again ? result_count : input_count);
    return again;
}

struct checked checked_shift(struct checker *checker, uint64_t limbs, struct checked x,
                             int64_t shift) {
    struct engine *engine = checker->engine;
    struct addend kept = addend_shifted(x.value, shift);
    struct slice dropped = {x.value, 0, kept.value.first};
    struct checked result;
    do {
        uint64_t below = dropped.count ? slice_residue(engine, dropped) : 0;
        result.residue = hash61_shift_limbs(hash61_subtract(x.residue, below), shift);
        result.value = number_from(engine, limbs, kept);
    } while (rejects(checker, &result, 1, &x, 1));
    return result;
}

static struct addend addend_of(struct multiple m) {
    return m.x.value && m.word ? (struct addend){slice_all(m.x.value), m.word, m.shift}
                               : addend_word(m.word, m.shift);
}

static uint64_t residue_of(struct multiple m) {
    return hash61_shift_limbs(hash61_multiply(m.x.value ? m.x.residue : 1, hash61_reduce(m.word)),
                              (int64_t)m.shift);
}

static struct checked combine(struct checker *checker, uint64_t limbs, struct multiple a,
                              struct multiple b, bool subtract) {
    struct checked result = {
        .residue = (subtract ? hash61_subtract : hash61_add)(residue_of(a), residue_of(b))};
    do
        result.value = (subtract ? number_difference : number_sum)(checker->engine, limbs,
                                                                   addend_of(a), addend_of(b));
    while (rejects(checker, &result, 1, (struct checked[]){a.x, b.x}, 2));
    return result;
}

struct checked checked_sum(struct checker *checker, uint64_t limbs, struct multiple a,
                           struct multiple b) {
    return combine(checker, limbs, a, b, false);
}

struct checked checked_difference(struct checker *checker, uint64_t limbs, struct multiple a,
                                  struct multiple b) {
    return combine(checker, limbs, a, b, true);
}

/* The residue of a result's sum, from the lowest limb of its window up. */
static uint64_t predict(const struct product_shape *shape, unsigned result,
                        const struct checked *operands, uint64_t below) {
    const struct product_window *window = &shape->result[result];
    uint64_t sum = 0;
    for (const struct product_term *term = window->term; term < window->term + window->terms;
         term++) {
        uint64_t product = hash61_multiply(operands[term->a].residue, operands[term->b].residue);
        uint64_t shift = shape->operand[term->a].shift + shape->operand[term->b].shift;
        sum = hash61_add(sum, hash61_shift_limbs(product, (int64_t)shift));
    }
    return hash61_shift_limbs(hash61_subtract(sum, below), -(int64_t)window->first);
}

/* Makes the results and predicts their residues. A square may come with its operand twice. */
static void multiply(struct engine *engine, struct checked *results, const struct checked *operands,
                     unsigned count, const struct product_shape *shape) {
    struct slice slices[PRODUCT_OPERANDS_MAX];
    struct number *made[PRODUCT_RESULTS_MAX];
    uint64_t below = 0;
    for (unsigned i = 0; i < count; i++)
        slices[i] = slice_all(operands[i].value);
    number_multiply(engine, made, shape->mode == PRODUCT_CHECKED ? &below : NULL, slices, shape);
    results[0] = (struct checked){made[0], predict(shape, 0, operands, below)};
    for (unsigned i = 1; i < shape->results; i++)
        results[i] = (struct checked){made[i], predict(shape, i, operands, 0)};
}

void checked_multiply(struct checker *checker, struct checked *results,
                      const struct checked *operands, unsigned count,
                      const struct product_shape *shape) {
    do {
        multiply(checker->engine, results, operands, count, shape);
        checker_inject(checker, FAULT_DIVIDE, results[0].value);
    } while (rejects(checker, results, shape->results, operands, count));
}

struct checked checked_product(struct checker *checker, struct checked a, struct checked b,
                               uint64_t dropped) {
    struct product_shape shape =
        number_product_shape(PRODUCT_CHECKED, slice_all(a.value), slice_all(b.value), dropped,
                             a.value->limbs + b.value->limbs - dropped);
    struct checked product;
    checked_multiply(checker, &product, (struct checked[]){a, b}, 2, &shape);
    return product;
}

static double limbs_value(const uint64_t *limbs, unsigned count) {
    double value = 0;
    while (count-- > 0)
        value = ldexp(value, 64) + (double)limbs[count];
    return value;
}

/* A long number of which a check needs only the residue and the lowest limbs. */
struct target {
    uint64_t residue, low[REMAINDER_LIMBS];
};

/* |word floor(a b / B^dropped) - target|, or infinity if that is not small. The lowest limbs give
 * the difference modulo B^4. If that has the residue of the whole difference, it is the whole. */
static double distance(struct engine *engine, struct checked a, struct checked b, uint64_t dropped,
                       uint64_t word, const struct target *target) {
    struct product_shape shape = number_product_shape(PRODUCT_CHECKED, slice_all(a.value),
                                                      slice_all(b.value), dropped, REMAINDER_LIMBS);
    struct checked product;
    uint64_t low[REMAINDER_LIMBS];
    multiply(engine, &product, (struct checked[]){a, b}, 2, &shape);
    number_load(engine, low, slice_all(product.value));
    number_release(engine, product.value);

    uint64_t residue = hash61_subtract(hash61_multiply(product.residue, word), target->residue);
    mpn_mul_1(low, low, REMAINDER_LIMBS, word);
    mpn_sub_n(low, low, target->low, REMAINDER_LIMBS);
    if (low[REMAINDER_LIMBS - 1] >> 63) {
        mpn_neg(low, low, REMAINDER_LIMBS);
        residue = hash61_subtract(0, residue);
    }
    return hash61_limbs(low, REMAINDER_LIMBS) == residue ? limbs_value(low, REMAINDER_LIMBS)
                                                         : INFINITY;
}

/* No input predicts the residue of an approximation. It is measured, and then the identity holds
 * the limbs to it. */
static struct checked approximation(struct checker *checker, struct number *number) {
    checker_inject(checker, FAULT_DIVIDE, number);
    return (struct checked){number, number_residue(checker->engine, number)};
}

/* One unit of the quotient q moves q D / B^n away from W by D / B^n. */
static bool is_quotient(struct engine *engine, struct checked q, const struct target *w,
                        struct checked d, uint64_t n) {
    uint64_t top[3];
    number_load(engine, top, slice_top(d.value, 3));
    return distance(engine, q, d, n, 1, w) < CHECKED_QUOTIENT_ERROR * limbs_value(top, 3);
}

/* The multiple as a number of `limbs` limbs. Releases its x, unless that is the number already. */
static struct checked multiplied_out(struct checker *checker, uint64_t limbs, struct multiple m) {
    return m.word == 1 && !m.shift && m.x.value->limbs == limbs
               ? m.x
               : checked_sum(checker, limbs, m, (struct multiple){0});
}

struct checked checked_divide(struct checker *checker, struct multiple w, struct checked d,
                              uint64_t n) {
    struct engine *engine = checker->engine;
    if (!checker->checks_newton)
        return approximation(
            checker, newton_divide(engine, multiplied_out(checker, n + 3, w).value, d.value, n));
    const struct checked inputs[] = {w.x, d};
    struct checked q = {0};
    struct target target;
    do {
        number_release(engine, q.value);
        number_hold(w.x.value);
        struct checked dividend = multiplied_out(checker, n + 3, w);
        target.residue = dividend.residue;
        number_load(engine, target.low, (struct slice){dividend.value, 0, REMAINDER_LIMBS});
        q = approximation(checker, newton_divide(engine, dividend.value, number_hold(d.value), n));
    } while (checker_repeats(checker, is_quotient(engine, q, &target, d, n), inputs, 2));
    release_all(engine, inputs, 2);
    return q;
}

/* One unit of the root r moves c r^m away from 1 by m c^(1 / m) units. The powers on the way have
 * predicted residues, so the last check covers them too. */
static bool is_inverse_root(struct engine *engine, struct checked r, uint64_t c, unsigned degree) {
    uint64_t point = r.value->limbs;
    struct checked power = {number_hold(r.value), r.residue};
    for (unsigned exponent = 2; exponent < degree; exponent *= 2) {
        struct checked factor = power;
        struct product_shape shape = number_product_shape(PRODUCT_CHECKED, slice_all(factor.value),
                                                          slice_all(factor.value), point, point);
        multiply(engine, &power, (struct checked[]){factor, factor}, 2, &shape);
        number_release(engine, factor.value);
    }
    struct target one = {.residue = hash61_shift_limbs(1, (int64_t)point)};
    double found = distance(engine, power, power, point, c, &one);
    number_release(engine, power.value);
    return found < CHECKED_ROOT_ERROR * degree * pow((double)c, 1.0 / degree);
}

struct checked checked_inverse_root(struct checker *checker, uint64_t c, unsigned degree,
                                    uint64_t k) {
    struct engine *engine = checker->engine;
    struct checked r = {0};
    do {
        number_release(engine, r.value);
        r = approximation(checker, newton_inverse_root(engine, c, degree, k));
    } while (checker->checks_newton &&
             checker_repeats(checker, is_inverse_root(engine, r, c, degree), NULL, 0));
    return r;
}
