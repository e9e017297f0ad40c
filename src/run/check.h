/* The checks on pi in binary, and what they predict of its digits. */
#ifndef MILU_RUN_CHECK_H
#define MILU_RUN_CHECK_H

#include "run/run.h"

/* Bits of X past the guard: a window of 64, and 8 that its own error may spoil. */
enum { CHECK_TAIL_BITS = 72 };

/* A number with the residue mod 2^61 - 1 that its inputs predict. */
struct checked {
    struct number *value;
    uint64_t residue;
};

struct forecast {
    uint64_t hash;  /* of floor(X base^N / B^n) */
    bool past_half; /* what follows the last digit is half a digit or more */
    bool doubtful;  /* the guard bits are all 0 or all 1 */
};

/* floor(a b / B^dropped). Releases a and b. */
struct checked check_multiply(struct engine *engine, struct number *a, struct number *b,
                              uint64_t dropped);

/* Each returns MILU_WRONG, after check_fail, if it finds a fault. */
milu_status check_residue(struct run *run, struct checked pi);
milu_status check_tail(struct run *run, struct number *pi);

struct forecast check_forecast(struct run *run, struct checked pi);

/* Records which check failed, and returns MILU_WRONG. */
milu_status check_fail(struct run *run, const char *name);

#endif
