/* Finds the first digit after the point.
 *
 * Prose above the digits has numerals too, and may well quote pi. So the first half of this file
 * lists the candidates: numbers that start as pi does, have a point, lead the file or fill a line.
 * The second half reads each on trial. The first to go on for a thousand digits wins; failing that,
 * the longest. Only the fraction is searched for; what stands before it, "3." included, is checked
 * afterwards. Pi and its "3." stand here for whichever constant is expected. */
#include <string.h>

#include "base/count.h"
#include "base/os/libc.h"
#include "base/word.h"
#include "digitfile/opening.h"
#include "digitfile/text/line.h"

struct candidate {
    const char *first; /* the first digit of the fraction */
    const char *whole; /* the part before the point, or NULL */
    size_t whole_length;
    char point; /* '.', ',' or 0 */
    struct opening opening;
    enum likeness likeness;
    unsigned base;
    const char *separators; /* between its digits, besides blanks */
    size_t group;           /* digits before the first blank on its line, or 0 if there is none */
    bool leads;             /* nothing stands before it in the file */
    bool wide;              /* it starts a line that has many digits and nothing else */
};

struct finder {
    const char *top, *at; /* the start of the text, and the next byte */
    const char *end;      /* of the search */
    unsigned base;        /* asked for, or 0 */
    const struct constant_start *expected;
    struct opening decimal, hex; /* of that */
    struct integer_text decimal_whole, hex_whole;
    bool leading; /* no word has been passed yet */
};

enum { GAP_BYTES_MAX = 256, BARE_DIGITS = 4, SURE_DIGITS = 8, WIDE_DIGITS = 20 };

static const char numerals[] = "0123456789", hex_digits[] = "0123456789abcdefABCDEF";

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

static bool is_integer(const char *whole, size_t length, const struct integer_text *integer) {
    return whole && length == integer->length - 1 && strncasecmp(whole, integer->text, length) == 0;
}

static bool is_either_integer(const struct finder *finder, const char *whole, size_t length) {
    return is_integer(whole, length, &finder->decimal_whole) ||
           is_integer(whole, length, &finder->hex_whole);
}

/* The digits at one place, as they read in one base. */
struct reading {
    struct opening opening;
    size_t length;
    enum likeness likeness;
    bool is_sure;
};

static struct reading read_in(const char *at, unsigned base, const struct opening *expected) {
    struct reading reading = {.opening = opening_at(at, base)};
    reading.length = strlen(reading.opening.digits);
    reading.likeness = opening_likeness(&reading.opening, expected);
    reading.is_sure = reading.likeness && reading.length >= SURE_DIGITS;
    return reading;
}

/* An integer part above 9 tells the base. Otherwise the reading wins that is more like pi; a
 * fraction that starts with zeros can be like it in both. If neither is, the base that was asked
 * for decides, or else the presence of hex letters. */
static bool is_hex(const struct finder *finder, const struct candidate *number,
                   const struct reading *decimal, const struct reading *hex) {
    bool whole_is_hex = is_integer(number->whole, number->whole_length, &finder->hex_whole);
    if (whole_is_hex != is_integer(number->whole, number->whole_length, &finder->decimal_whole))
        return whole_is_hex;
    if (decimal->likeness == LIKE_SAME && hex->likeness == LIKE_SAME)
        return finder->base ? finder->base == 16
                            : hex->length > decimal->length && finder->expected->fraction;
    if (hex->is_sure || decimal->is_sure)
        return hex->is_sure && (!decimal->is_sure || hex->likeness > decimal->likeness);
    if (finder->base)
        return finder->base == 16;
    bool runs_on = number->point && hex->length == OPENING_DIGITS;
    if (runs_on && strspn(number->whole, numerals) < number->whole_length)
        return true;
    if (hex->likeness == LIKE_SAME || decimal->likeness == LIKE_SAME)
        return hex->likeness == LIKE_SAME;
    const char *at = number->first, *letter = strpbrk(hex->opening.digits, "abcdef");
    if (letter && runs_on && (!decimal->likeness || decimal->length < BARE_DIGITS))
        return true;
    return letter && strpbrk(letter + 1, "abcdef") &&
           strspn(at, hex_digits) >= strspn(at, numerals) + BARE_DIGITS;
}

