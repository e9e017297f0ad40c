/* Prose above the digits has numerals too, and may well quote pi. So each number that could be the
 * start is read on trial, and the first to go on for a thousand digits wins; failing that, the
 * longest. The search is for the fraction. What stands before it, "3." included, is only checked.
 */
#include <string.h>

#include "base/count.h"
#include "base/word.h"
#include "digitfile/opening.h"
#include "digitfile/text/line.h"
#include "digitfile/text_number.h"

enum { ENOUGH_DIGITS = 1000, FEW_DIGITS = 10, TRIALS_MAX = 2000 };

static void begin_at(struct text *text, const struct number_start *number, const char *top) {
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
static uint64_t try_number(const struct number_start *number, struct source source) {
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
    bool pinned = number->leads && number->point && number->first[-1] == number->point;
    if (damaged && number->likeness && (pinned || text.count >= FEW_DIGITS))
        return ENOUGH_DIGITS - 1; /* to be reported, and not passed over for what follows it */
    if (few && !number->leads && !damaged)
        return 0;
    bool quoted = text.footer.open && text.footer.first_line == 0; /* prose on the same line */
    return quoted ? word_min(text.count, FEW_DIGITS + text.count / 100) : text.count;
}

/* Digits that start as pi does are preferred to others, unless they are only a few. */
static bool find_number(struct number_start *best, const struct source *source, unsigned base) {
    struct number_finder finder;
    struct number_start number;
    uint64_t best_score = 0;
    int trials[2] = {0};
    number_finder_init(&finder, source->at, source->end, base);
    while (best_score < 2 * ENOUGH_DIGITS && number_find(&finder, &number)) {
        if (trials[number.likeness != LIKE_NOTHING]++ >= TRIALS_MAX)
            continue;
        uint64_t score = try_number(&number, *source);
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

static milu_status check_number(const struct number_start *number, const struct source *source,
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
    struct number_start number = {0};
    bool found = find_number(&number, source, base);
    const char *nul = memchr(source->at, '\0', source_available(source));
    bool sure = number.likeness && strlen(number.opening.digits) > 2;
    bool binary = nul && (!found || (!sure && nul < number.first + TEXT_MARGIN));
    if (!found || binary)
        return fail_no_digits(source, binary);
    TRY(check_number(&number, source, base));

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
