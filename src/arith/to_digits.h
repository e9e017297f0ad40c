/* From a number in binary to its digits after the point. */
#ifndef MILU_ARITH_TO_DIGITS_H
#define MILU_ARITH_TO_DIGITS_H

#include "engine/number.h"

/* Host memory that base 16 takes. */
enum { TO_DIGITS_HEX_BYTES = 3 << 20 };

struct digit_order {
    uint64_t digits;
    unsigned base;              /* 10 or 16 */
    bool past_half;             /* whether what follows the last digit is half a digit or more */
    struct digit_stream stream; /* which may get some digits past the last */
    void (*progress)(void *stream_self, double done);
};

/* An upper bound on log2(base^digits). */
static inline uint64_t to_digits_bits(uint64_t digits, unsigned base) {
    return base == 16 ? 4 * digits : radix_bits(digits);
}

/* X has one limb before the point, and is released. In a team only the first rank streams. */
void to_digits(struct engine *engine, const struct digit_order *order, struct number *x);

/* The same for base 16, which leaves X as it is. */
void to_hex_digits(struct engine *engine, const struct digit_order *order, struct number *x);

#endif
