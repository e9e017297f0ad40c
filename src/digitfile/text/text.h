/* Digits from UTF-8 text, in the layouts that people publish. Five rules cover them:
 *
 *   start.c   The digits start at the longest number that opens as the constant does.
 *   read.c    From there on, each line is [label] digits and blanks [label].
 *   scan.c    Punctuation and HTML tags are blanks only if they part the first digits.
 *   label.c   A number is a label only if it keeps step with the count of digits or of lines.
 *   footer.c  Any other text ends the digits. If they go on in it, the file is refused.
 *
 * The rules keep two promises: verify does not succeed while digits go on unread, and no position
 * shifts in silence. So nothing among the digits is ever passed over on a guess. */
#ifndef MILU_DIGITFILE_TEXT_TEXT_H
#define MILU_DIGITFILE_TEXT_TEXT_H

#include "digitfile/identify.h"
#include "digitfile/integer_part.h"

enum {
    TEXT_PIECE = 4096, /* a longer line is read in pieces */
    TEXT_MARGIN = 256, /* room for a label or a tag; the last piece is about this long at least */
    TEXT_LINE_MAX = TEXT_PIECE + TEXT_MARGIN,
    TEXT_HEAD = 30
};

struct place {
    uint64_t line, column; /* from 1, in characters */
};

struct text {
    unsigned base;
    struct integer_text integer;      /* of the expected constant, in that base */
    char whole[INTEGER_TEXT_MAX + 1]; /* as the file has it: for pi "3.", "3,", "3" or "" */
    size_t unpointed;                 /* its digits, if they run on into the fraction */
    char separators[8];               /* that count as blanks; '<' stands for all tags */
    enum likeness like_expected;
    struct identity other; /* the constant that the digits are like instead */
    bool follows_number;   /* that is a wrong integer part, unless it proves to be a label */
    bool trial;            /* a start is being tried, so stop at a footer */

    uint64_t count;           /* digits so far */
    char head[TEXT_HEAD + 1]; /* the first of them */
    struct place place;       /* of the next byte */
    bool mid_line, after_blank_line, is_ruled, jumped, ended;
    uint64_t lines_above, lines, headings;
    uint64_t origin;                   /* the offset of the first digit */
    uint64_t width, last_width, group; /* digits in the widest line, the last, the first group */
    struct labels {
        uint64_t seen, value, count; /* how many, the last one, and the digits before it */
        bool are_positions;          /* rather than line numbers */
    } before, after;
    struct odd_label {
        uint64_t line, value, count;
    } odd_label; /* the first that disagrees with the count; line 0 if none */
    struct footer {
        enum { FOOTER_NONE, FOOTER_HEADINGS, FOOTER_FINAL } state; /* digits may follow headings */
        uint64_t heading;                                          /* the position named, or 0 */
        struct place place;
        char quote[24], first_digits[256];
        uint64_t first_line, offset, bytes, digits, others;
        uint64_t first_number; /* its length */
        uint64_t point_line;   /* of a second integer part and point, or 0 */
    } footer;                  /* the text after the last digit so far */

    uint64_t watched; /* a position whose place is wanted, or 0 */
    struct place watched_place;
};

/* One label before the lines proves nothing: it may be prose before the first digit. */
static inline bool text_has_labels(const struct text *text) {
    return text->before.seen > 1 || text->after.seen || text->headings;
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

/* MILU_INVALID if the footer holds `next`, the constant's digits after the last that was read. */
milu_status text_check_footer(const struct text *text, const struct source *source,
                              const char *next);

#endif
