/* Names the constant that a file holds in place of the expected one. */
#ifndef MILU_DIGITFILE_IDENTIFY_H
#define MILU_DIGITFILE_IDENTIFY_H

#include "digitfile/opening.h"
#include "digitfile/source.h"

enum { IDENTIFY_TEXT_BYTES = 40 };

struct identity {
    char name[sizeof((struct constant *)0)->name]; /* as --constant takes it; "" if unknown */
};

/* `text` is how a number starts, in lower case and without blanks: "2.71828", or "271828" or
 * "71828". `base` is tried first. The K of sqrtK and logK follows from the number's value. A name
 * is given only if there are too many digits for a chance match to be likely. */
struct identity identify(const char *text, unsigned base);

/* MILU_INVALID, with the name of the other constant if that is known, or else how it starts. */
milu_status identify_refuse(const struct source *source, const struct constant_start *expected,
                            const struct identity *found, const char *text);

/* MILU_INVALID, with what the unread text is instead: empty, binary, or without such a number. */
milu_status identify_no_digits(const struct source *source, const struct constant_start *expected);

/* A text's number, as far as it tells whose digits they are. */
struct spelling {
    char text[IDENTIFY_TEXT_BYTES]; /* as `identify` takes it, but in either case and with any sign
                                     */
    unsigned base;
    enum likeness likeness; /* of the fraction to the expected one */
    bool has_wrong_whole;
};

/* Refuses a sign, a wrong integer part, another base, and any constant that can be named. Pi is
 * what is expected when nothing is asked for, so its fraction may follow "0.", and another fraction
 * is read all the same, with its name in *other. */
milu_status identify_check(struct identity *other, const struct source *source,
                           const struct constant_start *expected, struct spelling number);

#endif
