/* A label such as "1 to 50", ":  1,000" or a bare "50" is known by its value: it keeps step with
 * the count of digits or of lines. So a group of digits is not mistaken for one, nor is a digit
 * that has turned into a colon. Once a file has shown its labels, one that is out of step is taken
 * and reported. */
#include "digitfile/text/line.h"

/* A label may be SLIP off the count, as after a lost digit. */
enum { NUMERALS_MAX = 18, WORD_BYTES_MAX = 24, SLIP = 2 };

static const char *skip_words(const char *separators, const char *at, const char *end) {
    for (int bytes = 0; (at = scan_blanks(separators, at, end)) < end; at++)
        if (is_numeral(*at) || bytes++ == WORD_BYTES_MAX)
            break;
    return at;
}

/* 1000 or 1,000; and 1 000 too, if it is marked already. */
static struct label parse_number(const char *at, const char *end, bool marked) {
    struct label label = {.marked = marked, .last_number = at};
    int numerals = 0;
    for (; at < end && numerals <= NUMERALS_MAX; at++) {
        if (is_numeral(*at)) {
            label.value = 10 * label.value + digit_value(*at);
            numerals++;
        } else if (numerals && is_one_of(*at, marked ? ",.' " : ",.'") &&
                   scan_group(at + 1, at + 5, 10) == 3) {
            label.marked = true;
        } else {
            break;
        }
    }
    label.end = numerals && numerals <= NUMERALS_MAX ? at : NULL;
    return label;
}

static struct label parse_range(const char *at, const char *end, bool marked) {
    static const char *const links[] = {"to", "-", u8"\u2013", ".."};
    struct label first = parse_number(at, end, marked);
    at = first.end ? scan_blanks("", first.end, end) : end;
    for (size_t i = 0; at < end && !is_numeral(*at) && i < sizeof links / sizeof *links; i++) {
        if (strncmp(at, links[i], strlen(links[i])) != 0)
            continue;
        struct label last = parse_number(scan_blanks("", at + strlen(links[i]), end), end, false);
        if (last.end && last.value >= first.value)
            return (struct label){first.value, last.value - first.value + 1, true, last.last_number,
                                  last.end};
    }
    return first;
}

struct label label_parse(const char *separators, const char *at, const char *end) {
    struct label label = parse_range(skip_words(separators, at, end), end, false);
    const char *mark = label.end ? scan_blanks("", label.end, end) : end;
    if (mark < end && (is_one_of(*mark, ":)]|=>") || (*mark == '.' && is_one_of(mark[1], " \t")))) {
        label.marked = true;
        label.end = mark + 1 + (mark + 1 < end && mark[1] == ':');
    }
    return label;
}

/* A label that runs to the end of the line. The value of a range is its last position. */
static struct label parse_to_end(const struct text *text, const char *at, const char *end,
                                 bool marked) {
    struct label label = parse_range(at, end, marked);
    label.value += sub_saturating(label.span, 1);
    bool ends = label.end && !is_digit(*label.end, text->base) &&
                skip_words(text->separators, label.end, end) == end;
    return ends ? label : (struct label){0};
}

/* Whether a number can be the next of these labels, `count` digits into the file. */
static bool fits(const struct text *text, const struct labels *labels, struct label label,
                 uint64_t count) {
    uint64_t since = count - labels->count, expected = labels->value + since;
    if (!labels->seen)
        return label.marked && near(label.value, count, count > 2 * SLIP ? SLIP : !count);
    /* A bare number that is out of step is a label only where most lines have one. */
    if (!label.marked && 2 * labels->seen <= text->lines)
        return label.value == expected;
    bool is_next_line =
        label.value == labels->value + 1 && (!labels->are_positions || labels->seen == 1);
    bool is_plausible = label.marked || label.value == labels->value + text->width ||
                        (since + SLIP >= text->width && label.value > labels->value);
    return near(label.value, expected, SLIP) || is_next_line ||
           (labels->seen > 1 && is_plausible && label.value < 4 * word_max(count, expected));
}

