/* Between ASCII digits and words that hold 19 decimal or 16 hex digits each, with the least
 * significant word first. Hex words are limbs already. */
#ifndef MILU_BASE_DIGIT_WORDS_H
#define MILU_BASE_DIGIT_WORDS_H

#include <string.h>

#include "base/context.h"
#include "base/word.h"

enum { WORD_DIGITS = 19 };
#define WORD_POWER UINT64_C(10000000000000000000)

static inline uint64_t eight_bytes(const char *text) {
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

/* Up to eight, after as many zeros as it takes. */
static inline uint64_t few_bytes(const char *text, uint64_t count) {
    uint64_t bytes = EACH_BYTE('0');
    for (uint64_t i = 0; i < count; i++)
        bytes = bytes >> 8 | (uint64_t)(unsigned char)text[i] << 56;
    return bytes;
}

/* Puts letters in lower case, and leaves digits as they are. */
static inline uint64_t eight_lower_case(uint64_t bytes) {
    return bytes | (bytes & EACH_BYTE(0x40)) >> 1;
}

/* Each digit's value, in its own byte. Sets a bit of *stray if a byte is not a lower-case digit of
 * the base. */
static inline uint64_t eight_values(uint64_t bytes, uint64_t base, uint64_t *stray) {
    uint64_t values = bytes & EACH_BYTE(0x0f);
    uint64_t letters = 0;
    if (base == 16) {
        values += 9 * (bytes >> 6 & EACH_BYTE(1));
        letters = (values + EACH_BYTE(6)) >> 4 & EACH_BYTE(1);
    }
    *stray |= (values + EACH_BYTE(16 - base)) & EACH_BYTE(0x10);
    *stray |= bytes ^ (values + EACH_BYTE('0') + letters * ('a' - '0' - 10));
    return values;
}

/* The number that they spell. */
static inline uint64_t eight_digits_value(uint64_t bytes, uint64_t base, uint64_t *stray) {
    uint64_t values = eight_values(bytes, base, stray);
    values = (values * base + (values >> 8)) & 0x00ff00ff00ff00ff;
    values = (values * (base * base) + (values >> 16)) & 0x0000ffff0000ffff;
    return (values * (base * base * base * base) + (values >> 32)) & 0xffffffff;
}

/* The vectors that every 64-bit CPU has, cut in several ways. */
typedef uint8_t bytes_16 __attribute__((vector_size(16)));
typedef int8_t signed_16 __attribute__((vector_size(16)));
typedef uint16_t shorts_8 __attribute__((vector_size(16)));
typedef uint32_t ints_4 __attribute__((vector_size(16)));

/* The number that 16 digits spell. Flags a lane of *stray for each byte that is not one. */
static inline uint64_t sixteen_digits_value(const char *digits, uint16_t base, signed_16 *stray) {
    bytes_16 bytes;
    memcpy(&bytes, digits, sizeof bytes);
    bytes_16 values = bytes & 0x0f;
    signed_16 other = (signed_16)(bytes + (0x80 - '0')) > INT8_MIN + 9;
    if (base == 16) {
        values += (bytes_16)other & 9;
        other &= (signed_16)(bytes + (0x80 - 'a')) > INT8_MIN + 5;
    }
    *stray |= other;
    uint16_t square = (uint16_t)(base * base);
    shorts_8 twos = (shorts_8)values * (uint16_t)(256 * base + 1) >> 8;
    ints_4 weighted = (ints_4)(twos * (shorts_8){square, 1, square, 1, square, 1, square, 1});
    ints_4 fours = (weighted & 0xffff) + (weighted >> 16);
    uint64_t halves[2], fourth = (uint64_t)square * square;
    memcpy(halves, &fours, sizeof halves);
    uint64_t fold = fourth << 32 | 1; /* puts low * fourth + high in the upper half */
    return (halves[0] * fold >> 32) * (fourth * fourth) + (halves[1] * fold >> 32);
}

/* The value of up to a word's digits, in either case. */
static inline uint64_t word_of_digits(const char *text, uint64_t count, uint64_t base,
                                      uint64_t *stray) {
    uint64_t eighth_power = base == 16 ? UINT64_C(1) << 32 : 100000000;
    uint64_t odd = count % 8;
    uint64_t word =
        odd ? eight_digits_value(eight_lower_case(few_bytes(text, odd)), base, stray) : 0;
    for (uint64_t i = odd; i < count; i += 8)
        word = word * eighth_power +
               eight_digits_value(eight_lower_case(eight_bytes(text + i)), base, stray);
    return word;
}

/* The words that so many digits fill. */
static inline uint64_t words_for_digits(uint64_t digits, unsigned base) {
    return digits == 0 ? 0 : 1 + (base == 16 ? (digits - 1) / 16 : (digits - 1) / WORD_DIGITS);
}

/* These two use the context's threads. The text must be all digits. */
void words_from_text(const struct context *context, uint64_t *words, const char *text,
                     uint64_t length, unsigned base);
void words_to_hex(const struct context *context, char *text, const uint64_t *words, uint64_t count);

#endif
