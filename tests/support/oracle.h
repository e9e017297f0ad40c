/* Digits that share nothing with the program: from MPFR, or by other formulas in GMP alone. */
#ifndef MILU_TESTS_ORACLE_H
#define MILU_TESTS_ORACLE_H

#include "base/tuning.h"
#include "constants/constants.h"
#include "run/digits.h"

/* The constant of that name, by its second formula if a ' follows. The last 64 stay valid. */
const struct constant *constant_of(const char *name);

/* Every formula, with the ends of the range of K. The most unlike come first. */
enum { SAMPLE_CONSTANTS = 20 };
const struct constant *sample_constant(unsigned index);

/* Digits of the constant that are not much more work than so many of pi. */
uint64_t digits_like_pi(const struct constant *constant, uint64_t digits);

/* The digits after the point, for the caller to free. */
char *oracle_digits(const struct constant *constant, uint64_t count, unsigned base);

/* hash61 of 10^6 or 10^7 decimals, as FLINT gives it; 0 for any other. */
uint64_t published_hash(const struct constant *constant, uint64_t digits);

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

/* Caps the request's memory at the least that its plan admits, which the refusal of less must name.
 */
void limit_to_least_memory(struct context *context, struct digits_request *request);

/* Thresholds so low that a few thousand digits take every path. */
struct tuning tuning_lowered(uint64_t *seed);

#endif
