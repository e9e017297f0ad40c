/* A label such as "1 to 50", ":  1,000" or a bare "50" is known by its value: it keeps step with
 * the count of digits. So a group of digits is not mistaken for one, nor is a digit that has turned
 * into a colon. Once a file has shown its labels, one that is out of step is taken and reported. */
#include <string.h>

#include "base/word.h"
#include "digitfile/text/line.h"

/* A label may be SLIP off the count, as after a lost digit, once that is SLIPPED_MIN or more. */
enum { NUMERALS_MAX = 18, WORD_BYTES_MAX = 24, SLIP = 2, SLIPPED_MIN = 5 };

static const char *skip_spaces(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    return at;
}

static const char *skip_words(const char *at, const char *end) {
    for (int bytes = 0; at < end && !is_numeral(*at) && bytes < WORD_BYTES_MAX; at++)
        bytes += *at != ' ' && *at != '\t';
    return at;
}

static bool starts_thousand(const char *at, const char *end, bool spaced) {
    return end - at >= 4 && (*at == ',' || *at == '.' || *at == '\'' || (spaced && *at == ' ')) &&
           is_numeral(at[1]) && is_numeral(at[2]) && is_numeral(at[3]) && !is_numeral(at[4]);
}

/* Reads 1000 or 1,000 into the label, and 1 000 too if it is marked. */
static bool parse_number(struct label *label, const char *at, const char *end) {
    int numerals = 0;
    bool spaced = label->marked;
    for (label->value = 0; at < end && numerals <= NUMERALS_MAX; at++) {
        if (is_numeral(*at)) {
            label->value = 10 * label->value + digit_value(*at);
            numerals++;
        } else if (numerals && starts_thousand(at, end, spaced)) {
            label->marked = true;
        } else {
            break;
        }
    }
    label->end = at;
    return numerals > 0 && numerals <= NUMERALS_MAX;
}

/* A number or a range, whose value is its start. */
static bool parse_range(struct label *label, const char *at, const char *end) {
    static const char *const links[] = {"to", "-", u8"\u2013", ".."};
    if (!parse_number(label, at, end))
        return false;
    at = skip_spaces(label->end, end);
    for (size_t i = 0; at < end && !is_numeral(*at) && i < sizeof links / sizeof *links; i++) {
        struct label last = {0};
        if (strncmp(at, links[i], strlen(links[i])) == 0 &&
            parse_number(&last, skip_spaces(at + strlen(links[i]), end), end) &&
            last.value >= label->value) {
            *label = (struct label){label->value, last.value - label->value + 1, true, last.end};
            break;
        }
    }
    return true;
}

bool label_parse(struct label *label, const char *from, const char *end) {
    *label = (struct label){0};
    if (!parse_range(label, skip_words(from, end), end))
        return false;
    const char *closer = skip_spaces(label->end, end);
    bool ends_number = *closer == '.' && (closer[1] == ' ' || closer[1] == '\t');
    if (ends_number || (closer < end && *closer && strchr(":)]|=>", *closer))) {
        label->marked = true;
        label->end = closer + 1 + (closer[1] == ':');
    }
    return true;
}

static bool near(uint64_t a, uint64_t b, uint64_t slip) {
    return word_max(a, b) - word_min(a, b) <= slip;
}

/* Whether a number can be the next of these labels, `count` digits into the file. */
static bool fits(const struct text *text, const struct labels *labels, const struct label *label,
                 uint64_t count) {
    uint64_t value = label->value;
    if (!labels->seen)
        return label->marked && near(value, count, count < SLIPPED_MIN ? 0 : SLIP);
    /* A bare number that is out of step is a label only where every line has one. */
    bool usual = label->marked || labels->seen >= text->lines;
    if (near(value, labels->value + count - labels->count, usual ? SLIP : 0))
        return true;
    if (!usual)
        return false;
    if (value == labels->value + 1 && (!labels->are_positions || labels->seen == 1))
        return true;
    bool full_line = count - labels->count + SLIP >= text->width;
    return labels->seen > 1 &&
           (label->marked || (full_line && value > labels->value && value < 4 * count));
}

