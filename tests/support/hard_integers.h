/* Seeded operands on which a quotient, a root or a digit is about to change. */
#ifndef MILU_TESTS_HARD_INTEGERS_H
#define MILU_TESTS_HARD_INTEGERS_H

#include <gmp.h>

#include "support/testing.h"

/* Exactly so many limbs: B^k, B^k +- 1, a power of two +- 1, or random limbs under any top limb. */
void hard_integer(mpz_t x, uint64_t limbs, uint64_t *seed);

/* d has n limbs, and a >= d about m. Often a is next to a multiple of d, and so is its top part. */
void hard_division(mpz_t a, mpz_t d, uint64_t m, uint64_t n, uint64_t *seed);

/* Not zero, and often next to a square. */
void hard_radicand(mpz_t a, uint64_t limbs, uint64_t *seed);

/* Not zero, and often 10^k +- 1 or long runs of the digits 0 and 9. */
void hard_decimal(mpz_t a, uint64_t limbs, uint64_t *seed);

/* The limbs, which may have leading zeros, are the number. */
void assert_limbs_equal(const uint64_t *limbs, uint64_t count, const mpz_t expected);

#endif
