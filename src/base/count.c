#include "base/count.h"

#include <ctype.h>
#include <string.h>

#include "base/os/libc.h"
#include "base/word.h"

enum verdict { VALID, MALFORMED, NEGATIVE, FRACTION, TOO_LARGE };
enum { EXPONENT_MAX = 100000 };

/* mantissa * 10^tens * 2^twos. Zeros wait in `tens` until another digit follows them. */
struct number {
    uint128 mantissa;
    int64_t tens, twos;
    bool overflowed;
};

struct scanner {
    const char *at, *end;
};

struct unit {
    const char *name;
    unsigned factor;
    int tens, twos;
};

static const struct unit count_units[] = {{"", 1, 0, 0},    {"k", 1, 3, 0},   {"m", 1, 6, 0},
                                          {"b", 1, 9, 0},   {"g", 1, 9, 0},   {"t", 1, 12, 0},
                                          {"ki", 1, 0, 10}, {"mi", 1, 0, 20}, {"gi", 1, 0, 30},
                                          {"ti", 1, 0, 40}, {NULL, 0, 0, 0}};

static const struct unit millisecond_units[] = {
    {"", 1, 3, 0},     {"ms", 1, 0, 0},   {"s", 1, 3, 0},     {"m", 60, 3, 0},
    {"min", 60, 3, 0}, {"h", 3600, 3, 0}, {"d", 86400, 3, 0}, {NULL, 0, 0, 0}};

static bool accept(struct scanner *in, const char *choices) {
    if (in->at == in->end || !strchr(choices, *in->at))
        return false;
    in->at++;
    return true;
}

static bool at_digit(const struct scanner *in) {
    return in->at < in->end && isdigit((unsigned char)*in->at);
}

static void multiply(struct number *number, uint64_t factor) {
    number->overflowed |= __builtin_mul_overflow(number->mantissa, factor, &number->mantissa);
}

/* Appends a run of digits and returns its length. */
static int64_t scan_digits(struct number *number, struct scanner *in) {
    int64_t length = 0;
    for (; at_digit(in); length++) {
        unsigned digit = (unsigned)(*in->at++ - '0');
        number->tens++;
        for (; digit && number->tens; number->tens--)
            multiply(number, 10);
        number->overflowed |= __builtin_add_overflow(number->mantissa, digit, &number->mantissa);
    }
    return length;
}

static bool scan_whole_part(struct number *number, struct scanner *in) {
    bool may_group = at_digit(in) && *in->at != '0';
    int64_t length = scan_digits(number, in);
    if (length == 0)
        return false;
    while (accept(in, ","))
        if (!may_group || length > 3 || scan_digits(number, in) != 3)
            return false;
    while (accept(in, "_"))
        if (scan_digits(number, in) == 0)
            return false;
    return true;
}

static bool scan_exponent(int64_t *exponent, struct scanner *in) {
    if (!at_digit(in))
        return false;
    for (*exponent = 0; at_digit(in); in->at++)
        if (*exponent < EXPONENT_MAX)
            *exponent = *exponent * 10 + (*in->at - '0');
    return true;
}

static void raise_to(struct number *number, int64_t exponent) {
    struct number base = *number;
    base.overflowed |= base.mantissa > UINT64_MAX;
    *number = (struct number){1, base.tens * exponent, 0, base.overflowed};
    for (int64_t i = 0; i < exponent; i++)
        multiply(number, (uint64_t)base.mantissa);
}

static bool scan_number(struct number *number, struct scanner *in) {
    int64_t exponent = 0;
    if (!scan_whole_part(number, in))
        return false;
    if (accept(in, "^")) {
        if (!scan_exponent(&exponent, in))
            return false;
        raise_to(number, exponent);
        return true;
    }
    if (accept(in, ".")) {
        int64_t decimals = scan_digits(number, in);
        if (decimals == 0)
            return false;
        number->tens -= decimals;
    }
    if (accept(in, "eE")) {
        bool negative = !accept(in, "+") && accept(in, "-");
        if (!scan_exponent(&exponent, in))
            return false;
        number->tens += negative ? -exponent : exponent;
    }
    return true;
}

static bool scan_unit(struct number *number, const struct scanner *in, const struct unit *unit) {
    size_t length = (size_t)(in->end - in->at);
    while (unit->name && (strlen(unit->name) != length || strncasecmp(unit->name, in->at, length)))
        unit++;
    multiply(number, unit->factor);
    number->tens += unit->tens;
    number->twos += unit->twos;
    return unit->name != NULL;
}