bool label_before(const struct text *text, struct label *label, const struct line *line) {
    const char *first = skip_spaces(line->start, line->end);
    if (!label_parse(label, first, line->end))
        return false;
    bool worded = !is_numeral(*first);
    if (!label->marked && (worded || (*label->end != ' ' && *label->end != '\t')))
        return false;
    bool alone = skip_spaces(label->end, line->end) == line->end;
    return !alone && fits(text, &text->before, label, text->count);
}

/* A label that runs to the end of the line. The value of a range is its last position. */
static bool parse_to_end(struct label *label, const char *at, const char *end, bool marked) {
    *label = (struct label){.marked = marked};
    if (!parse_range(label, at, end) || skip_words(label->end, end) != end)
        return false;
    label->value += sub_saturating(label->span, 1);
    return true;
}

static bool last_group_is_label(const struct text *text, struct label *label, struct body *body,
                                const struct line *line) {
    const char *end = body->stop;
    while (end > body->start && scan_kind(text, end - 1) == BYTE_BLANK)
        end--;
    const char *group = end;
    while (group > body->start && end - group <= NUMERALS_MAX && is_numeral(group[-1]))
        group--;
    size_t digits = body->count - (size_t)(end - group);
    if (group == end || !digits || scan_kind(text, group - 1) != BYTE_BLANK ||
        !parse_to_end(label, group, line->end, false) ||
        (label->span && !near(label->span, digits, SLIP)))
        return false;
    uint64_t count = text->count + digits;
    bool round = count >= 10 && (count % 5 == 0 || count % 8 == 0);
    bool first = !text->after.seen && round && label->value == count;
    /* In a line that lost or gained a digit, a first label is still known by its own roundness. */
    first |= !text->lines && digits >= 20 && label->value % 10 == 0 && near(label->value, count, 1);
    if (!first && !fits(text, &text->after, label, count))
        return false;
    *body = (struct body){body->start, group, digits};
    return true;
}

bool label_after(const struct text *text, struct label *label, struct body *body,
                 const struct line *line) {
    if (!line->last || !body->count)
        return false;
    if (last_group_is_label(text, label, body, line))
        return true;
    const char *stop = body->stop;
    bool attached = stop < line->end && scan_kind(text, stop - 1) == BYTE_DIGIT;
    bool introduces =
        attached ? *stop && strchr(":([|", *stop) : (uint8_t)*stop > ' ' && *stop != '.';
    if (stop == line->end || !introduces ||
        !parse_to_end(label, skip_words(stop, line->end), line->end, true))
        return false;
    bool numbers_lines = !text->lines && !attached && body->count >= 20 && label->value <= 1;
    return numbers_lines || fits(text, &text->after, label, text->count + body->count);
}

void label_record(struct text *text, struct labels *labels, const struct label *label) {
    if (!labels->seen) {
        labels->are_positions = near(label->value, text->count, SLIP);
        /* Labels before lines may count from 0 or from 1. */
        labels->value = labels == &text->before ? label->value : 0;
        labels->count = labels == &text->before ? text->count : 0;
    }
    uint64_t expected = labels->value + text->count - labels->count;
    if (labels->seen == 1 && label->value != expected && label->value == labels->value + 1)
        labels->are_positions = false;
    if (labels->are_positions && label->value != expected && !text->odd_label.line)
        text->odd_label = (struct odd_label){text->place.line, label->value, expected};
    labels->seen++;
    labels->value = label->value;
    labels->count = text->count;
}

bool label_heading(struct label *heading, const struct line *line, uint64_t count) {
    *heading = (struct label){0};
    for (const char *at = line->start; at < line->end; at++) {
        struct label label = {0};
        if (!is_numeral(*at))
            continue;
        bool starts_word = at == line->start || !is_letter(at[-1]);
        if (parse_number(&label, at, line->end) && starts_word && !is_letter(*label.end) &&
            count >= 10 && near(label.value, count, SLIP))
            *heading = label;
        if (heading->value == count || heading->value == count + 1)
            break;
        at = label.end - 1;
    }
    return heading->value != 0;
}
