/* Schoolbook arithmetic with a number in each lane, in signed digits that doubles hold. It follows
 * a vector header.
 *
 * A digit is at most 2^23 + 2^6 in size, so a column of COLUMN_PRODUCTS products is exact in a
 * double. Carries out of the top are dropped: with two bits to spare, a value is the only one of
 * its residue that such digits can spell. */
#ifndef MILU_ENGINE_CPU_LEAF_SCHOOLBOOK_DOUBLE_H
#define MILU_ENGINE_CPU_LEAF_SCHOOLBOOK_DOUBLE_H

#include "base/simd/vector_limbs.h"
#include "engine/cpu/leaf/kernel.h"

#define DIGIT_BASE ((double)(1 << DIGIT_BITS))

enum {
    DIGIT_BITS = 24,
    COLUMN_PRODUCTS = 124,
    /* Products are formed in tiles of this many digits of the result by this many of one factor. */
    TILE_WIDTH = 8,
    TILE_DEPTH = 4,
    DIGIT_MARGIN = TILE_WIDTH + TILE_DEPTH - 2,
    COLUMN_MARGIN = TILE_WIDTH
};
enum { DIGITS_ARE_SIGNED = true };

typedef vec place;

/* DIGIT_MARGIN zeros lie before and after the digits. */
struct digits {
    place *digit;
    int count;
};

/* Sums of products that have yet to be carried. */
struct columns {
    place *column;
    int count, products; /* the most products in any one column */
};

/* A multiplier in each lane: low + high * DIGIT_BASE, where |low| + |high| < 2^29.5. */
typedef struct {
    vec low, high;
} scale;

VEC_INLINE scale scale_of(uint64_t first, uint64_t step) {
    double lows[VEC_LANES];
    for (uint64_t lane = 0; lane < VEC_LANES; lane++)
        lows[lane] = (double)(first % (1 << DIGIT_BITS) + lane * step);
    return (scale){vec_load(lows), vec_broadcast((double)(first >> DIGIT_BITS))};
}

VEC_INLINE scale scale_linear(scale k, struct linear_factor factor) {
    vec slope = vec_broadcast(factor.slope);
    return (scale){vec_fmadd(k.low, slope, vec_broadcast(factor.offset)), vec_mul(k.high, slope)};
}

/* Leaves the balanced low digit of a column, plus the carry in, and sets the carry out. */
VEC_INLINE vec carry_once(vec column, vec *carry) {
    vec rounder = vec_mul(vec_rounder(), vec_broadcast(DIGIT_BASE));
    vec high = vec_sub(vec_add(column, rounder), rounder);
    vec digit = vec_fmadd(*carry, vec_broadcast(1 / DIGIT_BASE), vec_sub(column, high));
    *carry = high;
    return digit;
}

/* Two short steps take a column from 2^53 to a digit, and no column waits for the one below. */
VEC_INLINE vec carry_twice(vec column, vec carries[2]) {
    return carry_once(carry_once(column, &carries[0]), &carries[1]);
}

static void columns_carry(vec *to, const struct columns *columns) {
    vec carries[2] = {vec_broadcast(0), vec_broadcast(0)};
    const vec *column = columns->column;
    for (int i = 0, count = columns->count; i < count; i++)
        to[i] = carry_twice(column[i], carries);
}

/* Takes the lowest balanced digit off a word. */
static inline double word_take_digit(int64_t *word) {
    int64_t half = 1 << (DIGIT_BITS - 1);
    int64_t digit = ((*word & (2 * half - 1)) ^ half) - half;
    *word = (*word >> DIGIT_BITS) + (digit < 0);
    return (double)digit;
}

VEC_INLINE void digits_set(struct digits x, int64_t word) {
    for (int i = 0; i < x.count; i++)
        x.digit[i] = vec_broadcast(word_take_digit(&word));
}

/* x = x * by + word */
VEC_INLINE void digits_scale(struct digits x, scale by, int64_t word) {
    vec carries[2] = {vec_broadcast(0), vec_broadcast(0)};
    vec below = vec_broadcast(0);
    for (int i = 0; i < x.count; i++) {
        vec column = vec_fmadd(x.digit[i], by.low, vec_mul(below, by.high));
        if (word)
            column = vec_add(column, vec_broadcast(word_take_digit(&word)));
        below = x.digit[i];
        x.digit[i] = carry_twice(column, carries);
    }
}

/* Adds digits [first, last) of `a` times `b`. Tiles hang over into the margins. */
static void columns_add_tiles(vec *column, int count, const vec *a, int first, int last,
                              struct digits b) {
    count = count < last + b.count - 1 ? count : last + b.count - 1;
    for (int c = first; c < count; c += TILE_WIDTH) {
        vec sum[TILE_WIDTH];
#pragma GCC unroll 8
        for (int j = 0; j < TILE_WIDTH; j++)
            sum[j] = column[c + j];
        int low = c - b.count < first ? first : (c - b.count + 1) & -TILE_DEPTH;
        int high = last < c + TILE_WIDTH ? last : c + TILE_WIDTH;
        const vec *other = b.digit + (c - low);
        for (const vec *own = a + low; own < a + high; own += TILE_DEPTH, other -= TILE_DEPTH) {
#pragma GCC unroll 16
            for (int k = 1 - TILE_DEPTH; k < TILE_WIDTH; k++)
#pragma GCC unroll 4
                for (int i = 0; i < TILE_DEPTH; i++)
                    if (k + i >= 0 && k + i < TILE_WIDTH)
                        sum[k + i] = vec_fmadd(own[i], other[k], sum[k + i]);
        }
#pragma GCC unroll 8
        for (int j = 0; j < TILE_WIDTH; j++)
            column[c + j] = sum[j];
    }
}

VEC_INLINE struct columns columns_clear(vec *column, int count) {
    for (int i = 0; i < count; i += TILE_WIDTH)
#pragma GCC unroll 8
        for (int j = 0; j < TILE_WIDTH; j++)
            column[i + j] = vec_broadcast(0);
    return (struct columns){column, count, 0};
}

/* Adds a * b * DIGIT_BASE^shift. */
VEC_INLINE void columns_add(struct columns *columns, struct digits a, struct digits b, int shift) {
    for (int first = 0; first < a.count; first += COLUMN_PRODUCTS) {
        int length = a.count - first < COLUMN_PRODUCTS ? a.count - first : COLUMN_PRODUCTS;
        if (columns->products + length > COLUMN_PRODUCTS) {
            columns_carry(columns->column, columns);
            columns->products = 0;
        }
        columns->products += length;
        columns_add_tiles(columns->column + shift, columns->count - shift, a.digit, first,
                          first + length, b);
    }
}

VEC_INLINE ivec place_to_integer(place digit) {
    return vec_to_integer(digit);
}

#endif
