#include "digitfile/identify.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "constants/constants.h"
#include "digitfile/digit.h"
#include "digitfile/integer_part.h"

enum { INTEGER_DIGITS_MAX = 5, POINTED_DIGITS_MIN = 3, BARE_DIGITS_MIN = 10 };

/* The largest share of all numbers of its length that may pass for some sqrtK or logK. */
static const double chance_max = 0.02;

/* One way to read the text. */
struct reading {
    unsigned base;
    bool has_integer;
    uint64_t integer_part;
    struct opening opening;
    double value, unit; /* the number, and the weight of its last digit */
};

/* False unless the integer part is a number of that base, and `least` digits follow. */
static bool read_number(struct reading *reading, const char *integer, size_t integer_length,
                        const char *fraction, unsigned base, size_t least) {
    *reading = (struct reading){.base = base, .has_integer = integer_length > 0, .unit = 1};
    if (integer_length > INTEGER_DIGITS_MAX || (integer_length > 1 && *integer == '0'))
        return false;
    for (size_t i = 0; i < integer_length; i++) {
        if (!is_digit(integer[i], base))
            return false;
        reading->integer_part = reading->integer_part * base + digit_value(integer[i]);
    }
    reading->value = (double)reading->integer_part;
    size_t count = 0;
    for (; count < OPENING_DIGITS && is_digit(fraction[count], base); count++) {
        reading->opening.digits[count] = fraction[count];
        reading->unit /= base;
        reading->value += reading->unit * digit_value(fraction[count]);
    }
    return count >= least;
}

static bool try_name(struct identity *found, const struct reading *reading, const char *name) {
    struct context ignored = {0};
    struct constant constant;
    struct constant_start start;
    if (constant_find(&ignored, &constant, name, false) != MILU_OK ||
        (reading->has_integer && constant.integer_part != reading->integer_part) ||
        constant_start_compute(&ignored, &start, &constant) != MILU_OK)
        return false;
    const char *digits = reading->opening.digits;
    if (strncmp(digits, opening_of(&start, reading->base).digits, strlen(digits)) != 0)
        return false;
    memcpy(found->name, constant.name, sizeof found->name);
    return true;
}

/* `k` is the inverse function at the reading's value, and `slope` its derivative. */
static bool try_family(struct identity *found, const struct reading *reading, const char *stem,
                       double k, double slope) {
    char name[32];
    if (!reading->has_integer || !(slope * reading->unit <= chance_max))
        return false;
    snprintf(name, sizeof name, "%s%.0f", stem, k);
    return try_name(found, reading, name);
}

static bool try_reading(struct identity *found, const struct reading *reading) {
    for (unsigned row = 0; row < constant_table_rows; row++)
        if (try_name(found, reading, constant_table[row].example))
            return true;
    double x = reading->value;
    return try_family(found, reading, "sqrt", x * x, 2 * x) ||
           try_family(found, reading, "log", exp(x), exp(x));
}

static bool try_base(struct identity *found, const char *text, unsigned base) {
    struct reading reading;
    const char *point = strchr(text, '.');
    if (point)
        return read_number(&reading, text, (size_t)(point - text), point + 1, base,
                           POINTED_DIGITS_MIN) &&
               try_reading(found, &reading);
    for (size_t length = 0; length <= word_min(INTEGER_DIGITS_MAX, strlen(text)); length++)
        if (read_number(&reading, text, length, text + length, base, BARE_DIGITS_MIN) &&
            try_reading(found, &reading))
            return true;
    return false;
}

struct identity identify(const char *text, unsigned base) {
    struct identity found = {""};
    if (!try_base(&found, text, base))
        try_base(&found, text, base == 16 ? 10 : 16);
    return found;
}

milu_status identify_refuse(const struct source *source, const struct constant_start *expected,
                            const struct identity *found, const char *text) {
    if (*found->name)
        return context_fail(source->context, MILU_INVALID,
                            "%s holds another constant, %s, and not %s; use --constant %s",
                            source->name, found->name, expected->name, found->name);
    const char *point = strchr(text, '.');
    return context_fail(source->context, MILU_INVALID,
                        "%s holds another constant, which starts %.*s, and not %s; check that it "
                        "is the right file",
                        source->name, (int)(point ? point + 1 - text : 0) + OPENING_DIGITS, text,
                        expected->name);
}

milu_status identify_no_digits(const struct source *source, const struct constant_start *expected) {
    if (memchr(source->at, '\0', source_available(source)))
        return context_fail(source->context, MILU_INVALID,
                            "%s holds NUL bytes and has no .ycd header, so it is UTF-16, an "
                            "archive or other binary data; give plain text or whole .ycd files",
                            source->name);
    if (source->at + strspn(source->at, " \t\r\n") == source->end && source->ended)
        return context_fail(source->context, MILU_INVALID, "%s is empty; give a file of digits",
                            source->name);
    return context_fail(
        source->context, MILU_INVALID,
        "%s holds no digits of %s%s; they should start '%s%.5s' or '%s%.5s'", source->name,
        expected->name, source->ended ? "" : " in its first MiB",
        integer_text(expected->integer_part, 10).text, opening_of(expected, 10).digits,
        integer_text(expected->integer_part, 16).text, opening_of(expected, 16).digits);
}

milu_status identify_check(struct identity *other, const struct source *source,
                           const struct constant_start *expected, struct spelling number) {
    if (*number.text == '-')
        return context_fail(source->context, MILU_INVALID,
                            "%s holds a negative number, and %s is positive; check its sign",
                            source->name, expected->name);
    for (char *at = number.text; *at; at++)
        *at |= 0x20;
    const char *point = strrchr(number.text, '.'), *fraction = point ? point + 1 : number.text;
    bool is_fraction =
        expected->is_pi && number.likeness && fraction == number.text + 2 && *number.text == '0';
    bool is_wrong = number.has_wrong_whole && !is_fraction;
    /* The logarithms of neighbours, too, can differ in one digit of their openings. */
    bool is_near = number.likeness == LIKE_NEARLY && strlen(fraction) < OPENING_DIGITS;
    if (is_wrong || (number.likeness != LIKE_SAME && !is_near))
        *other = identify(number.text, number.base);
    if (strcmp(other->name, expected->name) == 0)
        *other = (struct identity){""};
    unsigned base = number.likeness || *other->name ? 0 : opening_other_base(fraction, expected);
    if (base)
        return context_fail(source->context, MILU_INVALID,
                            "%s holds %s in base %u; only bases 10 and 16 can be read",
                            source->name, expected->name, base);
    if (is_wrong || (*other->name && !expected->is_pi))
        return identify_refuse(source, expected, other, number.text);
    return MILU_OK;
}
