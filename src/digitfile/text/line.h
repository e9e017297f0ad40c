/* A line of text, and what the files of the text reader can ask of one. */
#ifndef MILU_DIGITFILE_TEXT_LINE_H
#define MILU_DIGITFILE_TEXT_LINE_H

#include <string.h>

#include "digitfile/digit.h"
#include "digitfile/text/text.h"

/* A line without its line end, or a piece of a long one. */
struct line {
    const char *start, *end;
    bool first, last; /* whether it starts and ends its line */
};

/* A stretch of digits and blanks. */
struct body {
    const char *start, *stop;
    size_t count;
};

/* How many bytes of each kind a stretch has. */
struct census {
    size_t digits;
    size_t others;  /* bytes that are neither digits, blanks nor the ":" and "," of labels */
    size_t letters; /* among the others */
};

/* A number beside the digits that counts them, or counts their lines. */
struct label {
    uint64_t value;
    uint64_t span; /* of a range, or 0 */
    bool marked;   /* has punctuation, so it cannot be a group of digits */
    const char *end;
};

/* line.c */
/* `separators` count as blanks too. */
void scan_set_kinds(struct text *text, const char *separators);
size_t scan_wide_blank(const char *at); /* the length of a blank of several bytes, or 0 */
/* Copies the digits, in lower case, up to the first byte that is neither digit nor blank. */
struct body scan_body(const struct text *text, char *digits, const char *from, const char *limit);
/* Copies blocks of LANES_BLOCK bytes while they hold only digits, and returns how many bytes. */
size_t scan_clean(char *digits, const char *bytes, size_t count, unsigned base);
struct census scan_census(const struct text *text, const char *from, const char *end);
struct place scan_place(const struct text *text, const struct line *line, const char *byte);

static inline enum byte_kind scan_kind(const struct text *text, const char *byte) {
    return (enum byte_kind)text->kinds[(uint8_t)*byte];
}

/* label.c */
bool label_parse(struct label *label, const char *from, const char *end);
bool label_before(const struct text *text, struct label *label, const struct line *line);
/* Shortens the body if the label was its last group. */
bool label_after(const struct text *text, struct label *label, struct body *body,
                 const struct line *line);
void label_record(struct text *text, struct labels *labels, const struct label *label);
/* Finds, in a line without digits, a numeral at or near `count`: "Places 1001 to 2000". */
bool label_heading(struct label *heading, const struct line *line, uint64_t count);

/* footer.c. `stop` is the first byte that is no digit or blank. */
/* Whether the body is the last of the digits, rather than a number that starts a line of prose. */
bool footer_follows_digits(const struct text *text, const struct body *body,
                           const struct line *line);
milu_status footer_take_rest(struct text *text, const struct source *source,
                             const struct line *line, const char *stop);
milu_status footer_take_line(struct text *text, const struct source *source,
                             const struct line *line, const char *stop);
milu_status footer_fail_repeated(const struct text *text, const struct source *source);

#endif
