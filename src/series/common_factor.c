/* Of any j terms in a row, at least floor(j / r^i) have k divisible by the prime power r^i. For
 * r >= 5 the same goes for each of the three factors of p(k), and for r = 3 for 2k - 1. Each
 * summand of T is a P of j terms times a Q of the other L - j, and
 *
 *     floor(j / r^i) + floor((L - j) / r^i) >= floor(L / r^i) - 1.
 *
 * So with e(r) the sum of the right side over all r^i <= L, T, Q and P of any L or more terms share
 *
 *     G = 3^e(3) * the product of r^(3 e(r)) over the primes r >= 5.
 *
 * The formula is from the design notes of demondancer/suPiposition. G is odd, so a division by it
 * is the low half of a product with its inverse modulo a power of B. */
#include "series/common_factor.h"

#include <gmp.h>
#include <math.h>
#include <stdlib.h>

/* Primes above L / 2 have e = 0. The product of those up to x is below e^(1.02 x). */
enum {
    PRIME_MAX = FACTOR_UNITS_MAX * TERM_UNIT / 2,
    PRIMES_ROOM = PRIME_MAX / 8,
    PRODUCT_ROOM = PRIME_MAX / 40
};

struct powers {
    unsigned count;
    struct power {
        uint32_t prime, exponent;
    } of[PRIMES_ROOM];
    uint64_t product[PRODUCT_ROOM];
};

/* Returns log2 G. Takes NULL. */
static double list_powers(struct powers *powers, uint64_t terms) {
    uint8_t composite[PRIME_MAX / 16 + 1] = {0}; /* a bit for each odd number */
    long double bits = 0;
    for (uint64_t r = 3; r <= terms / 2; r += 2) {
        if (composite[r / 16] >> r / 2 % 8 & 1)
            continue;
        for (uint64_t multiple = r * r; multiple <= terms / 2; multiple += 2 * r)
            composite[multiple / 16] |= 1 << multiple / 2 % 8;
        uint32_t exponent = 0;
        for (uint64_t power = r; power <= terms; power *= r)
            exponent += (r == 3 ? 1 : 3) * (uint32_t)(terms / power - 1);
        if (powers)
            powers->of[powers->count++] = (struct power){(uint32_t)r, exponent};
        bits += exponent * log2((double)r);
    }
    return (double)bits;
}

/* The product of the primes whose exponents have this bit, and its logarithm added to `bits`. */
static struct number *primes_with(struct engine *engine, double *bits, struct powers *powers,
                                  uint32_t bit) {
    uint64_t *product = powers->product;
    uint64_t limbs = 1;
    product[0] = 1;
    for (unsigned i = 0; i < powers->count;) {
        uint64_t word = 1;
        for (; i < powers->count && word < UINT64_MAX / PRIME_MAX; i++)
            word *= powers->of[i].exponent & bit ? powers->of[i].prime : 1;
        product[limbs] = mpn_mul_1(product, product, (mp_size_t)limbs, word);
        limbs += product[limbs] != 0;
        *bits += log2((double)word);
    }
    struct number *number = number_create(engine, limbs);
    number_store(engine, slice_all(number), product);
    return number;
}

/* Releases both factors, which may be the same. */
static struct number *multiply(struct engine *engine, struct number *a, struct number *b,
                               double bits) {
    struct number *product = number_product(engine, PRODUCT_EXACT, slice_all(a), slice_all(b), 0,
                                            (uint64_t)((bits + 1) / 64) + 1);
    number_release(engine, a);
    number_release(engine, b == a ? NULL : b);
    return product;
}

/* Horner's rule on the bits of the exponents, which are all below `terms`. */
static struct number *multiply_out(struct engine *engine, struct powers *powers, uint64_t terms) {
    uint32_t bit = UINT32_C(1) << (63 - __builtin_clzll(terms));
    double bits = 0;
    struct number *g = primes_with(engine, &bits, powers, bit);
    while (bit /= 2) {
        bits *= 2;
        g = multiply(engine, g, g, bits);
        struct number *primes = primes_with(engine, &bits, powers, bit);
        g = multiply(engine, g, primes, bits);
    }
    return g;
}

/* 1 / g modulo B^k, by Hensel's lifting: if g x = 1 + B^h e, then x - B^h x e has twice the limbs.
 */
static struct number *inverse_of(struct engine *engine, struct number *g, uint64_t k) {
    if (k == 1) {
        uint64_t word = number_limb(engine, g, 0);
        uint64_t inverse = word;
        for (unsigned bits = 3; bits < 64; bits *= 2)
            inverse *= 2 - word * inverse;
        return number_from(engine, 1, addend_word(inverse, 0));
    }
    uint64_t h = (k + 1) / 2;
    struct number *x = inverse_of(engine, g, h);
    struct slice low = {g, 0, word_min(k, g->limbs)};
    struct number *e = number_product(engine, PRODUCT_EXACT, low, slice_all(x), h, k - h);
    struct number *excess =
        number_product(engine, PRODUCT_EXACT, (struct slice){x, 0, k - h}, slice_all(e), 0, k - h);
    number_release(engine, e);
    struct number *inverse =
        number_difference(engine, k, addend_times(x, 1), addend_shifted(excess, (int64_t)h));
    number_release(engine, excess);
    number_release(engine, x);
    return inverse;
}

struct common_factor factor_of_units(uint64_t units) {
    return (struct common_factor){units, list_powers(NULL, units * TERM_UNIT), NULL};
}

struct common_factor factor_choose(const struct tuning *tuning, uint64_t units,
                                   uint64_t terms_max) {
    uint64_t most = word_min(tuning->factor_terms_max, terms_max) / TERM_UNIT;
    units = tuning->factor_levels ? units >> tuning->factor_levels : 0;
    while (units > word_min(most, FACTOR_UNITS_MAX))
        units /= 2;
    if (units < FACTOR_UNITS_MIN || units * TERM_UNIT < tuning->factor_terms_min)
        return NO_FACTOR;
    return factor_of_units(units);
}

struct common_factor factor_invert(struct engine *engine, struct common_factor factor,
                                   uint64_t last) {
    if (!factor.units || engine->status != MILU_OK)
        return NO_FACTOR;
    struct powers *powers = calloc(1, sizeof *powers);
    if (!powers) {
        engine->status = context_fail(engine->setup.context, MILU_NO_MEMORY,
                                      "out of memory; close other programs");
        return NO_FACTOR;
    }
    list_powers(powers, factor.units * TERM_UNIT);
    struct number *g = multiply_out(engine, powers, factor.units * TERM_UNIT);
    free(powers);
    struct term_range largest = {last - (factor.units + 1) * TERM_UNIT, last};
    uint64_t limbs = terms_limbs_less(largest, factor.bits).of[SUM_T] + FACTOR_SPARE_LIMBS;
    factor.inverse = inverse_of(engine, g, limbs);
    number_release(engine, g);
    return factor;
}
