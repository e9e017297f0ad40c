/* A line of text, and what the files of the text reader can ask of one. */
#ifndef MILU_DIGITFILE_TEXT_LINE_H
#define MILU_DIGITFILE_TEXT_LINE_H

#include <string.h>

#include "base/word.h"
#include "digitfile/digit.h"
#include "digitfile/text/text.h"

#define TEXT_SEPARATORS ",;\"'|+<"
#define TEXT_GAPS TEXT_SEPARATORS "\r\n"

/* The digits that are more than a year or a count, and more than any number in prose. */
enum { FEW_DIGITS = 10, MANY_DIGITS = 20 };

struct label {
    uint64_t value, span;          /* the first number, and the length of a range or 0 */
    bool marked;                   /* has punctuation, so it cannot be a group of digits */
    const char *last_number, *end; /* `end` is NULL if there is no label */
};

/* A line without its line end, or a piece of a long one. */
struct line {
    const char *start, *end;
    bool first, last; /* whether it starts and ends its line */
    struct label before, after;
    struct body {
        const char *start, *last_group, *stop;
        size_t count;
    } body; /* the digits and blanks between the labels */
};

static inline bool near(uint64_t a, uint64_t b, uint64_t slip) {
    return word_max(a, b) - word_min(a, b) <= slip;
}

/* scan.c */
/* The code point at `at`, or 0 for a byte that is not UTF-8. */
uint32_t scan_character(const char *at, size_t *length);
const char *scan_blanks(const char *separators, const char *at, const char *end);
/* Copies the digits, in lower case, up to the first byte that is neither digit nor blank. */
struct body scan_body(const struct text *text, char *digits, const char *at, const char *end);
size_t scan_group(const char *at, const char *end, unsigned base);
/* `number` is where the number starts on its `line`, and `at` its first digit after the point. */
void scan_learn_separators(struct text *text, const char *line, const char *number, const char *at,
                           const char *end);
/* The next run of letters and numerals that starts as a number does, outside any tag; or NULL. */
const char *scan_word(const char **cursor, const char *end);
struct place scan_place(struct place place, const char *from, const char *to);

/* label.c */
/* Words, a number or a range, and a closing mark: the label, if the text starts with one. */
struct label label_parse(const char *separators, const char *at, const char *end);
void label_find_before(const struct text *text, struct line *line);
/* Shortens the body if the label was its last group. */
void label_find_after(const struct text *text, struct line *line);
void label_record(struct text *text, struct labels *labels, const struct label *label);
/* The number in a line of prose that is at or near `count`, as in "Places 51 to 100"; or 0. */
uint64_t label_heading(const struct line *line, uint64_t count);

/* footer.c */
/* Whether the whole line is other text, though it may start with a number. */
bool footer_claims(const struct text *text, const struct line *line);
/* Takes the line as other text, from its start or from where its body stops. */
milu_status footer_take(struct text *text, const struct source *source, const struct line *line,
                        const char *from);
milu_status footer_fail_repeated(const struct text *text, const struct source *source);

#endif
