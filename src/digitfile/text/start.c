/* Finds the first digit after the point.
 *
 * Prose above the digits has numerals too, and may well quote pi. So the first half of this file
 * lists the candidates: numbers that start as pi does, have a point, lead the file or fill a line.
 * The second half reads each on trial. The first to go on for a thousand digits wins; failing that,
 * the longest. Only the fraction is searched for; what stands before it, "3." included, is checked
 * afterwards. */
#include <string.h>

#include "base/count.h"
#include "base/word.h"
#include "digitfile/opening.h"
#include "digitfile/text/line.h"

struct candidate {
    const char *first; /* the first digit of the fraction */
    const char *whole; /* the part before the point, or NULL */
    char point;        /* '.', ',' or 0 */
    struct opening opening;
    enum likeness likeness;
    unsigned base;
    const char *separators; /* between its digits, besides blanks */
    size_t group;           /* digits before the first blank on its line, or 0 if there is none */
    bool leads;             /* nothing stands before it in the file */
    bool wide;              /* it starts a line that has many digits and nothing else */
};

struct finder {
    const char *top, *at;        /* the start of the text, and the next byte */
    const char *end;             /* of the search */
    unsigned base;               /* asked for, or 0 */
    struct opening decimal, hex; /* of pi */
    bool leading;                /* no word has been passed yet */
};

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

static struct opening opening_at(const char *at, unsigned base) {
    struct opening opening = {{0}};
    for (int count = 0; count < OPENING_DIGITS && at; count++) {
        opening.digits[count] = (char)(*at++ | 0x20);
        if (!is_digit(*at, base))
            at = next_digit(at, base);
    }
    return opening;
}

/* Reads the digits at `at` in both bases, and keeps the reading that is more like pi. If neither
 * is, the base that was asked for decides, or else the presence of hex letters. */
