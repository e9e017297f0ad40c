/* GMP, for the whole library. On Windows its lengths, its counts of bits and the words of its mpz
 * functions have 32 bits, so a longer one would be cut short in silence. A file that includes this
 * can neither name those types nor convert to them unawares. */
#ifndef MILU_BASE_GMP_GUARDED_H
#define MILU_BASE_GMP_GUARDED_H

#include <gmp.h>
#include <stdint.h>

_Static_assert(GMP_NUMB_BITS == 64, "limbs are shared with GMP");

/* The most limbs in one call, whose bits GMP can still count: 2^25 on Windows, and elsewhere more
 * than any memory holds. */
#define GMP_LENGTH_MAX (UINT64_C(1) << (8 * sizeof(long) - 7))

/* The same, where tests can lower it so that short numbers walk the paths of long ones. */
extern uint64_t gmp_length_max;

/* For a length that has a small bound, or was compared with gmp_length_max. The passes of
 * base/linear.h take any length. */
static inline mp_size_t gmp_length(uint64_t limbs) {
    return (mp_size_t)limbs;
}

#pragma GCC poison mp_size_t mp_bitcnt_t
#pragma GCC diagnostic warning "-Wconversion"
#pragma GCC diagnostic warning "-Wsign-conversion"

#endif