/* Multiplies by prime^exponent. False if that leaves a fraction. */
static bool scale(struct number *number, unsigned prime, int64_t exponent) {
    for (; exponent < 0; exponent++) {
        if (number->mantissa % prime)
            return false;
        number->mantissa /= prime;
    }
    for (; exponent > 0; exponent--)
        multiply(number, prime);
    return true;
}

static enum verdict evaluate(uint64_t *value, struct scanner in, const struct unit *units) {
    struct number number = {0};
    bool negative = accept(&in, "-");
    if (!scan_number(&number, &in) || !scan_unit(&number, &in, units))
        return MALFORMED;
    if (negative)
        return NEGATIVE;
    if (number.overflowed)
        return number.tens < 0 ? FRACTION : TOO_LARGE;
    if (!scale(&number, 5, number.tens) || !scale(&number, 2, number.tens + number.twos))
        return FRACTION;
    if (number.overflowed || number.mantissa > UINT64_MAX)
        return TOO_LARGE;
    *value = (uint64_t)number.mantissa;
    return VALID;
}

static milu_status explain(struct context *context, enum verdict verdict, const char *text,
                           const char *kind, const char *examples) {
    static const char *const causes[] = {
        [NEGATIVE] = "negative", [FRACTION] = "not a whole number"};
    if (verdict == VALID)
        return MILU_OK;
    if (verdict == TOO_LARGE)
        return context_fail(context, MILU_INVALID, "'%.200s' is too large; ask for less", text);
    return context_fail(context, MILU_INVALID, "'%.200s' is %s; write it like %s", text,
                        verdict == MALFORMED ? kind : causes[verdict], examples);
}

static struct scanner scanner_of(const char *text) {
    return (struct scanner){text, text + strlen(text)};
}

milu_status count_parse(struct context *context, uint64_t *count, const char *text) {
    return explain(context, evaluate(count, scanner_of(text), count_units), text, "not a count",
                   "1000000, 1e6, 2.5m or 2^20");
}

milu_status count_parse_bytes(struct context *context, uint64_t *bytes, const char *text) {
    struct scanner in = scanner_of(text);
    /* After a unit, as in 6gb, a small b cannot mean billions. */
    if (in.end - in.at >= 2 &&
        (in.end[-1] == 'B' || (in.end[-1] == 'b' && isalpha((unsigned char)in.end[-2]))))
        in.end--;
    return explain(context, evaluate(bytes, in, count_units), text, "not a size",
                   "6GB, 512MiB or 4096B");
}

milu_status count_parse_list(struct context *context, struct count_list *list, const char *text) {
    list->length = 0;
    for (const char *entry = text;;) {
        struct scanner in = {entry, entry + strcspn(entry, ",")};
        if (list->length == COUNT_LIST_MAX)
            return context_fail(context, MILU_INVALID, "'%.200s' has more than %d entries", text,
                                COUNT_LIST_MAX);
        bool is_group = entry[0] == '0' && isdigit((unsigned char)entry[1]);
        enum verdict verdict =
            is_group ? MALFORMED : evaluate(&list->entries[list->length++], in, count_units);
        TRY(explain(context, verdict, text, "not a list of counts",
                    "1,2,4 or 1k,1e6, with commas only between entries"));
        if (!*in.end)
            return MILU_OK;
        entry = in.end + 1;
    }
}

/* The number and unit at the start of `in`, such as the 1h of 1h30m; or all of it if it has none.
 */
static struct scanner duration_part(struct scanner in) {
    const char *start = in.at;
    if (scan_number(&(struct number){0}, &in) && in.at < in.end && isalpha((unsigned char)*in.at))
        for (in.end = in.at; isalpha((unsigned char)*in.end);)
            in.end++;
    return (struct scanner){start, in.end};
}

milu_status count_parse_duration(struct context *context, double *seconds, const char *text) {
    struct scanner rest = scanner_of(text);
    double total = 0;
    do {
        struct scanner part = duration_part(rest);
        bool lacks_unit = part.at > text && !isalpha((unsigned char)part.end[-1]); /* as in 1h30 */
        uint64_t milliseconds = 0;
        enum verdict verdict =
            lacks_unit ? MALFORMED : evaluate(&milliseconds, part, millisecond_units);
        TRY(explain(context, verdict == FRACTION ? MALFORMED : verdict, text, "not a duration",
                    "90s, 10m or 1h30m"));
        total += (double)milliseconds;
        rest.at = part.end;
    } while (rest.at < rest.end);
    *seconds = total / 1000;
    return MILU_OK;
}