static void detect_base(const struct finder *finder, struct candidate *number, const char *at) {
    struct reading decimal = read_in(at, 10, &finder->decimal);
    struct reading hex = read_in(at, 16, &finder->hex);
    number->first = at;
    number->base = is_hex(finder, number, &decimal, &hex) ? 16 : 10;
    number->opening = (number->base == 16 ? hex : decimal).opening;
    number->likeness = (number->base == 16 ? hex : decimal).likeness;
}

static const char *back_over(const char *at, const char *top, const char *set) {
    for (int bytes = 0; at > top && bytes < GAP_BYTES_MAX && is_one_of(at[-1], set); bytes++)
        at--;
    return at;
}

/* Looks back from `from` for an integer part and a point. One on an earlier line counts only if it
 * is "3." or stands alone, since a sentence may end in a number too. */
static void find_whole(const struct finder *finder, struct candidate *number, const char *from,
                       const char *digits) {
    const char *gap = back_over(from, finder->top, " \t\r\n\\");
    if (gap == finder->top || !is_one_of(gap[-1], ".,"))
        return;
    const char *whole = back_over(gap - 1, finder->top, digits);
    if (whole > finder->top && is_letter(whole[-1]) && (whole[-1] | 0x20) != 'x') /* a word's end */
        whole = back_over(gap - 1, finder->top, numerals);
    size_t length = (size_t)(gap - 1 - whole);
    const char *before = back_over(whole, finder->top, " \t");
    bool expected = is_either_integer(finder, whole, length);
    bool alone = before == finder->top || is_one_of(before[-1], "=\r\n");
    bool own_line = memchr(gap, '\n', (size_t)(from - gap));
    if (length && (gap == number->first || expected || (alone && own_line))) {
        number->whole = whole;
        number->whole_length = length;
        number->point = gap[-1];
    }
}

