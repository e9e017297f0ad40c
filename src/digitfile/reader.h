/* The digits of a text file or a .ycd set, through a window that slides along them. */
#ifndef MILU_DIGITFILE_READER_H
#define MILU_DIGITFILE_READER_H

#include "digitfile/text/text.h"
#include "digitfile/ycd_set.h"

enum {
    READER_KEEP_MAX = 8 << 10,
    READER_SLACK = 128 /* bytes after the window that vector loops may read */
};

struct reader_request {
    const char *const *paths; /* several are the blocks of one set; "-" is standard input */
    size_t count;
    const struct constant_start *expected; /* what the files should hold; NULL for pi */
    unsigned base;                         /* 10, 16, or 0 to tell by the file */
    const char *spool; /* a folder where a pipe is copied so that it can be read twice; or NULL */
    /* Only part of the digits is wanted. Blocks may be missing elsewhere, and seeking may jump over
     * text that seems to be one line. */
    bool partial;
};

struct reader {
    struct context *context;
    struct constant_start expected;
    unsigned base;
    const char *phase; /* under which to report progress, or NULL */

    char *digits; /* the window, in ASCII and lower case */
    size_t length;
    uint64_t before; /* digits before the window */
    bool ended;      /* none come after it */

    bool is_ycd, partial;
    struct source source;
    struct ycd_set set;
    struct text text, first_text;
};

/* Starts with an empty window. Needs reader_close even after a failure. */
milu_status reader_open(struct context *context, struct reader *reader,
                        const struct reader_request *request);
void reader_close(struct reader *reader);

/* Drops all but the last `keep` digits, up to READER_KEEP_MAX, and adds those that come next. */
milu_status reader_advance(struct reader *reader, size_t keep);

/* Makes the window hold `position`, or else end. Going back needs a file or a spool. */
milu_status reader_seek(struct reader *reader, uint64_t position);

/* Copies `count` digits from `position`. *copied is less only at the end. */
milu_status reader_copy(struct reader *reader, char *digits, size_t *copied, uint64_t position,
                        size_t count);

/* The last position in the window; once that has ended, the number of digits. */
static inline uint64_t reader_reach(const struct reader *reader) {
    return reader->before + reader->length;
}

/* MILU_INVALID if right digits would leave the integer part in doubt. It needs the whole file to
 * have been read. A wrong integer part before a point is refused already by reader_open. */
milu_status reader_check_integer_part(const struct reader *reader);

/* MILU_INVALID if what was taken for a footer holds `next`, a dozen or more of the constant's
 * digits after the last that was read. It needs the whole file to have been read. */
milu_status reader_check_footer(const struct reader *reader, const char *next);

struct location {
    const char *file;
    struct place place; /* in text */
    uint64_t offset;    /* of the word, in a .ycd block */
};

/* Where in its file the digit at `position` stands. There must be such a digit. */
milu_status reader_locate(struct reader *reader, struct location *location, uint64_t position);

#endif
