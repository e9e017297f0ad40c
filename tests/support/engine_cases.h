/* One list of cases that every engine must pass, against GMP. */
#ifndef MILU_TESTS_ENGINE_CASES_H
#define MILU_TESTS_ENGINE_CASES_H

#include <gmp.h>

#include "engine/number.h"

struct engine_subject {
    const char *name;
    /* Each case opens engines with lowered thresholds and a random thread count. */
    milu_status (*open)(struct engine **engine, const struct engine_setup *setup);
    uint64_t limbs; /* the largest size to try */
    int rounds;     /* random trials in each case */
    bool small;     /* its capacity may be as little as 512 KiB */
};

/* Returns the number of cases that failed. */
int engine_cases_run(const struct engine_subject *tested);

/* T, Q and P by GMP. This Q keeps its power of two. */
void exact_sums(mpz_t sums[PQT_PARTS], const struct series *series, uint64_t first, uint64_t last);
void sums_init(mpz_t sums[PQT_PARTS]);
void sums_clear(mpz_t sums[PQT_PARTS]);

/* The engine's T, Q and P of a range equal GMP's. */
void engine_assert_sums(struct engine *engine, struct term_range terms, bool with_p);

#endif
