#include <string.h>

#include "digitfile/digit.h"
#include "digitfile/ycd.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are used as they lie in the file");

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))
#define TEN_8 UINT64_C(100000000)
#define TEN_19 UINT64_C(10000000000000000000)

/* Eight ASCII digits of a value below 10^8, the first in the low byte. Each step halves every field
 * of the word at once (SWAR): into two fields of four digits, four of two, and eight of one. */
static inline uint64_t unpack_decimal(uint64_t value) {
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t high = fours * 5243 >> 19 & 0x0000007f0000007f; /* exact below 10^4 */
    uint64_t twos = high | (fours - 100 * high) << 16;
    high = twos * 103 >> 10 & 0x000f000f000f000f; /* exact below 100 */
    return (high | (twos - 10 * high) << 8) + EACH_BYTE('0');
}

static inline uint64_t unpack_hex(uint64_t value) {
    value = (value >> 16 | value << 32) & 0x0000ffff0000ffff;
    value = (value >> 8 | value << 16) & 0x00ff00ff00ff00ff;
    value = (value >> 4 | value << 8) & EACH_BYTE(0x0f);
    uint64_t letters = (value + EACH_BYTE(6)) >> 4 & EACH_BYTE(1);
    return value + EACH_BYTE('0') + letters * ('a' - '0' - 10);
}

static inline void store(char *digits, uint64_t eight) {
    memcpy(digits, &eight, sizeof eight);
}

size_t ycd_unpack(char *digits, const char *bytes, size_t words, unsigned base) {
    for (size_t i = 0; i < words; i++, digits += ycd_word_digits(base)) {
        uint64_t word;
        memcpy(&word, bytes + YCD_WORD_BYTES * i, sizeof word);
        if (base == 16) {
            store(digits, unpack_hex(word >> 32));
            store(digits + 8, unpack_hex(word & UINT32_MAX));
            continue;
        }
        if (word >= TEN_19)
            return i;
        store(digits, unpack_decimal(word / (TEN_8 * TEN_8)) >> 40);
        store(digits + 3, unpack_decimal(word / TEN_8 % TEN_8));
        store(digits + 11, unpack_decimal(word % TEN_8));
    }
    return words;
}

/* The value of eight ASCII digits, the first in the low byte. */
static inline uint64_t pack_eight(uint64_t bytes, uint64_t base) {
    uint64_t values = (bytes & EACH_BYTE(0x0f)) + 9 * (bytes >> 6 & EACH_BYTE(base == 16));
    values = (values * base + (values >> 8)) & 0x00ff00ff00ff00ff;
    values = (values * (base * base) + (values >> 16)) & 0x0000ffff0000ffff;
    return (values * (base * base * base * base) + (values >> 32)) & UINT32_MAX;
}

static inline uint64_t load(const char *digits) {
    uint64_t eight;
    memcpy(&eight, digits, sizeof eight);
    return eight;
}

void ycd_pack(uint64_t *words, const char *digits, size_t count, unsigned base) {
    for (size_t i = 0; i < count; i++, digits += ycd_word_digits(base)) {
        if (base == 16) {
            words[i] = pack_eight(load(digits), 16) << 32 | pack_eight(load(digits + 8), 16);
        } else {
            uint64_t high =
                pack_eight(load(digits) << 40, 10) * TEN_8 + pack_eight(load(digits + 3), 10);
            words[i] = high * TEN_8 + pack_eight(load(digits + 11), 10);
        }
    }
}