static void detect_base(const struct finder *finder, struct candidate *number, const char *at) {
    struct opening decimal = opening_at(at, 10);
    struct opening hex = opening_at(at, 16);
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

/* Looks back for an integer part and a point. One on an earlier line counts only if it is "3." or
 * stands alone, since a sentence may end in a number too. */
static void find_whole(const struct finder *finder, struct candidate *number) {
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

static void find_grouping(const struct finder *finder, struct candidate *number) {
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
static bool starts_like_pi(const struct finder *finder, struct candidate *number, const char *at) {
    const char *next = *at == '3' ? next_digit(at + 1, 16) : NULL;
    if (next) {
        detect_base(finder, number, next);
        number->whole = number->likeness ? at : NULL;
    }
    if (!number->whole)
        detect_base(finder, number, at);
    return number->likeness && (finder->leading || strlen(number->opening.digits) >= BARE_DIGITS);
}

static bool is_candidate(const struct finder *finder, struct candidate *number, const char *at) {
    *number = (struct candidate){.first = at};
    find_whole(finder, number);
    bool is_whole = is_one_of(*finder->at, ".,") && finder->at - at <= 2 &&
                    (*finder->at == '.' || (finder->leading && *at == '3'));
    if (is_whole && !number->point)
        return false;
    if (number->point)
        detect_base(finder, number, at);
    else if (!starts_like_pi(finder, number, at))
        number->likeness = LIKE_NOTHING;
    if (number->point && *number->whole != '3' && strlen(number->opening.digits) < SURE_DIGITS)
        number->likeness = LIKE_NOTHING; /* any short number is within one digit of pi */

    /* A one-digit label before pi looks like pi with one digit added; the next word is then better.
     */
    const char *next = next_digit(finder->at, 16);
    if (number->likeness != LIKE_PI && next && (!number->point || at[-1] != number->point)) {
        struct candidate later = {0};
        if (starts_like_pi(finder, &later, next) && strlen(later.opening.digits) >= SURE_DIGITS)
            return false;
    }
    find_grouping(finder, number);
    number->leads =
        back_over(number->whole ? number->whole : at, finder->top, " \t\r\n") == finder->top;
    bool pointed = number->point == '.' || (number->point && (number->leads || number->wide));
    return number->likeness || pointed || number->leads || number->wide;
}

/* Gives the next candidate. A NUL must follow the bytes. */
static bool next_candidate(struct finder *finder, struct candidate *number) {
    while (finder->at < finder->end) {
        const char *word = finder->at;
        while (is_numeral(*finder->at) || is_letter(*finder->at))
            finder->at++;
        bool found = finder->at > word && is_digit(*word, 16) && is_candidate(finder, number, word);
        finder->leading &= finder->at == word;
        finder->at += finder->at == word;
        if (found)
            return true;
    }
    return false;
}

enum { ENOUGH_DIGITS = 1000, FEW_DIGITS = 10, TRIALS_MAX = 2000 };

static void begin_at(struct text *text, const struct candidate *number, const char *top) {
    *text = (struct text){.base = number->base, .mid_line = true, .like_pi = number->likeness};
    scan_set_kinds(text, number->separators);
    const char *prefix_end = number->whole ? number->whole : number->first;
    const char *line = number->first;
    while (line > top && line[-1] != '\n' && line[-1] != '\r' && number->first - line < TEXT_MARGIN)
        line--;
    struct label label;
    if (prefix_end < line)
        prefix_end = number->first;
    if (label_parse(&label, line, prefix_end))
        label_record(text, &text->before, &label);
    if (number->whole && *number->whole == '3')
        memcpy(text->whole, number->point == ',' ? "3," : "3.", number->point ? 2 : 1);
}

/* How good a start the number is, from 0 to ENOUGH_DIGITS. */
static uint64_t score_candidate(const struct candidate *number, struct source source) {
    struct text text;
    char digits[ENOUGH_DIGITS + TEXT_LINE_MAX];
    size_t length = 0;
    begin_at(&text, number, source.at);
    text.trial = source.ended = true;
    source.at = number->first;
    bool damaged = text_read(&text, &source, digits, &length, ENOUGH_DIGITS) != MILU_OK;
    bool few = text.footer.open && text.count < FEW_DIGITS;
    if (text.count == 0 || (few && !number->likeness && !number->point))
        return 0;
    if (!number->likeness && !number->point && !number->wide)
        return 1; /* perhaps a year on the line above */
    if (text.count >= ENOUGH_DIGITS)
        return ENOUGH_DIGITS;
    bool starts_file = number->leads && number->point && number->first[-1] == number->point;
    if (damaged && number->likeness && (starts_file || text.count >= FEW_DIGITS))
        return ENOUGH_DIGITS - 1; /* to be reported, and not passed over for what follows it */
    if (few && !number->leads && !damaged)
        return 0;
    bool quoted = text.footer.open && text.footer.first_line == 0; /* prose on the same line */
    return quoted ? word_min(text.count, FEW_DIGITS + text.count / 100) : text.count;
}

/* Digits that start as pi does are preferred to others, unless they are only a few. */
static bool find_best(struct candidate *best, const struct source *source, unsigned base) {
    struct finder finder = {source->at,        source->at,        source->end, base,
                            opening_of_pi(10), opening_of_pi(16), true};
    struct candidate number;
    uint64_t best_score = 0;
    int trials[2] = {0};
    while (best_score < 2 * ENOUGH_DIGITS && next_candidate(&finder, &number)) {
        if (trials[number.likeness != LIKE_NOTHING]++ >= TRIALS_MAX)
            continue;
        uint64_t score = score_candidate(&number, *source);
        if (number.likeness)
            score += score >= FEW_DIGITS ? ENOUGH_DIGITS : score;
        if (score <= best_score)
            continue;
        best_score = score;
        *best = number;
        if (score == ENOUGH_DIGITS && source->end - number.first > TEXT_PIECE)
            finder.end = number.first + TEXT_PIECE; /* pi may yet start on the next line */
        else if (number.likeness && score > ENOUGH_DIGITS)
            finder.end = source->end;
    }
    return best_score > 0;
}

static milu_status fail_no_digits(const struct source *source, bool binary) {
    const char *cause = "holds no digits of pi; they should start '3.14159' or '3.243f6'";
    if (binary)
        cause = "holds NUL bytes and has no .ycd header, so it is UTF-16, an archive or other "
                "binary data; give plain text or whole .ycd files";
    else if (source->at + strspn(source->at, " \t\r\n") == source->end && source->ended)
        cause = "is empty; give a file of digits";
    else if (!source->ended)
        cause = "holds no digits of pi in its first MiB; they should start '3.14159' or '3.243f6'";
    return context_fail(source->context, MILU_INVALID, "%s %s", source->name, cause);
}

static milu_status check_is_pi(const struct candidate *number, const struct source *source,
                               unsigned base) {
    unsigned other = number->likeness ? 0 : opening_other_base(&number->opening);
    if (other)
        return context_fail(source->context, MILU_INVALID,
                            "%s holds pi in base %u; only bases 10 and 16 can be read",
                            source->name, other);
    int whole_length = number->whole ? (int)strspn(number->whole, "0123456789") : 0;
    bool is_three = whole_length == 1 && *number->whole == '3';
    bool is_fraction = whole_length == 1 && *number->whole == '0' && number->likeness;
    if (number->point && number->whole && !is_three && !is_fraction)
        return context_fail(source->context, MILU_INVALID,
                            "%s holds another constant, which starts %.*s.%s, and not pi; check "
                            "that it is the right file",
                            source->name, (int)word_min(whole_length, 20), number->whole,
                            number->opening.digits);
    if (base && base != number->base)
        return context_fail(source->context, MILU_INVALID, "%s holds %s digits; drop --base %u",
                            source->name, digit_base_name(number->base), base);
    return MILU_OK;
}

milu_status text_start(struct text *text, struct source *source, unsigned base) {
    TRY(source_need(source, SOURCE_BYTES));
    if (strncmp(source->at, u8"\ufeff", 3) == 0)
        source->at += 3;
    struct candidate number = {0};
    bool found = find_best(&number, source, base);
    const char *nul = memchr(source->at, '\0', source_available(source));
    bool sure = number.likeness && strlen(number.opening.digits) > 2;
    bool binary = nul && (!found || (!sure && nul < number.first + TEXT_MARGIN));
    if (!found || binary)
        return fail_no_digits(source, binary);
    TRY(check_is_pi(&number, source, base));

    begin_at(text, &number, source->at);
    text->place = (struct place){1, 1};
    for (const char *at = source->at; at < number.first; at++) {
        if (at == number.whole)
            text->lines_above = text->place.line - 1;
        if (*at == '\n' || (*at == '\r' && at[1] != '\n'))
            text->place = (struct place){text->place.line + 1, 1};
        else
            text->place.column += (*at & 0xc0) != 0x80;
    }
    if (!number.whole)
        text->lines_above = text->place.line - 1;
    text->first_column = text->place.column;
    text->group = number.group;
    source->at = number.first;
    return MILU_OK;
}
