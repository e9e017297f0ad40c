#include "digitfile/text_number.h"

#include <string.h>

#include "digitfile/text/line.h"

enum { GAP_BYTES_MAX = 256, BARE_DIGITS = 4, SURE_DIGITS = 8, WIDE_DIGITS = 20 };

static bool is_one_of(char byte, const char *set) {
    return byte && strchr(set, byte);
}

/* The next digit, if only blanks, line ends and separators stand before it. */
static const char *next_digit(const char *at, unsigned base) {
    for (const char *from = at; at - from < GAP_BYTES_MAX;) {
        size_t blank = is_one_of(*at, " \t\r\n\\,;") ? 1 : scan_wide_blank(at);
        if (!blank)
            break;
        at += blank;
    }
    return is_digit(*at, base) ? at : NULL;
}

static struct opening gather(const char *at, unsigned base) {
    struct opening opening = {{0}};
    for (int count = 0; count < OPENING_DIGITS && at; count++) {
        opening.digits[count] = (char)(*at++ | 0x20);
        if (!is_digit(*at, base))
            at = next_digit(at, base);
    }
    return opening;
}

/* Sets the opening, its likeness to pi and the base that goes with that. */
static void judge(const struct number_finder *finder, struct number_start *number, const char *at) {
    struct opening decimal = gather(at, 10);
    struct opening hex = gather(at, 16);
    enum likeness as_decimal = opening_likeness(&decimal, &finder->decimal);
    enum likeness as_hex = opening_likeness(&hex, &finder->hex);
    bool hex_is_sure = as_hex && strlen(hex.digits) >= SURE_DIGITS;
    bool decimal_is_sure = as_decimal && strlen(decimal.digits) >= SURE_DIGITS;
    bool is_hex = hex_is_sure || as_hex > as_decimal;
    if (!hex_is_sure && (decimal_is_sure || finder->base))
        is_hex = !decimal_is_sure && finder->base == 16;
    else if (!hex_is_sure && as_hex != LIKE_PI && as_decimal != LIKE_PI)
        is_hex = strspn(at, "0123456789abcdefABCDEF") >= strspn(at, "0123456789") + BARE_DIGITS &&
                 strpbrk(hex.digits, "abcdef") &&
                 strpbrk(strpbrk(hex.digits, "abcdef") + 1, "abcdef");
    number->first = at;
    number->base = is_hex ? 16 : 10;
    number->opening = is_hex ? hex : decimal;
    number->likeness = is_hex ? as_hex : as_decimal;
}

static const char *back_over(const char *at, const char *top, const char *set) {
    for (int bytes = 0; at > top && bytes < GAP_BYTES_MAX && is_one_of(at[-1], set); bytes++)
        at--;
    return at;
}

/* Looks back for a whole part and a point. Across a line end, they must not be the end of prose. */
static void find_whole(const struct number_finder *finder, struct number_start *number) {
    const char *gap = back_over(number->first, finder->top, " \t\r\n\\");
    if (gap == finder->top || !is_one_of(gap[-1], ".,"))
        return;
    const char *whole = back_over(gap - 1, finder->top, "0123456789");
    const char *before = back_over(whole, finder->top, " \t");
    bool three = gap - whole == 2 && *whole == '3';
    bool alone = before == finder->top || is_one_of(before[-1], "=\r\n");
    bool own_line = memchr(gap, '\n', (size_t)(number->first - gap));
    if (whole < gap - 1 && (gap == number->first || three || (alone && own_line))) {
        number->whole = whole;
        number->point = gap[-1];
    }
}

static void describe(const struct number_finder *finder, struct number_start *number) {
    const char *start = number->whole ? number->whole : number->first;
    const char *before = back_over(start, finder->top, " \t");
    const char *digits = number->base == 16 ? "0123456789abcdefABCDEF" : "0123456789";
    size_t run = 0;
    while (run < GAP_BYTES_MAX && is_one_of(number->first[run], digits))
        run++;
    const char *after = number->first + run;
    const char *next = run < GAP_BYTES_MAX ? next_digit(after, number->base) : NULL;
    bool same_line = next && next > after && strcspn(after, "\r\n") >= (size_t)(next - after);
    number->group = same_line ? run : 0;
    number->separators = next && is_one_of(*after, ",;") ? ",;" : "";
    if (before > finder->top && is_one_of(before[-1], "\"'|")) /* source code, or a table */
        number->separators = "\"'|+,;";
    number->wide = (before == finder->top || is_one_of(before[-1], "\r\n")) &&
                   (run >= WIDE_DIGITS || (same_line && run >= 5 && strspn(next, digits) == run));
}

/* Whether the digits from `at` start as pi does, with or without its 3. */
static bool judge_bare(const struct number_finder *finder, struct number_start *number,
                       const char *at) {
    const char *next = *at == '3' ? next_digit(at + 1, 16) : NULL;
    if (next) {
        judge(finder, number, next);
        number->whole = number->likeness ? at : NULL;
    }
    if (!number->whole)
        judge(finder, number, at);
    return number->likeness && (finder->leading || strlen(number->opening.digits) >= BARE_DIGITS);
}

static bool consider(const struct number_finder *finder, struct number_start *number,
                     const char *at) {
    *number = (struct number_start){.first = at};
    find_whole(finder, number);
    bool is_whole = is_one_of(*finder->at, ".,") && finder->at - at <= 2 &&
                    (*finder->at == '.' || (finder->leading && *at == '3'));
    if (is_whole && !number->point)
        return false;
    if (number->point)
        judge(finder, number, at);
    else if (!judge_bare(finder, number, at))
        number->likeness = LIKE_NOTHING;
    if (number->point && *number->whole != '3' && strlen(number->opening.digits) < SURE_DIGITS)
        number->likeness = LIKE_NOTHING; /* any short number is within one digit of pi */

    /* A label before the digits would pass for one added digit. */
    const char *next = next_digit(finder->at, 16);
    if (number->likeness != LIKE_PI && next && (!number->point || at[-1] != number->point)) {
        struct number_start later = {0};
        if (judge_bare(finder, &later, next) && strlen(later.opening.digits) >= SURE_DIGITS)
            return false;
    }
    describe(finder, number);
    number->leads =
        back_over(number->whole ? number->whole : at, finder->top, " \t\r\n") == finder->top;
    bool pointed = number->point == '.' || (number->point && (number->leads || number->wide));
    return number->likeness || pointed || number->leads || number->wide;
}

void number_finder_init(struct number_finder *finder, const char *top, const char *end,
                        unsigned base) {
    *finder =
        (struct number_finder){top, top, end, base, opening_of_pi(10), opening_of_pi(16), true};
}

bool number_find(struct number_finder *finder, struct number_start *number) {
    while (finder->at < finder->end) {
        const char *word = finder->at;
        while (is_numeral(*finder->at) || is_letter(*finder->at))
            finder->at++;
        bool found = finder->at > word && is_digit(*word, 16) && consider(finder, number, word);
        finder->leading &= finder->at == word;
        finder->at += finder->at == word;
        if (found)
            return true;
    }
    return false;
}
