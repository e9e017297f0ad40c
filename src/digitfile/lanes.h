/* Sixteen bytes at a time, in the vectors that every 64-bit CPU has. */
#ifndef MILU_DIGITFILE_LANES_H
#define MILU_DIGITFILE_LANES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { LANES = 16, LANES_BLOCK = 4 * LANES };

typedef uint8_t lanes __attribute__((vector_size(LANES)));

static inline lanes lanes_load(const char *bytes) {
    lanes loaded;
    memcpy(&loaded, bytes, LANES);
    return loaded;
}

static inline lanes lanes_of(char byte) {
    return (lanes){0} + (uint8_t)byte;
}

static inline bool lanes_any(lanes flags) {
    uint64_t halves[2];
    memcpy(halves, &flags, LANES);
    return (halves[0] | halves[1]) != 0;
}

/* The lanes before the first flag. */
static inline size_t lanes_before_flag(lanes flags) {
    uint64_t halves[2];
    memcpy(halves, &flags, LANES);
    if (halves[0])
        return (size_t)__builtin_ctzll(halves[0]) / 8;
    return halves[1] ? 8 + (size_t)__builtin_ctzll(halves[1]) / 8 : LANES;
}

/* Copies 16 bytes in lower case, and flags those that are not digits. */
static inline lanes lanes_copy_digits(char *digits, const char *bytes, unsigned base) {
    typedef int8_t signed_lanes __attribute__((vector_size(LANES))); /* SSE2 compares only these */
    lanes loaded = lanes_load(bytes);
    lanes stray = (lanes)((signed_lanes)(loaded + (0x80 - '0')) > INT8_MIN + 9);
    if (base == 16) {
        loaded |= 0x20;
        stray &= (lanes)((signed_lanes)(loaded + (0x80 - 'a')) > INT8_MIN + 5);
    }
    memcpy(digits, &loaded, LANES);
    return stray;
}

/* Copies blocks while they hold only digits, and returns how many bytes. */
static inline size_t lanes_copy_blocks(char *digits, const char *bytes, size_t count,
                                       unsigned base) {
    size_t done = 0;
    for (; done + LANES_BLOCK <= count; done += LANES_BLOCK) {
        lanes stray = {0};
        for (size_t i = 0; i < LANES_BLOCK; i += LANES)
            stray |= lanes_copy_digits(digits + done + i, bytes + done + i, base);
        if (lanes_any(stray))
            break;
    }
    return done;
}

/* Copies whole vectors of `bytes` in lower case. True if they differ from `model` only in digits.
 */
static inline bool lanes_copy_alike(char *copy, const char *bytes, const char *model, size_t count,
                                    unsigned base) {
    char unused[LANES];
    lanes unlike = {0};
    for (size_t i = 0; i < count; i += LANES) {
        lanes changed = lanes_load(bytes + i) ^ lanes_load(model + i);
        unlike |= changed & (lanes_copy_digits(unused, model + i, base) |
                             lanes_copy_digits(copy + i, bytes + i, base));
    }
    return !lanes_any(unlike);
}

/* One bit for each flag of a block, the first lowest. */
static inline uint64_t lanes_bits(const lanes flags[LANES_BLOCK / LANES]) {
    uint64_t words[LANES_BLOCK / 8];
    uint64_t bits = 0;
    memcpy(words, flags, LANES_BLOCK);
    for (int i = 0; i < LANES_BLOCK / 8; i++)
        bits |= (words[i] & 0x8040201008040201) * 0x0101010101010101 >> 56 << 8 * i;
    return bits;
}

#endif
