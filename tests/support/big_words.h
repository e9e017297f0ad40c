/* Words as GMP's integers. The mpz functions that end in _ui and _si take 32 bits on Windows. */
#ifndef MILU_TESTS_BIG_WORDS_H
#define MILU_TESTS_BIG_WORDS_H

#include <gmp.h>
#include <stdint.h>

#include "base/hash61.h"

static inline mpz_srcptr big_signed_in(mpz_t room, uint64_t *limb, int64_t word) {
    *limb = word < 0 ? -(uint64_t)word : (uint64_t)word;
    return mpz_roinit_n(room, limb, word < 0 ? -1 : 1);
}

/* Both are read-only, and last until the end of the block. */
#define big_word(word) mpz_roinit_n((mpz_t){0}, &(uint64_t){word}, 1)
#define big_signed(word) big_signed_in((mpz_t){0}, &(uint64_t){0}, word)

/* The residue mod 2^61 - 1 of a number that is not negative. */
static inline uint64_t big_residue(const mpz_t value) {
    return mpn_mod_1(mpz_limbs_read(value), (mp_size_t)mpz_size(value), HASH61_PRIME);
}

#endif
