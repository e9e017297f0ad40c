/* Tells a footer from damage. Text after a digit is a footer only if the digits do not go on, so it
 * is read to the end of the file, and watched for anything that looks like them. */
#include "base/count.h"
#include "base/os/libc.h"
#include "digitfile/text/line.h"

enum {
    LINE_DIGITS = 30, /* make a line of digits, if it has nothing else but a label */
    LABEL_BYTES = 8,
    TABLE_DIGITS = 200, /* make a table of digits, if the footer holds little else */
    PADDING_BYTES = 8   /* NULs that a program may leave at the end */
};

/* The bytes of a stretch that are not blank. */
struct census {
    size_t digits, letters;
    size_t others; /* letters included, but not the ':' and ',' of labels */
};

static struct census take_census(const struct text *text, const char *at, const char *end) {
    struct census census = {0};
    for (; (at = scan_blanks(text->separators, at, end)) < end; at++) {
        bool is_other = !is_digit(*at, text->base);
        census.digits += !is_other;
        census.letters += is_other && is_letter(*at);
        census.others += is_other && !is_one_of(*at, ":,");
    }
    return census;
}

milu_status footer_fail_repeated(const struct text *text, const struct source *source) {
    uint64_t line = text->footer.point_line;
    char second[64];
    snprintf(second, sizeof second, "a second '%s' stands", text->integer.text);
    return context_fail(source->context, MILU_INVALID,
                        "%s is damaged: %s at line %s, as if pasted twice; keep one copy",
                        source->name, line ? second : "the digits start again",
                        count_grouped(line ? line : text->place.line).text);
}

static milu_status fail_at(const struct text *text, const struct source *source, struct place place,
                           const char *what, const char *remedy) {
    if (text->footer.point_line)
        return footer_fail_repeated(text, source);
    return context_fail(
        source->context, MILU_INVALID, "%s is damaged: line %s, column %s has %s; %s", source->name,
        count_grouped(place.line).text, count_grouped(place.column).text, what, remedy);
}

static milu_status fail_stray(const struct text *text, const struct source *source,
                              const struct line *line) {
    const char *stray = line->body.stop;
    size_t length;
    uint32_t code = scan_character(stray, &length);
    bool is_utf8 = code || !*stray;
    char what[64];
    snprintf(what, sizeof what,
             !is_utf8                    ? "byte 0x%02x, so the file is not UTF-8"
             : code > ' ' && code < 0x7f ? "'%c' among %s digits"
                                         : "U+%04X among %s digits",
             is_utf8 ? code : (uint8_t)*stray, digit_base_name(text->base));
    return fail_at(text, source, scan_place(text->place, line->start, stray), what,
                   is_utf8
                       ? "correct it"
                       : "convert it, as 'iconv -f CP1252 -t UTF-8' does from Windows' encoding");
}

static milu_status fail_going_on(const struct text *text, const struct source *source,
                                 uint64_t line) {
    char what[96];
    snprintf(what, sizeof what, "'%s' and the digits go on %s%s", text->footer.quote,
             line ? "at line " : "after it", line ? count_grouped(line).text : "");
    return fail_at(text, source, text->footer.place, what, "remove what stands between them");
}

/* The integer part and the point, as a second copy would have them. */
static const char *pointed_whole(const struct text *text) {
    return strchr(text->whole, ',') ? text->whole : text->integer.text;
}

bool footer_claims(const struct text *text, const struct line *line) {
    const struct body *body = &line->body;
    if (line->after.end || body->count >= MANY_DIGITS ||
        (line->before.end && (body->count >= 4 || body->stop == line->end)))
        return false;
    if (body->stop < line->end) { /* "2021 edition" or "3.", but not "1989..." or "1989</p>" */
        struct census rest = take_census(text, body->stop, line->end);
        return !body->count || !strncmp(body->start, pointed_whole(text), text->integer.length) ||
               ((rest.letters || rest.digits) && strncmp(body->stop, "</", 2) != 0);
    }
    if (body->count >= FEW_DIGITS)
        return false;
    /* A year below a rule or a total, unless such lines have parted the digits all along. */
    if (text->footer.heading)
        return !text->headings && text->footer.heading <= text->count;
    if (text->footer.state)
        return !text->is_ruled || text->last_width < text->width;
    return text->last_width >= MANY_DIGITS && text->count % 10 == 0 &&
           label_heading(line, text->count) == text->count;
}

/* What programs print after a number without changing its value: an exponent of zero, as in "E+00",
 * or Mathematica's precision, as in "`1000.". */
static bool is_suffix(const char *at) {
    size_t length = strspn(at + 1, *at == '`' ? "`0123456789." : "+-0");
    return is_one_of(*at, "eEdDpP`") && memchr(at, *at == '`' ? '.' : '0', length + 1) &&
           length < LINE_DIGITS && !is_numeral(at[length + 1]) && !is_letter(at[length + 1]);
}

/* Whether the character at which the body stops has taken the place of a digit. A line that it
 * begins or nearly so could as well be a date or a time, so there more digits must flank it. */
static bool is_stray(const struct text *text, const struct line *line, struct census census,
                     bool is_whole) {
    const char *stop = line->body.stop;
    char digits[TEXT_LINE_MAX];
    size_t length;
    scan_character(stop, &length);
    size_t before = line->body.count;
    size_t after = scan_body(text, digits, stop + length, line->end).count;
    bool alone = census.others <= length;
    if (is_whole)
        return (alone && before + after >= (text->after_blank_line ? FEW_DIGITS - 1 : 4)) ||
               (*stop != '.' && before && before + after >= FEW_DIGITS);
    bool attached = stop > line->start && is_digit(stop[-1], text->base);
    bool runs_on = is_digit(stop[length], text->base) &&
                   (attached || (after >= 2 && !is_letter(*stop) && !is_one_of(*stop, "([#")));
    return !is_suffix(stop) && (runs_on || after >= FEW_DIGITS || (census.digits && alone) ||
                                (attached && is_letter(*stop)));
}

