/* Digits from text, in the layouts that people publish.
 *
 * A file is prose, then lines of digits, then a footer; only the digits are needed. A line of
 * digits is [label] digits and blanks [label]. Whatever else stands among such lines is damage,
 * never skipped, since every later position would be wrong. The bytes are taken as UTF-8.
 *
 *   start.c   finds the first digit              label.c   tells labels from digits
 *   read.c    reads from there on, and seeks     footer.c  tells a footer from damage
 *   line.c    the loops over a line's bytes
 */
#ifndef MILU_DIGITFILE_TEXT_TEXT_H
#define MILU_DIGITFILE_TEXT_TEXT_H

#include "digitfile/identify.h"
#include "digitfile/integer_part.h"
#include "digitfile/source.h"

enum {
    TEXT_PIECE = 4096, /* a longer line is read in pieces */
    TEXT_MARGIN = 256, /* the last piece is at least about this long, so it holds a whole label */
    TEXT_LINE_MAX = TEXT_PIECE + TEXT_MARGIN,
    TEXT_HEAD = 30
};

enum byte_kind { BYTE_BLANK, BYTE_DIGIT, BYTE_OTHER };

struct place {
    uint64_t line, column; /* from 1, in characters */
};

/* What is known of the labels that stand before the lines of digits, or after them. */
struct labels {
    uint64_t seen;
    uint64_t value, count; /* the last one, and the digits before it */
    bool are_positions;    /* rather than line numbers */
};

/* What follows the last digit so far. */
struct footer {
    bool open;        /* there is such text */
    bool closed;      /* and it is more than rules and headings, so no digit may follow */
    uint64_t heading; /* the position that it names, if it is a label; else 0 */
    struct place place;
    char quote[24];
    uint64_t first_line, offset, bytes, digits, others;
    uint64_t point_line; /* of a second integer part and point, or 0 */
};

struct text {
    unsigned base;
    struct integer_text integer; /* of the expected constant, in that base */
    uint8_t kinds[256];          /* enum byte_kind */
    uint64_t count;              /* digits so far */
    struct place place;          /* of the next byte */
    bool mid_line, after_blank_line, ended;
    bool trial;           /* a candidate start is being tried, so stop at a footer */
    char head[TEXT_HEAD]; /* the first digits */
    struct labels before, after;
    uint64_t headings; /* labels on lines of their own */
    struct footer footer;

    /* The layout, as far as it has been read. */
    char whole[INTEGER_TEXT_MAX + 1]; /* for pi "3.", "3,", "3" or "" */
    bool follows_number;              /* in place of that: a label, or a wrong integer part */
    bool like_expected, jumped;
    struct identity other; /* the constant that the digits are like instead */
    uint64_t lines_above, first_column, lines;
    uint64_t width, group; /* digits in the widest line and in the first group; 0 if unknown */
    struct odd_label {
        uint64_t line, value, count;
    } odd_label; /* the first that disagrees with the count; line 0 if none */

    uint64_t watched; /* a position whose place is wanted, or 0 */
    struct place watched_place;
};

/* One label before the lines proves nothing: it may be prose before the first digit. */
static inline bool text_has_labels(const struct text *text) {
    return text->before.seen > 1 || text->after.seen;
}

/* Moves the source to the first digit after the point. `base` is 10, 16, or 0 to detect it. */
milu_status text_start(struct text *text, struct source *source,
                       const struct constant_start *expected, unsigned base);

/* Adds digits in lower case at digits[*length] until *length reaches `wanted` or the text ends.
 * There must be room for `wanted` + TEXT_LINE_MAX. */
milu_status text_read(struct text *text, struct source *source, char *digits, size_t *length,
                      size_t wanted);

/* Moves towards `count` digits without reading those between, if the text looks like one line. */
milu_status text_jump(struct text *text, struct source *source, uint64_t count);

#endif
