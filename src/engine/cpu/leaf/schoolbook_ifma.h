/* Schoolbook arithmetic with a number in each lane, in the 52-bit digits that AVX-512 IFMA
 * multiplies. It follows vector_ifma.h.
 *
 * Digits have no sign, and carries out of the top are dropped. So a negative number is a two's
 * complement, and its products are right only as far as it has digits. A column holds the halves of
 * 2^11 products, which is more than any unit of terms has. */
#ifndef MILU_ENGINE_CPU_LEAF_SCHOOLBOOK_IFMA_H
#define MILU_ENGINE_CPU_LEAF_SCHOOLBOOK_IFMA_H

#include "base/simd/vector_limbs.h"
#include "engine/cpu/leaf/kernel.h"

enum { DIGIT_BITS = 52, STRIP_DIGITS = 4, DIGIT_MARGIN = STRIP_DIGITS, COLUMN_MARGIN = 0 };
enum { DIGITS_ARE_SIGNED = false };

#define DIGIT_MASK ((UINT64_C(1) << DIGIT_BITS) - 1)

_Static_assert(2 * (TERM_UNIT / 2 * POLYNOMIAL_WORDS_MAX * 64 / DIGIT_BITS + 64) < 1 << 11,
               "a column holds a sum of two products");

typedef ivec place;

/* DIGIT_MARGIN zeros lie before and after the digits. */
struct digits {
    place *digit;
    int count;
};

/* Sums of products that have yet to be carried. */
struct columns {
    place *column;
    int count;
};

/* A multiplier below 2^46 in each lane, or a power of two below 2^DIGIT_BITS. */
typedef ivec scale;

VEC_INLINE scale scale_of(uint64_t first, uint64_t step) {
    return ivec_broadcast(first) + (ivec){0, 1, 2, 3, 4, 5, 6, 7} * step;
}

VEC_INLINE scale scale_linear(scale k, struct linear_factor factor) {
    return ivec_madd52_low(ivec_broadcast((uint64_t)factor.offset), k,
                           ivec_broadcast((uint64_t)factor.slope));
}

/* Returns the low digit of a column plus the carry in, and sets the carry out. */
VEC_INLINE ivec carry_once(ivec column, ivec *carry) {
    ivec sum = ivec_add(column, *carry);
    *carry = ivec_shift_right(sum, DIGIT_BITS);
    return ivec_and(sum, ivec_broadcast(DIGIT_MASK));
}

VEC_INLINE void columns_carry(place *to, const struct columns *columns) {
    ivec carry = ivec_broadcast(0);
    const ivec *column = columns->column;
    for (int i = 0, count = columns->count; i < count; i++)
        to[i] = carry_once(column[i], &carry);
}

/* Takes the lowest digit off a word. */
VEC_INLINE ivec word_take_digit(int64_t *word) {
    uint64_t digit = (uint64_t)*word & DIGIT_MASK;
    *word >>= DIGIT_BITS;
    return ivec_broadcast(digit);
}

VEC_INLINE void digits_set(struct digits x, int64_t word) {
    for (int i = 0; i < x.count; i++)
        x.digit[i] = word_take_digit(&word);
}

/* x = x * by + word */
VEC_INLINE void digits_scale(struct digits x, scale by, int64_t word) {
    ivec carry = ivec_broadcast(0), below = ivec_broadcast(0);
    for (int i = 0; i < x.count; i++) {
        ivec column = ivec_madd52_high(word_take_digit(&word), below, by);
        below = x.digit[i];
        x.digit[i] = carry_once(ivec_madd52_low(column, below, by), &carry);
    }
}

/* Adds `height` digits from `a` times `b` to at most `count` columns. */
VEC_INLINE void columns_add_strip(ivec *column, int count, const ivec *a, int height,
                                  struct digits b) {
    ivec own[STRIP_DIGITS];
#pragma GCC unroll 8
    for (int i = 0; i < height; i++)
        own[i] = a[i];
    count = count < height + b.count ? count : height + b.count;
    for (int c = 0; c < count; c++) {
        ivec low = column[c], high = ivec_broadcast(0);
#pragma GCC unroll 8
        for (int i = 0; i < height; i++) {
            low = ivec_madd52_low(low, own[i], b.digit[c - i]);
            high = ivec_madd52_high(high, own[i], b.digit[c - i - 1]);
        }
        column[c] = ivec_add(low, high);
    }
}

VEC_INLINE struct columns columns_clear(place *column, int count) {
    for (int i = 0; i < count; i++)
        column[i] = ivec_broadcast(0);
    return (struct columns){column, count};
}

/* Adds a * b * 2^(DIGIT_BITS shift). */
VEC_INLINE void columns_add(struct columns *columns, struct digits a, struct digits b, int shift) {
    ivec *column = columns->column + shift;
    int count = columns->count - shift, i = 0;
    for (; i + STRIP_DIGITS <= a.count; i += STRIP_DIGITS)
        columns_add_strip(column + i, count - i, a.digit + i, STRIP_DIGITS, b);
    if (a.count - i == 3)
        columns_add_strip(column + i, count - i, a.digit + i, 3, b);
    else if (a.count - i == 2)
        columns_add_strip(column + i, count - i, a.digit + i, 2, b);
    else if (a.count - i == 1)
        columns_add_strip(column + i, count - i, a.digit + i, 1, b);
}

VEC_INLINE ivec place_to_integer(place digit) {
    return digit;
}

#endif
