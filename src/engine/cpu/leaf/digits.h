/* What the two ways to convert a leaf of the radix tree share. */
#ifndef MILU_ENGINE_CPU_LEAF_DIGITS_H
#define MILU_ENGINE_CPU_LEAF_DIGITS_H

#include <stdint.h>

/* From two numbers below 10^4 in the halves of a word to their eight ASCII digits, by halving the
 * fields twice more. The reciprocals of 100 and 10 are exact below 10^4 and 10^2. It is a macro so
 * that it serves vectors of words too. */
#define DIGITS_OF_FOURS(fours)                                                                     \
    __extension__({                                                                                \
        __typeof__(fours) hundreds = (fours)*10486 >> 20 & 0x0000007f0000007f;                     \
        __typeof__(fours) pairs = hundreds | ((fours)-100 * hundreds) << 16;                       \
        __typeof__(fours) tens = pairs * 103 >> 10 & 0x000f000f000f000f;                           \
        tens | (pairs - 10 * tens) << 8 | 0x3030303030303030;                                      \
    })

enum { LEAF_IFMA_DIGITS_MAX = 1600 };

/* leaf_digits, for a CPU with AVX-512 IFMA and up to that many digits. */
void leaf_digits_ifma(char *digits, const uint64_t *node, uint64_t count);

#endif
