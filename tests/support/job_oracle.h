/* Random multiplication jobs, and a check of their results against GMP. */
#ifndef MILU_TESTS_JOB_ORACLE_H
#define MILU_TESTS_JOB_ORACLE_H

#include "mul/cpu/job.h"
#include "support/testing.h"

enum job_kind {
    JOB_PLAIN,
    JOB_SQUARE,
    JOB_UNBALANCED,
    JOB_WINDOW,
    JOB_SHIFTED,
    JOB_WRAPPED,
    JOB_MERGE,   /* six operands, three results */
    JOB_FOLD,    /* five operands, two results */
    JOB_CHECKED, /* last, so that a multiplier without this mode can stop before it */
    JOB_KINDS
};

/* A shape in which no cyclic_length exceeds `limbs`, which is 8 or more. */
struct product_shape job_random_shape(enum job_kind kind, uint64_t limbs, uint64_t *seed);

/* Allocates operands and results at their exact sizes, fills the first and spoils the second. */
void job_init(struct job *job, const struct product_shape *shape, enum fill fill, uint64_t *seed);
void job_init_random(struct job *job, enum job_kind kind, uint64_t limbs, enum fill fill,
                     uint64_t *seed);
void job_clear(struct job *job);

/* Fails the running test unless the results are what the shape's mode promises. */
void job_check(const struct job *job);

#endif
