#include "digitfile/opening.h"

#include <string.h>

#include "digitfile/digit.h"
#include "run/digits.h"

/* Only TELLING_DIGITS must match, since a label can follow the first group of ten. */
enum { TELLING_DIGITS = 10, OTHER_BASE_DIGITS = 8 };

/* A root of K < 2^30 is whole, or further than 2^-113 from every fraction over 16^12 or 10^12, so
 * cutting it here changes no opening. Times a base, these bits still fit in a uint128. */
enum { FRACTION_BITS = 120 };

milu_status opening_compute(struct context *context, char *digits, const struct constant *constant,
                            unsigned count, unsigned base) {
    struct context own;
    context_init(&own);
    struct digits_request request = {.constant = constant, .digits = count, .base = base};
    struct digits_result result;
    milu_status status = digits_compute(&own, &result, &request, NULL);
    if (status != MILU_OK)
        return context_fail(context, status, "%s", own.message);
    memcpy(digits, result.last_digits, count + 1);
    return MILU_OK;
}

milu_status constant_start_compute(struct context *context, struct constant_start *start,
                                   const struct constant *constant) {
    char hex[FRACTION_BITS / 4 + 1];
    *start = (struct constant_start){.integer_part = constant->integer_part,
                                     .is_pi = constant_is_pi(constant)};
    memcpy(start->name, constant->name, sizeof start->name);
    TRY(opening_compute(context, hex, constant, FRACTION_BITS / 4, 16));
    for (int i = 0; i < FRACTION_BITS / 4; i++)
        start->fraction = start->fraction << 4 | digit_value(hex[i]);
    return MILU_OK;
}

struct opening opening_of(const struct constant_start *start, unsigned base) {
    struct opening opening = {{0}};
    uint128 fraction = start->fraction;
    for (int i = 0; i < OPENING_DIGITS; i++) {
        fraction *= base;
        opening.digits[i] = digit_of((unsigned)(fraction >> FRACTION_BITS));
        fraction &= ((uint128)1 << FRACTION_BITS) - 1;
    }
    return opening;
}

static bool agree(const char *a, const char *b, size_t count) {
    return memcmp(a, b, word_min(count, strlen(b))) == 0;
}

enum likeness opening_likeness(const char *digits, const struct constant_start *start,
                               unsigned base) {
    struct opening expected = opening_of(start, base);
    size_t count = word_min(strlen(digits), OPENING_DIGITS), same = 0;
    while (same < count && digits[same] == expected.digits[same])
        same++;
    if (same == count || same >= TELLING_DIGITS)
        return count ? LIKE_SAME : LIKE_NOTHING;
    const char *a = digits + same, *b = expected.digits + same;
    size_t rest = count - same - 1;
    bool nearly = agree(a + 1, b + 1, rest) || agree(a, b + 1, rest + 1) || agree(a + 1, b, rest);
    return nearly ? LIKE_NEARLY : LIKE_NOTHING;
}

/* The first digits of the integer part and the fraction together. */
static struct opening opening_with_integer(const struct constant_start *start, unsigned base) {
    struct opening opening = opening_of(start, base);
    uint64_t rest = start->integer_part;
    do {
        memmove(opening.digits + 1, opening.digits, OPENING_DIGITS - 1);
        opening.digits[0] = digit_of((unsigned)(rest % base));
        rest /= base;
    } while (rest);
    return opening;
}

unsigned opening_other_base(const char *digits, const struct constant_start *start) {
    for (unsigned base = 2; base < 16 && start->fraction; base++) {
        struct opening whole = opening_with_integer(start, base);
        struct opening fraction = opening_of(start, base);
        if (base != 10 && (!strncmp(digits, whole.digits, OTHER_BASE_DIGITS) ||
                           !strncmp(digits, fraction.digits, OTHER_BASE_DIGITS)))
            return base;
    }
    return 0;
}
