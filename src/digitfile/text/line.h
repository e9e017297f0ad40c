/* What the files of the text reader share. */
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

struct census {
    size_t digits;
    size_t others;  /* bytes that are neither digits, blanks nor the ":" and "," of labels */
    size_t letters; /* those of them that are */
};

struct label {
    uint64_t value;
    uint64_t span; /* of a range, or 0 */
    bool marked;   /* by more than blanks, so it cannot be a group of digits */
    const char *end;
};

/* text_scan.c */
void scan_set_kinds(struct text *text, const char *separators);
size_t scan_wide_blank(const char *at); /* the length of a blank of several bytes, or 0 */
struct body scan_body(const struct text *text, char *digits, const char *from, const char *limit);
size_t scan_clean(char *digits, const char *bytes, size_t count, unsigned base); /* whole blocks */
struct census scan_census(const struct text *text, const char *from, const char *end);
struct place scan_place(const struct text *text, const struct line *line, const char *byte);

static inline enum byte_kind scan_kind(const struct text *text, const char *byte) {
    return (enum byte_kind)text->kinds[(uint8_t)*byte];
}

/* text_fast.c. Takes what needs no judgement, up to about `wanted` digits; often nothing. */
size_t fast_take(struct text *text, struct source *source, char *digits, size_t wanted);

/* Whether a line is the start of a second copy that has no "3." to give it away. */
static inline bool text_starts_again(const struct text *text, const char *digits, size_t count) {
    enum { SURE = 20 };
    size_t skipped = *text->whole && *digits == '3';
    return text->whole[1] != '.' && text->count >= SURE && count >= SURE + skipped &&
           text->like_pi && memcmp(digits + skipped, text->head, SURE) == 0;
}

/* text_label.c */
bool label_parse(struct label *label, const char *from, const char *end);
bool label_before(const struct text *text, struct label *label, const struct line *line);
/* Shortens the body if the label was its last group. */
bool label_after(const struct text *text, struct label *label, struct body *body,
                 const struct line *line);
void label_record(struct text *text, struct labels *labels, const struct label *label);
/* Finds, in a line without digits, a numeral at or near `count`: "Places 1001 to 2000". */
bool label_heading(struct label *heading, const struct line *line, uint64_t count);

/* text_footer.c. `stop` is the first byte that is no digit or blank. */
bool footer_follows_digits(const struct body *body, const struct line *line);
milu_status footer_take_rest(struct text *text, const struct source *source,
                             const struct line *line, const char *stop);
milu_status footer_take_line(struct text *text, const struct source *source,
                             const struct line *line, const char *stop);
milu_status footer_fail_repeated(const struct text *text, const struct source *source);

#endif