/* Notes a "3." that nothing but the file's own first digits follow. True if there are enough of
 * those to be sure. */
static bool repeats(struct text *text, const char *at, const char *end) {
    size_t length = text->integer.length;
    const char *whole = pointed_whole(text);
    while (at < end && ((*at | 0x20) != *whole || strncasecmp(at, whole, length) != 0))
        at++;
    if (at + length > end || take_census(text, at += length, end).letters)
        return false;
    char digits[TEXT_LINE_MAX];
    size_t count = scan_body(text, digits, at, end).count;
    size_t known = word_min(TEXT_HEAD, word_max(text->count, 2) - 1);
    if (memcmp(digits, text->head, word_min(count, known)) != 0)
        return false;
    text->footer.point_line = text->place.line;
    return count >= known;
}

/* Keeps what the messages and text_check_footer need. */
static void note(struct text *text, const struct source *source, const struct line *line,
                 const char *from) {
    struct footer *footer = &text->footer;
    if (!footer->state)
        *footer = (struct footer){FOOTER_HEADINGS, .first_line = text->place.line,
                                  .offset = source_offset(source, from)};
    if (footer->state != FOOTER_FINAL) {
        footer->place = scan_place(text->place, line->start, from);
        memset(footer->quote, 0, sizeof footer->quote);
        for (size_t i = 0; from + i < line->end && i + 1 < sizeof footer->quote; i++)
            footer->quote[i] = (char)(from[i] >= ' ' && from[i] < 0x7f ? from[i] : '?');
    }
    for (const char *at = from; at < line->end; at++) {
        size_t run = scan_group(at, line->end, text->base);
        bool in_word = is_letter(at[run]) || (at > from && is_letter(at[-1]));
        bool is_number = !in_word || strspn(at, HEX_LETTERS) < run;
        footer->first_number = footer->digits ? footer->first_number : run;
        for (size_t i = 0; is_number && i < run; i++)
            if (footer->digits++ < sizeof footer->first_digits - 1)
                footer->first_digits[footer->digits - 1] = (char)(at[i] | 0x20);
        at += run;
    }
}

/* Whether a line of the footer looks like digits, or the whole of it so far. */
static bool goes_on(const struct text *text, struct census line) {
    bool labelled = text_has_labels(text), is_wide = text->width >= MANY_DIGITS;
    bool is_usual = line.digits && near(line.digits, text->width, is_wide);
    bool is_index = labelled && text->width == 1 && line.digits > 1 && !line.others;
    size_t room = labelled || (is_usual && is_wide) ? LABEL_BYTES : 0;
    uint64_t digits = text->footer.digits, others = text->footer.others;
    return ((is_usual || is_index || line.digits >= LINE_DIGITS) && line.others <= room) ||
           (digits >= TABLE_DIGITS && digits > 2 * others) ||
           (digits > text->count + TABLE_DIGITS / 2 && digits > others / 8);
}

milu_status footer_take(struct text *text, const struct source *source, const struct line *line,
                        const char *from) {
    struct footer *footer = &text->footer;
    bool is_first = footer->state != FOOTER_FINAL, is_whole = from == line->start && line->first;
    note(text, source, line, from);
    size_t read_as_digits = word_min((size_t)(from - line->start), text->integer.length - 1);
    if (repeats(text, from - read_as_digits, line->end))
        return footer_fail_repeated(text, source);
    struct census census = take_census(text, from, line->end);
    if (is_first && is_whole && line->last && census.digits < LINE_DIGITS && !footer->point_line) {
        uint64_t heading = label_heading(line, text->count);
        footer->heading = heading ? heading : footer->heading;
        if (heading || (line->end - from >= 3 && from + strspn(from, "-=_*~#+| \t") == line->end))
            return MILU_OK;
    }
    footer->state = FOOTER_FINAL;
    footer->others += census.others;
    if (is_first && line->body.stop < line->end && is_stray(text, line, census, is_whole))
        return fail_stray(text, source, line);
    if (memchr(from, '\0', (size_t)(line->end - from)) &&
        source_offset(source, line->end) - footer->offset > PADDING_BYTES)
        return fail_at(text, source, footer->place, "NUL bytes from there on, or soon after",
                       "copy or download the file again");
    if (census.letters && footer->point_line != text->place.line)
        footer->point_line = 0;
    return goes_on(text, census) ? fail_going_on(text, source, text->place.line) : MILU_OK;
}

/* Whether digits go on as `next` does, but for a wrong one here and there. Chance has decimals do
 * so about once in 10^7. */
static bool follow(const char *digits, const char *next) {
    int score = 0;
    while (*digits && *next && score >= -1 && score < 8)
        score += *digits++ == *next++ ? 1 : -1;
    return score == 8;
}

milu_status text_check_footer(const struct text *text, const struct source *source,
                              const char *next) {
    /* A short last line, as in "380 and so on"; then any later place, up to a quotation of pi. */
    const char *at = text->footer.first_digits;
    size_t length = text->footer.first_number;
    bool found = !strncmp(at, next, length < 3 ? 5 : word_min(length, 5));
    const char *quoted = text->count >= FEW_DIGITS ? strstr(at, text->head) : NULL;
    for (; *at && at != quoted; at++)
        for (size_t lost = 0; lost < FEW_DIGITS; lost++)
            found |= follow(at, next + lost);
    return found ? fail_going_on(text, source, 0) : MILU_OK;
}
