/* One digit, in ASCII and lower case. */
#ifndef MILU_DIGITFILE_DIGIT_H
#define MILU_DIGITFILE_DIGIT_H

#include <stdbool.h>

#define NUMERALS "0123456789"
#define HEX_LETTERS "abcdefABCDEF"

static inline unsigned digit_value(char digit) {
    return (unsigned)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
}

static inline char digit_of(unsigned value) {
    return "0123456789abcdef"[value];
}

static inline const char *digit_base_name(unsigned base) {
    return base == 16 ? "hex" : "decimal";
}

/* These take any byte and ignore the locale. */
static inline bool is_numeral(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline bool is_letter(char byte) {
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static inline bool is_one_of(char byte, const char *set) {
    while (*set && *set != byte)
        set++;
    return *set;
}

static inline bool is_digit(char byte, unsigned base) {
    return is_numeral(byte) || (base == 16 && is_letter(byte) && (byte | 0x20) <= 'f');
}

#endif
