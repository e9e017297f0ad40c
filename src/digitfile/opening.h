/* The opening of a number is the first dozen digits of its fraction. A file's is compared with a
 * constant's to find where the digits start, in which base, and whose they are; never to decide
 * whether they are right. */
#ifndef MILU_DIGITFILE_OPENING_H
#define MILU_DIGITFILE_OPENING_H

#include "base/word.h"
#include "run/constant.h"

enum { OPENING_DIGITS = 12 };

enum likeness {
    LIKE_NOTHING,
    LIKE_NEARLY, /* but for one digit changed, lost or added */
    LIKE_SAME
};

struct opening {
    char digits[OPENING_DIGITS + 1];
};

/* How a constant starts, in any base. */
struct constant_start {
    uint128 fraction; /* its first bits; 0 only for a whole number, such as sqrt49 */
    uint64_t integer_part;
    char name[sizeof((struct constant *)0)->name];
    bool is_pi;
};

/* The first `count` digits of the fraction, up to LAST_DIGITS, and a NUL. They take a millisecond
 * on this thread, whatever the device of the context, which gets only the message of a failure. */
milu_status opening_compute(struct context *context, char *digits, const struct constant *constant,
                            unsigned count, unsigned base);

milu_status constant_start_compute(struct context *context, struct constant_start *start,
                                   const struct constant *constant);

/* In a base from 2 to 16. */
struct opening opening_of(const struct constant_start *start, unsigned base);

enum likeness opening_likeness(const char *digits, const struct constant_start *start,
                               unsigned base);

/* The base other than 10 and 16 in which the constant, or its fraction, starts with these digits;
 * or 0. */
unsigned opening_other_base(const char *digits, const struct constant_start *start);

#endif
