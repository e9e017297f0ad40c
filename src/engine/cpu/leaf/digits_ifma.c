/* The digits of a fraction, 15 at a time, with the whole fraction in a few vectors.
 *
 * The fraction has places of 51 bits, which may hold numbers below 2^52. Multiplying by 10^15
 * leaves in each place its own low half, below 2^51, and the high half of the place beneath, below
 * 1.8 * 10^15. So no carry travels, but a word that comes out at the top may be too large by a
 * carry that belongs to the word before. Those are passed up at the end.
 *
 * The last word lacks its carry, and each step may drop 2^-RADIX_GUARD_BITS of the last digit. With
 * SPARE_DIGITS more digits, that is far within the 1/16 that radix.h allows. */
#include "base/simd/vector_ifma.h"

#include <string.h>

#include "engine/cpu/leaf/digits.h"
#include "engine/radix.h"

#define STEP_POWER UINT64_C(1000000000000000)

enum {
    PLACE_BITS = 51,
    VECTOR_BYTES = PLACE_BITS * VEC_LANES / 8,
    VECTORS = 14,
    STEP_DIGITS = 15,
    SPARE_DIGITS = 3,
    WORDS_MAX = (LEAF_IFMA_DIGITS_MAX + SPARE_DIGITS) / STEP_DIGITS + VEC_LANES
};

_Static_assert(LEAF_IFMA_DIGITS_MAX * 10 / 3 + RADIX_GUARD_BITS <= VECTORS * VECTOR_BYTES * 8,
               "the vectors hold the fraction");

/* Vector 0 has the highest places, and a vector's last lane is its highest. */
VEC_INLINE void fraction_load(ivec fraction[VECTORS], const uint64_t *node, uint64_t limbs) {
    enum { BYTES = VECTORS * VECTOR_BYTES };
    unsigned char bytes[BYTES + sizeof(ivec)] = {0};
    uint64_t count = word_min(8 * limbs, BYTES);
    memcpy(bytes + BYTES - count, (const unsigned char *)(node + limbs) - count, count);
    const ivec first = (ivec){0, 1, 2, 3, 4, 5, 6, 7} * PLACE_BITS;
#pragma GCC unroll 16
    for (uint64_t v = 0; v < VECTORS; v++) {
        __m512i words = _mm512_loadu_si512(bytes + BYTES - (v + 1) * VECTOR_BYTES);
        ivec low = (ivec)_mm512_permutexvar_epi64((__m512i)(first / 64), words);
        ivec high = (ivec)_mm512_permutexvar_epi64((__m512i)(first / 64 + 1), words);
        fraction[v] = (low >> first % 64 | high << 1 << (63 - first % 64)) &
                      ((UINT64_C(1) << PLACE_BITS) - 1);
    }
}

/* Multiplies the highest `count` vectors by STEP_POWER. The word is in the result's last lane. */
VEC_INLINE ivec fraction_step(ivec fraction[VECTORS], int count) {
    const ivec zero = ivec_broadcast(0), twice = ivec_broadcast(2 * STEP_POWER);
    ivec beneath = zero;
#pragma GCC unroll 16
    for (int v = count - 1; v >= 0; v--) {
        ivec high = ivec_madd52_high(zero, fraction[v], twice);
        fraction[v] = (ivec_madd52_low(zero, fraction[v], twice) >> 1) +
                      (ivec)_mm512_alignr_epi64((__m512i)high, (__m512i)beneath, VEC_LANES - 1);
        beneath = high;
    }
    return beneath;
}

/* As eight_digits in digits.c, for each lane. */
VEC_INLINE ivec lanes_digits(ivec value) {
    ivec upper = ivec_mul32(value, ivec_broadcast(109951163)) >> 40; /* value / 10^4 */
    ivec fours = upper | (value - ivec_mul32(upper, ivec_broadcast(10000))) << 32;
    return DIGITS_OF_FOURS(fours);
}

/* The words lie with the last one first. Each is written as 16 digits, of which the first is a zero
 * that the word before it overwrites. */
VEC_INLINE void words_write(char *text, const uint64_t *words, uint64_t count) {
    const ivec zero = ivec_broadcast(0), reciprocal = ivec_broadcast(3022314549036573);
    for (uint64_t first = 0; first < count; first += VEC_LANES) {
        ivec word = ivec_load(words + first);
        ivec upper =
            ivec_madd52_high(zero, word, reciprocal) >> 26; /* word / 10^8, by 2^78 / 10^8 */
        uint64_t halves[2][VEC_LANES];
        ivec_store(halves[0], lanes_digits(upper));
        ivec_store(halves[1], lanes_digits(word - ivec_mul32(upper, ivec_broadcast(100000000))));
        for (uint64_t i = 0; i < word_min(VEC_LANES, count - first); i++) {
            char *to = text + (count - 1 - first - i) * STEP_DIGITS;
            memcpy(to, &halves[0][i], 8);
            memcpy(to + 8, &halves[1][i], 8);
        }
    }
}

void leaf_digits_ifma(char *digits, const uint64_t *node, uint64_t count) {
    ivec fraction[VECTORS];
    fraction_load(fraction, node, radix_limbs(count));

    /* A step stores a whole vector, whose other lanes fall on the words that are yet to come. */
    uint64_t room[VEC_LANES + WORDS_MAX] = {0}, *words = room + VEC_LANES;
    const uint64_t word_count = ceil_div(count + SPARE_DIGITS, STEP_DIGITS);
    uint64_t left = word_count;
#pragma GCC unroll 16
    for (int vectors = VECTORS; vectors > 0; vectors--) {
        /* A word needs 50 bits, so this many are served by one vector less. */
        uint64_t served =
            sub_saturating((uint64_t)(vectors - 1) * VECTOR_BYTES * 8, RADIX_GUARD_BITS) / 50;
        for (; left > served; left--)
            ivec_store(words + left - VEC_LANES, fraction_step(fraction, vectors));
    }

    for (uint64_t i = 0, carry = 0; i < word_count; i++) {
        uint64_t word = words[i] + carry;
        carry = word >= STEP_POWER;
        words[i] = carry ? word - STEP_POWER : word;
    }
    char text[1 + WORDS_MAX * STEP_DIGITS];
    words_write(text, words, word_count);
    memcpy(digits, text + 1, count);
}
