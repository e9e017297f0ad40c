#include "digitfile/opening.h"

#include <math.h>
#include <string.h>

#include "base/word.h"
#include "digitfile/digit.h"

/* Only TELLING_DIGITS must match, since a label can follow the first group of ten. */
enum { TELLING_DIGITS = 10, OTHER_BASE_DIGITS = 8 };

static struct opening expand(double fraction, unsigned base) {
    struct opening opening = {{0}};
    for (int i = 0; i < OPENING_DIGITS; i++) {
        double whole;
        fraction = modf(fraction * base, &whole);
        opening.digits[i] = digit_of((unsigned)whole);
    }
    return opening;
}

struct opening opening_of_pi(unsigned base) {
    return expand(M_PI - 3, base);
}

static bool agree(const char *a, const char *b) {
    return memcmp(a, b, word_min(strlen(a), strlen(b))) == 0;
}

enum likeness opening_likeness(const struct opening *found, const struct opening *pi) {
    const char *a = found->digits;
    const char *b = pi->digits;
    while (*a && *a == *b)
        a++, b++;
    if (!*a || a - found->digits >= TELLING_DIGITS)
        return *found->digits ? LIKE_PI : LIKE_NOTHING;
    return agree(a + 1, b + 1) || agree(a, b + 1) || agree(a + 1, b) ? LIKE_NEARLY : LIKE_NOTHING;
}

unsigned opening_other_base(const struct opening *found) {
    for (unsigned base = 2; base < 16; base++) {
        struct opening whole = expand(M_PI / (base <= 3 ? base * base : base), base);
        if (base != 10 && (!strncmp(found->digits, whole.digits, OTHER_BASE_DIGITS) ||
                           !strncmp(found->digits, opening_of_pi(base).digits, OTHER_BASE_DIGITS)))
            return base;
    }
    return 0;
}
