/* Digits that share nothing with the program: from MPFR, or by other formulas in GMP alone. */
#ifndef MILU_TESTS_ORACLE_H
#define MILU_TESTS_ORACLE_H

#include "base/tuning.h"
#include "constants/constants.h"
#include "run/digits.h"

/* The constant of that name, by its second formula if a ' follows. The last 64 stay valid. */
const struct constant *constant_of(const char *name);

/* The digits after the point, for the caller to free. */
char *oracle_digits(const struct constant *constant, uint64_t count, unsigned base);

/* A sink that compares what it is given with the oracle's digits. */
struct comparison {
    struct digit_sink sink;
    const char *expected;
    uint64_t count;
    bool differs;
};

void comparison_init(struct comparison *comparison, const char *expected, bool rewindable);

/* Asserts that a request succeeds with the expected digits, hash and last digits. */
struct digits_result assert_digits(struct context *context, const struct digits_request *request,
                                   const char *expected);

/* Thresholds so low that a few thousand digits take every path. */
struct tuning tuning_lowered(uint64_t *seed);

#endif
