/* The primes of the transform and their roots of unity.
 *
 * The transform is a tree of remainders. Node j of a level holds a polynomial modulo
 * x^(2n) - w[j]^2 and splits it into node 2j, modulo x^n - w[j], and node 2j + 1, modulo
 * x^n + w[j]. Here w[j] is the product of root[t] over the set bits t of j, and root[t] has order
 * 2^(t + 2), so that w[2j]^2 = w[j] and w[2j + 1]^2 = -w[j]. Node 0 is modulo x^(2n) - 1. Only
 * root[] is kept: each pass multiplies out the few twiddles that it needs. */
#ifndef MILU_MUL_CPU_NTT_PRIME_H
#define MILU_MUL_CPU_NTT_PRIME_H

#include "base/word.h"

enum { PRIMES_MIN = 3, PRIMES_MAX = 6, PRIME_LEVELS = 38 };

struct prime {
    uint64_t value; /* 1 mod 2^PRIME_LEVELS, between 2^49 and 0.65 * 2^50 */
    double root[PRIME_LEVELS - 1];
    double inverse_root[PRIME_LEVELS - 1];
};

uint64_t prime_value(unsigned index);
void prime_init(struct prime *prime, unsigned index);

static inline uint64_t prime_multiply(uint64_t a, uint64_t b, uint64_t p) {
    return (uint64_t)((uint128)a * b % p);
}

uint64_t prime_power(uint64_t base, uint64_t exponent, uint64_t p);

/* The representative of a < p in [-p/2, p/2]. */
static inline double prime_balance(uint64_t a, uint64_t p) {
    return a > p / 2 ? -(double)(p - a) : (double)a;
}

#endif
