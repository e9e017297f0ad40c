#include "mul/cpu/ntt/prime.h"

/* The six largest primes c * 2^38 + 1 below 0.65 * 2^50, each with its least non-residue. */
static const struct {
    uint64_t cofactor, non_residue;
} primes[PRIMES_MAX] = {{2653, 3}, {2649, 5}, {2593, 3}, {2589, 5}, {2572, 3}, {2550, 11}};

uint64_t prime_value(unsigned index) {
    return (primes[index].cofactor << PRIME_LEVELS) + 1;
}

uint64_t prime_power(uint64_t base, uint64_t exponent, uint64_t p) {
    uint64_t power = 1;
    for (; exponent; exponent >>= 1) {
        if (exponent & 1)
            power = prime_multiply(power, base, p);
        base = prime_multiply(base, base, p);
    }
    return power;
}

void prime_init(struct prime *prime, unsigned index) {
    uint64_t p = prime_value(index);
    uint64_t root = prime_power(primes[index].non_residue, primes[index].cofactor, p);
    uint64_t inverse = prime_power(root, p - 2, p);
    prime->value = p;
    for (int t = PRIME_LEVELS - 2; t >= 0; t--) {
        prime->root[t] = prime_balance(root, p);
        prime->inverse_root[t] = prime_balance(inverse, p);
        root = prime_multiply(root, root, p);
        inverse = prime_multiply(inverse, inverse, p);
    }
}
