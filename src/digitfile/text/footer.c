/* Tells a footer from damage. Text after a digit is a footer only if no more digits follow it, so
 * it is read to the end of the file, and watched for lines that look like digits again. */
#include <stdio.h>
#include <string.h>

#include "base/count.h"
#include "base/word.h"
#include "digitfile/text/line.h"

enum {
    SURE_DIGITS = 20,    /* more than a year, a count or a phone number at the start of prose */
    RESUMED_DIGITS = 30, /* in a line of a footer, with nothing else but a label */
    LABEL_BYTES = 8,
    TABLE_DIGITS = 200, /* in a whole footer that holds little else */
    PADDING_BYTES = 8
};

/* Whether the last digit of the integer part stands here, and a point after it. */
static bool is_point(const struct text *text, const char *at) {
    char last = text->integer.text[text->integer.length - 2];
    return (is_letter(*at) ? *at | 0x20 : *at) == last && (at[1] == '.' || at[1] == ',');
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
                              const struct line *line, const char *stray) {
    char what[64];
    snprintf(what, sizeof what,
             *stray > ' ' && *stray < 0x7f ? "'%c' among %s digits" : "byte 0x%02x among %s digits",
             (uint8_t)*stray, digit_base_name(text->base));
    return fail_at(text, source, scan_place(text, line, stray), what, "correct it");
}

static milu_status fail_interrupted(const struct text *text, const struct source *source) {
    char what[96];
    snprintf(what, sizeof what, "'%s' and the digits go on at line %s", text->footer.quote,
             count_grouped(text->place.line).text);
    return fail_at(text, source, text->footer.place, what, "remove what stands between them");
}

/* Notes a "3." that nothing but the file's own first digits follow. True if there are enough of
 * those to be sure. */
static bool repeats(struct text *text, const char *from, const char *end) {
    const char *point = from;
    while (point < end && !is_point(text, point))
        point++;
    if (point + 1 >= end || scan_census(text, point + 2, end).letters)
        return false;
    char digits[TEXT_LINE_MAX];
    size_t count = scan_body(text, digits, point + 2, end).count;
    size_t known = word_min(TEXT_HEAD, word_max(text->count, 2) - 1);
    if (memcmp(digits, text->head, word_min(count, known)) != 0)
        return false;
    text->footer.point_line = text->place.line;
    return count >= known;
}

static void begin(struct text *text, const struct source *source, const struct line *line,
                  const char *from) {
    struct footer *footer = &text->footer;
    if (!footer->open)
        *footer = (struct footer){
            .open = true, .first_line = text->place.line, .offset = source_offset(source, from)};
    footer->place = scan_place(text, line, from);
    size_t length = word_min((size_t)(line->end - from), sizeof footer->quote - 1);
    for (size_t i = 0; i < length; i++)
        footer->quote[i] = (char)(from[i] >= ' ' && from[i] < 0x7f ? from[i] : '?');
    footer->quote[length] = '\0';
}

/* Reads more of a footer after which no digits may come. */
static milu_status take_closed(struct text *text, const struct source *source,
                               const struct line *line, const char *from) {
    struct footer *footer = &text->footer;
    struct census census = scan_census(text, from, line->end);
    bool labelled = text_has_labels(text);
    footer->digits += census.digits;
    footer->others += census.others;
    if (memchr(from, '\0', (size_t)(line->end - from)) &&
        source_offset(source, line->end) - footer->offset > PADDING_BYTES)
        return fail_at(text, source, footer->place, "NUL bytes from there on, or soon after",
                       "copy or download the file again");
    bool resumed = census.digits >= RESUMED_DIGITS ? census.others <= (labelled ? LABEL_BYTES : 0)
                                                   : census.digits == text->width && !census.others;
    if (resumed || (footer->digits >= TABLE_DIGITS && footer->digits > 2 * footer->others))
        return fail_interrupted(text, source);
    if (census.letters && footer->point_line != text->place.line)
        footer->point_line = 0;
    return MILU_OK;
}

bool footer_follows_digits(const struct text *text, const struct body *body,
                           const struct line *line) {
    if (!line->first || body->count >= SURE_DIGITS)
        return true;
    if (!body->count || (body->count == text->integer.length - 1 && is_point(text, body->stop - 1)))
        return false;
    for (const char *at = body->stop; at < line->end; at++)
        if (is_letter(*at) || is_numeral(*at))
            return strncmp(body->stop, "</", 2) == 0;
    return true;
}

milu_status footer_take_rest(struct text *text, const struct source *source,
                             const struct line *line, const char *stop) {
    bool attached = stop > line->start && scan_kind(text, stop - 1) == BYTE_DIGIT;
    begin(text, source, line, stop);
    text->footer.closed = true;
    if (repeats(text, stop - attached, line->end))
        return footer_fail_repeated(text, source);
    struct census census = scan_census(text, stop, line->end);
    const char *next = stop + 1;
    while (next < line->end && (*next & 0xc0) == 0x80)
        next++;
    char digits[TEXT_LINE_MAX];
    if (scan_body(text, digits, next, line->end).count >= SURE_DIGITS / 2 ||
        (attached && (is_letter(*stop) || scan_kind(text, next) == BYTE_DIGIT)) ||
        (census.digits && census.others <= 1))
        return fail_stray(text, source, line, stop);
    return take_closed(text, source, line, stop);
}

/* A horizontal rule, such as "-----". */
static bool is_rule(const struct line *line, struct census census) {
    size_t length = (size_t)(line->end - line->start);
    for (const char *at = line->start; at < line->end; at++)
        if (!*at || !strchr("-=_*~#+| \t", *at))
            return false;
    return length >= 3 && !census.digits;
}

milu_status footer_take_line(struct text *text, const struct source *source,
                             const struct line *line, const char *stop) {
    struct footer *footer = &text->footer;
    bool adjoins = !footer->open && !text->after_blank_line;
    bool was_closed = footer->closed;
    if (!was_closed)
        begin(text, source, line, line->start);
    if (repeats(text, line->start, line->end))
        return footer_fail_repeated(text, source);
    if (was_closed)
        return take_closed(text, source, line, line->start);

    struct census census = scan_census(text, line->start, line->end);
    if (line->last && census.digits < RESUMED_DIGITS && !footer->point_line) {
        struct label label;
        if (label_heading(&label, line, text->count))
            footer->heading = label.value;
        if (label.value || is_rule(line, census))
            return MILU_OK;
    }
    footer->closed = true;
    if (stop < line->end && census.others == 1 && census.digits >= (adjoins ? 4 : SURE_DIGITS))
        return fail_stray(text, source, line, stop);
    return take_closed(text, source, line, line->start);
}