void label_find_before(const struct text *text, struct line *line) {
    const char *first = scan_blanks(text->separators, line->start, line->end);
    struct label label = label_parse(text->separators, first, line->end);
    const char *next = label.end ? scan_blanks(text->separators, label.end, line->end) : line->end;
    /* A file's first label leaves a full line, which a colon among the digits would not. */
    size_t least = text->before.seen ? 1 : word_max(text->last_width, 1);
    if (next + least <= line->end && (label.marked || (is_numeral(*first) && next > label.end)) &&
        fits(text, &text->before, label, text->count))
        line->before = label;
}

/* A last group may equal the count by chance, so a file's first bare label must be round, and
 * follow a full line. In the first line, a digit may have been lost. */
static bool is_first_bare(const struct text *text, uint64_t value, size_t digits) {
    bool may_slip = !text->lines && value >= MANY_DIGITS && value % 10 == 0;
    return near(value, text->count + digits, may_slip) && value >= FEW_DIGITS &&
           (value % 5 == 0 || value % 8 == 0) && digits >= text->last_width;
}

void label_find_after(const struct text *text, struct line *line) {
    struct body *body = &line->body;
    size_t numerals = scan_group(body->last_group, body->stop, text->base);
    size_t digits = body->count - numerals;
    struct label label = parse_to_end(text, body->last_group, line->end, false);
    if (digits && label.end && (!label.span || near(label.span, digits, SLIP)) &&
        (fits(text, &text->after, label, text->count + digits) ||
         (!text->after.seen && is_first_bare(text, label.value, digits)))) {
        line->after = label;
        body->stop = body->last_group;
        body->count = digits;
        return;
    }
    bool attached = body->stop == body->last_group + numerals;
    if (attached ? !is_one_of(*body->stop, ":([|")
                 : (uint8_t)*body->stop <= ' ' || *body->stop == '.')
        return;
    label =
        parse_to_end(text, skip_words(text->separators, body->stop, line->end), line->end, true);
    bool numbers_lines = !text->lines && !attached && body->count >= MANY_DIGITS && label.value < 2;
    if (label.end && (numbers_lines || fits(text, &text->after, label, text->count + body->count)))
        line->after = label;
}

void label_record(struct text *text, struct labels *labels, const struct label *label) {
    bool is_before = labels == &text->before;
    if (!labels->seen) /* Labels before lines may count from 0 or from 1. */
        *labels = (struct labels){.value = is_before ? label->value : 0,
                                  .count = is_before ? text->count : 0,
                                  .are_positions = near(label->value, text->count, SLIP)};
    uint64_t expected = labels->value + text->count - labels->count;
    if (labels->seen == is_before && label->value == expected + text->unpointed)
        expected = label->value; /* they count the "3" of "31415" too */
    if (labels->seen == 1 && label->value != expected && label->value == labels->value + 1)
        labels->are_positions = false;
    if (labels->are_positions && label->value != expected && !text->odd_label.line)
        text->odd_label = (struct odd_label){text->place.line, label->value, expected};
    *labels = (struct labels){labels->seen + 1, label->value, text->count, labels->are_positions};
}

uint64_t label_heading(const struct line *line, uint64_t count) {
    struct label first = label_parse("", line->start, line->end);
    if (first.end && first.marked && scan_group(first.end, line->end, 10))
        return 0; /* digits with a mark among them, as in "86:59533" */
    uint64_t heading = 0;
    for (const char *at = line->start; at < line->end && (!heading || heading - count > 1); at++) {
        struct label label = parse_number(at, line->end, false);
        if (label.end && (at == line->start || !is_letter(at[-1])) && !is_letter(*label.end) &&
            near(label.value, count, count >= FEW_DIGITS ? SLIP : !count))
            heading = label.value;
        at = label.end ? label.end - 1 : at + scan_group(at + 1, line->end, 10) * is_numeral(*at);
    }
    return heading;
}
