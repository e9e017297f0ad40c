/* Take an odd prime r, and a linear factor whose slope r does not divide. Of its values at any j
 * terms in a row, at least floor(j / r^i) are divisible by r^i. Each summand of T is a P of j
 * terms, times one a, times a Q of the other L - 1 - j terms, and
 *
 *     floor(j / r^i) + floor((L - 1 - j) / r^i) >= floor((L - 1) / r^i) - 1.
 *
 * Let e(r) be the sum of the right side over all r^i < L, and let both p and q have m(r) or more
 * such factors. Then T, Q and P of any L or more terms share
 *
 *     G = the product of r^(m(r) e(r)) over the odd primes r.
 *
 * For the Chudnovskys' series that is a quarter to a third of their bits, as the design notes of
 * demondancer/suPiposition point out. G is odd, so a division by it is the low half of a product
 * with its inverse modulo a power of B. */
#include "series/common_factor.h"

#include <math.h>
#include <stdlib.h>

#include "base/gmp_guarded.h"
#include "base/hash61.h"

/* Primes above L / 2 have e = 0. They are multiplied a word at a time up to RUN_LIMBS, and from
 * there by the engine. */
enum { PRIME_MAX = FACTOR_UNITS_MAX * TERM_UNIT / 2, PRIMES_ROOM = PRIME_MAX / 8, RUN_LIMBS = 256 };

struct powers {
    unsigned count;
    uint32_t exponent_bits; /* those that any exponent has */
    struct power {
        uint32_t prime, exponent;
    } of[PRIMES_ROOM];
};

static uint32_t factors_prime_to(const struct polynomial *polynomial, uint64_t prime) {
    uint32_t count = 0;
    for (unsigned i = 0; i < polynomial->factors; i++)
        count += prime > POLYNOMIAL_SLOPE_MAX || (uint64_t)polynomial->factor[i].slope % prime != 0;
    return count;
}

/* G without its inverse. Also lists its prime powers, unless `powers` is NULL. */
static struct common_factor factorise(struct powers *powers, const struct series *series,
                                      uint64_t units) {
    uint8_t composite[PRIME_MAX / 16 + 1] = {0}; /* a bit for each odd number */
    uint64_t terms = units * TERM_UNIT - 1, residue = 1;
    long double bits = 0;
    for (uint64_t r = 3; r <= terms / 2; r += 2) {
        if (composite[r / 16] >> r / 2 % 8 & 1)
            continue;
        for (uint64_t multiple = r * r; multiple <= terms / 2; multiple += 2 * r)
            composite[multiple / 16] |= 1 << multiple / 2 % 8;
        uint32_t exponent = 0;
        for (uint64_t power = r; power <= terms; power *= r)
            exponent += (uint32_t)(terms / power - 1);
        exponent *=
            (uint32_t)word_min(factors_prime_to(&series->p, r), factors_prime_to(&series->q, r));
        if (powers) {
            powers->of[powers->count++] = (struct power){(uint32_t)r, exponent};
            powers->exponent_bits |= exponent;
        }
        bits += exponent * log2((double)r);
        residue = hash61_multiply(residue, hash61_power(r, exponent));
    }
    return bits > 0 ? (struct common_factor){units, (double)bits, residue, NULL} : NO_FACTOR;
}

/* The product of the next primes whose exponents have this bit, and its logarithm added to `bits`.
 */
static struct number *run_of_primes(struct engine *engine, double *bits, unsigned *next,
                                    const struct powers *powers, uint32_t bit) {
    uint64_t product[RUN_LIMBS] = {1};
    uint64_t limbs = 1;
    while (*next < powers->count && limbs < RUN_LIMBS) {
        uint64_t word = 1;
        for (; *next < powers->count && word < UINT64_MAX / PRIME_MAX; ++*next)
            word *= powers->of[*next].exponent & bit ? powers->of[*next].prime : 1;
        product[limbs] = mpn_mul_1(product, product, gmp_length(limbs), word);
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

/* The same for all such primes. */
static struct number *primes_with(struct engine *engine, double *bits, const struct powers *powers,
                                  uint32_t bit) {
    unsigned next = 0;
    double own_bits = 0;
    struct number *product = run_of_primes(engine, &own_bits, &next, powers, bit);
    while (next < powers->count) {
        struct number *run = run_of_primes(engine, &own_bits, &next, powers, bit);
        product = multiply(engine, product, run, own_bits);
    }
    *bits += own_bits;
    return product;
}

/* Horner's rule on the bits of the exponents. */
static struct number *multiply_out(struct engine *engine, const struct powers *powers) {
    uint32_t bit = UINT32_C(1) << (63 - __builtin_clzll(powers->exponent_bits));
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

struct common_factor factor_of_units(const struct series *series, uint64_t units) {
    return factorise(NULL, series, units);
}

struct common_factor factor_choose(const struct tuning *tuning, struct term_range block,
                                   uint64_t terms_max) {
    uint64_t weight = terms_weight(block);
    uint64_t most = word_min(tuning->factor_terms_max / weight, terms_max) / TERM_UNIT;
    uint64_t units = tuning->factor_levels ? terms_units(block) >> tuning->factor_levels : 0;
    while (units > word_min(most, FACTOR_UNITS_MAX))
        units /= 2;
    if (units < FACTOR_UNITS_MIN || units * TERM_UNIT * weight < tuning->factor_terms_min)
        return NO_FACTOR;
    return factor_of_units(block.series, units);
}

struct common_factor factor_invert(struct engine *engine, struct common_factor factor,
                                   struct term_range terms) {
    if (!factor.units || engine->status != MILU_OK)
        return NO_FACTOR;
    struct powers *powers = calloc(1, sizeof *powers);
    if (!powers) {
        engine->status = context_fail(engine->setup.context, MILU_NO_MEMORY,
                                      "out of memory; close other programs");
        return NO_FACTOR;
    }
    factorise(powers, terms.series, factor.units);
    struct number *g = multiply_out(engine, powers);
    free(powers);
    struct term_range largest = terms_ending(terms, (factor.units + 1) * TERM_UNIT);
    uint64_t limbs = terms_limbs_less(largest, factor.bits).of[PQT_T] + FACTOR_SPARE_LIMBS;
    factor.inverse = inverse_of(engine, g, limbs);
    number_release(engine, g);
    return factor;
}
