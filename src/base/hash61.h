/* Residues modulo the prime 2^61 - 1. Arguments and results are fully reduced unless noted. */
#ifndef MILU_BASE_HASH61_H
#define MILU_BASE_HASH61_H

#include <stdbool.h>

#include "base/word.h"

#define HASH61_PRIME ((UINT64_C(1) << 61) - 1)

/* Takes any word. */
HOST_DEVICE uint64_t hash61_reduce(uint64_t word) {
    uint64_t folded = (word & HASH61_PRIME) + (word >> 61);
    return folded >= HASH61_PRIME ? folded - HASH61_PRIME : folded;
}

HOST_DEVICE uint64_t hash61_add(uint64_t a, uint64_t b) {
    return hash61_reduce(a + b);
}

HOST_DEVICE uint64_t hash61_subtract(uint64_t a, uint64_t b) {
    return hash61_reduce(a + HASH61_PRIME - b);
}

HOST_DEVICE uint64_t hash61_multiply(uint64_t a, uint64_t b) {
    uint128 product = (uint128)a * b;
    return hash61_reduce(((uint64_t)product & HASH61_PRIME) + (uint64_t)(product >> 61));
}

/* a * 2^bits, which is a rotation because 2^61 = 1. */
HOST_DEVICE uint64_t hash61_shift(uint64_t a, uint64_t bits) {
    unsigned turn = (unsigned)(bits % 61);
    return (a << turn & HASH61_PRIME) | a >> (61 - turn);
}

/* a * 2^(64 limbs). A negative count divides. */
HOST_DEVICE uint64_t hash61_shift_limbs(uint64_t a, int64_t limbs) {
    return hash61_shift(a, 64 * (uint64_t)(limbs % 61 + 61));
}

/* Takes any signed word. */
HOST_DEVICE uint64_t hash61_signed(int64_t word) {
    return word < 0 ? hash61_subtract(0, hash61_reduce(-(uint64_t)word))
                    : hash61_reduce((uint64_t)word);
}

uint64_t hash61_power(uint64_t base, uint64_t exponent);

/* The residue of a number, least significant limb first. */
uint64_t hash61_limbs(const uint64_t *limbs, uint64_t count);

/* Appends any words, the most significant first, to the number whose residue is `hash`. Each moves
 * those before it up by the factor `radix`. */
uint64_t hash61_append_words(uint64_t hash, const uint64_t *words, uint64_t count, uint64_t radix);

/* Appends ASCII digits of base 10 or 16 (lower case) to the number whose residue is *hash.
 * False if some byte is no such digit. */
bool hash61_append(uint64_t *hash, const char *digits, uint64_t count, unsigned base);

#endif