static void find_grouping(const struct finder *finder, struct candidate *number) {
    const char *start = number->whole ? number->whole : number->first;
    const char *before = back_over(start, finder->top, " \t");
    const char *digits = number->base == 16 ? hex_digits : numerals;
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

/* Whether the digits from `at` start as pi does, with or without its 3. Zeros need a point, since
 * they start alike at every position. */
static bool starts_as_expected(const struct finder *finder, struct candidate *number,
                               const char *at) {
    const struct integer_text *integers[] = {&finder->decimal_whole, &finder->hex_whole};
    detect_base(finder, number, at);
    if (!finder->expected->fraction)
        return false;
    for (int i = 0; i < 2 && !number->whole; i++) {
        struct candidate with = {.whole = at, .whole_length = integers[i]->length - 1};
        if (!is_integer(at, with.whole_length, integers[i]))
            continue;
        const char *next = next_digit(at + with.whole_length, 16);
        if (next)
            detect_base(finder, &with, next);
        if (with.likeness && with.likeness >= number->likeness)
            *number = with;
    }
    return number->likeness && (finder->leading || strlen(number->opening.digits) >= BARE_DIGITS);
}

/* The start of a first label, such as "1 to 50", that stands before `at` on its line or alone on
 * the line above; or NULL. */
static const char *first_label(const struct finder *finder, const char *at) {
    const char *end = back_over(at, finder->top, " \t\r\n");
    const char *line = end;
    while (line > finder->top && !is_one_of(line[-1], "\r\n") && end - line < GAP_BYTES_MAX)
        line--;
    struct label label;
    bool found = label_parse(&label, line, end) && label.end == end && label.value <= 1;
    return found && (label.marked || end - back_over(end, line, numerals) == 1) ? line : NULL;
}

/* Hex letters before the point are prose if the fraction is decimal. Above a label of pi, so is a
 * longer number, such as a year. */
static void read_pointed(const struct finder *finder, struct candidate *number, const char *at) {
    const char *const digits[] = {hex_digits, numerals};
    for (int i = 0; i < 2; i++) {
        *number = (struct candidate){.first = at};
        find_whole(finder, number, at, digits[i]);
        const char *label = number->point ? NULL : first_label(finder, at);
        if (label)
            find_whole(finder, number, label, digits[i]);
        if (!number->point)
            return;
        detect_base(finder, number, at);
        if (!number->likeness || !finder->expected->fraction)
            return;
        if (label && finder->expected->is_pi && number->whole_length > 1)
            *number = (struct candidate){.first = at};
        if (!number->point || number->base == 16 ||
            strspn(number->whole, numerals) == number->whole_length)
            return;
    }
}

static bool is_candidate(const struct finder *finder, struct candidate *number, const char *at) {
    read_pointed(finder, number, at);
    size_t length = (size_t)(finder->at - at);
    bool is_expected = is_either_integer(finder, at, length);
    bool before_comma = finder->leading && (is_expected || *at == *finder->decimal_whole.text);
    bool is_whole = is_one_of(*finder->at, ".,") && (length <= 2 || is_expected) &&
                    (*finder->at == '.' || before_comma);
    if (is_whole && !number->point)
        return false;
    if (!number->point && !starts_as_expected(finder, number, at))
        number->likeness = LIKE_NOTHING;
    if (number->point && !is_either_integer(finder, number->whole, number->whole_length) &&
        strlen(number->opening.digits) < SURE_DIGITS)
        number->likeness = LIKE_NOTHING; /* any short number is within one digit of pi */

    /* A one-digit label before pi looks like pi with one digit added; the next word is then better.
     */
    const char *next = next_digit(finder->at, 16);
    if (number->likeness != LIKE_SAME && next && (!number->point || at[-1] != number->point)) {
        struct candidate later = {0};
        if (starts_as_expected(finder, &later, next) && strlen(later.opening.digits) >= SURE_DIGITS)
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

static void begin_at(struct text *text, const struct candidate *number, const char *top,
                     const struct constant_start *expected) {
    *text = (struct text){.base = number->base,
                          .integer = integer_text(expected->integer_part, number->base),
                          .mid_line = true,
                          .like_expected = number->likeness};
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
    if (is_integer(number->whole, number->whole_length, &text->integer)) {
        memcpy(text->whole, text->integer.text, number->whole_length);
        text->whole[number->whole_length] = number->point;
    }
}

/* How good a start the number is, from 0 to ENOUGH_DIGITS. */
static uint64_t score_candidate(const struct candidate *number, struct source source,
                                const struct constant_start *expected) {
    struct text text;
    char digits[ENOUGH_DIGITS + TEXT_LINE_MAX];
    size_t length = 0;
    begin_at(&text, number, source.at, expected);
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

/* The right integer part and a run of wrong digits, first in the file, are no title. */
static bool opens_wrongly(const struct finder *finder, const struct candidate *number) {
    return number->leads && number->point && !number->likeness &&
           is_either_integer(finder, number->whole, number->whole_length) &&
           strspn(number->first, number->base == 16 ? hex_digits : numerals) >= FEW_DIGITS;
}

/* Digits that start as pi does are preferred to others, unless they are only a few. */
static bool find_best(struct candidate *best, const struct source *source,
                      const struct constant_start *expected, unsigned base) {
    struct finder finder = {.top = source->at,
                            .at = source->at,
                            .end = source->end,
                            .base = base,
                            .expected = expected,
                            .decimal = opening_of(expected, 10),
                            .hex = opening_of(expected, 16),
                            .decimal_whole = integer_text(expected->integer_part, 10),
                            .hex_whole = integer_text(expected->integer_part, 16),
                            .leading = true};
    struct candidate number;
    uint64_t best_score = 0;
    int trials[2] = {0};
    while (best_score < 2 * ENOUGH_DIGITS && next_candidate(&finder, &number)) {
        if (opens_wrongly(&finder, &number)) {
            *best = number;
            return true;
        }
        if (trials[number.likeness != LIKE_NOTHING]++ >= TRIALS_MAX)
            continue;
        uint64_t score = score_candidate(&number, *source, expected);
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

static milu_status fail_no_digits(const struct source *source,
                                  const struct constant_start *expected, bool binary) {
    if (binary)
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

/* The start of the number as `identify` takes it. */
static void spell(char text[IDENTIFY_TEXT_BYTES], const struct candidate *number) {
    size_t length = number->whole ? word_min(number->whole_length, INTEGER_TEXT_MAX - 1) : 0;
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(number->whole[i] | 0x20);
    if (number->point)
        text[length++] = '.';
    for (const char *at = number->first; at && length < IDENTIFY_TEXT_BYTES - 1;
         at = next_digit(at + 1, 16))
        text[length++] = (char)(*at | 0x20);
    text[length] = '\0';
}

/* Refuses a wrong integer part, and any constant that can be named. Pi is what is expected when
 * nothing is asked for, so there a fraction may follow "0.", and one that only has the right
 * integer part or none is read all the same, with its name in *other. */
static milu_status check_constant(struct identity *other, const struct candidate *number,
                                  const struct source *source,
                                  const struct constant_start *expected, unsigned base) {
    struct integer_text integer = integer_text(expected->integer_part, number->base);
    bool is_fraction =
        expected->is_pi && number->whole_length == 1 && *number->whole == '0' && number->likeness;
    bool is_wrong =
        number->whole && !is_integer(number->whole, number->whole_length, &integer) && !is_fraction;
    const char *sign = number->whole ? back_over(number->whole, source->at, "-") : NULL;
    if (sign && sign + 1 == number->whole &&
        (sign == source->at || is_one_of(sign[-1], " \t\r\n=")))
        return context_fail(source->context, MILU_INVALID,
                            "%s holds a negative number, and %s is positive; check its sign",
                            source->name, expected->name);
    char start[IDENTIFY_TEXT_BYTES];
    spell(start, number);
    /* The logarithms of neighbours, too, can differ in one digit of their openings. */
    bool is_near = number->likeness == LIKE_NEARLY && !number->opening.digits[OPENING_DIGITS - 1];
    if (is_wrong || (number->likeness != LIKE_SAME && !is_near))
        *other = identify(start, base ? base : number->base);
    if (strcmp(other->name, expected->name) == 0)
        *other = (struct identity){""};
    unsigned other_base =
        number->likeness || *other->name ? 0 : opening_other_base(&number->opening, expected);
    if (other_base)
        return context_fail(source->context, MILU_INVALID,
                            "%s holds %s in base %u; only bases 10 and 16 can be read",
                            source->name, expected->name, other_base);
    if (is_wrong || (*other->name && !expected->is_pi))
        return identify_refuse(source, expected, other, start);
    if (base && base != number->base)
        return context_fail(source->context, MILU_INVALID, "%s holds %s digits; drop --base %u",
                            source->name, digit_base_name(number->base), base);
    return MILU_OK;
}

/* Whether a number stands right before the digits, with a point or with no word before it on its
 * line. */
static bool follows_number(const struct candidate *number, const char *top) {
    const char *end = back_over(number->first, top, " \t\r\n\\.,");
    const char *start = back_over(end, top, number->base == 16 ? hex_digits : numerals);
    const char *before = back_over(start, top, " \t");
    bool has_point = *end == '.' && before < start;
    return start < end && (before == top || is_one_of(before[-1], "=\r\n") || has_point);
}

milu_status text_start(struct text *text, struct source *source,
                       const struct constant_start *expected, unsigned base) {
    TRY(source_need(source, SOURCE_BYTES));
    if (strncmp(source->at, u8"\ufeff", 3) == 0)
        source->at += 3;
    struct candidate number = {0};
    bool found = find_best(&number, source, expected, base);
    const char *nul = memchr(source->at, '\0', source_available(source));
    bool sure = number.likeness && strlen(number.opening.digits) > 2;
    bool binary = nul && (!found || (!sure && nul < number.first + TEXT_MARGIN));
    if (!found || binary)
        return fail_no_digits(source, expected, binary);
    struct identity other = {""};
    TRY(check_constant(&other, &number, source, expected, base));

    begin_at(text, &number, source->at, expected);
    text->other = other;
    text->follows_number = !number.whole && follows_number(&number, source->at);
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
