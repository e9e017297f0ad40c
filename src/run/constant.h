/* A constant, as the row of steps that computes it.
 *
 * With B = 2^64, the steps leave X in number[0]: n + 1 limbs, such that X / B^n is the constant to
 * within 2^12 / B^n, or 2^8 / B^n if it has a `bbp` (docs/internals/error-budget.md). The run may
 * save a checkpoint after each step, and a later one may start from there. */
#ifndef MILU_RUN_CONSTANT_H
#define MILU_RUN_CONSTANT_H

#include <string.h>

#include "arith/checked.h"
#include "series/tail.h"

enum { CONSTANT_STEPS_MAX = 8, CONSTANT_NUMBERS_MAX = 4, CONSTANT_NAME_BYTES = 16 };

/* What the steps hand to each other. */
struct evaluation {
    struct checker *checker;
    uint64_t k;              /* the constant's */
    uint64_t limbs;          /* n */
    struct series_tail tail; /* tail(1), after a step that sums a series */
    struct checked number[CONSTANT_NUMBERS_MAX];
};

/* It has one of `series`, `make_series` and `compute`. Its names, and what they stand for, are part
 * of the format of checkpoints. */
struct constant_step {
    const char *name;
    const struct series *series;
    struct series (*make_series)(uint64_t k, uint64_t limbs);
    void (*compute)(struct evaluation *evaluation);
    const char *numbers[CONSTANT_NUMBERS_MAX]; /* that exist after it, each of n + 1 limbs */
};

struct constant {
    char name[CONSTANT_NAME_BYTES]; /* as --constant spells it */
    const char *formula;            /* as the JSON names it */
    const char *source;             /* the method and its authors, for `milu constants` */
    bool is_second;                 /* of two formulas */
    uint64_t k;                     /* of sqrtK and logK */

    /* Sinks need it before any digit is known. The output check holds it to X's. */
    uint64_t integer_part;
    bool is_exact; /* X has no error, so no guard has to decide its last digit */

    const struct bbp_check *bbp; /* an independent formula for its last bits, or NULL */

    struct constant_step step[CONSTANT_STEPS_MAX];
};

static inline unsigned constant_steps(const struct constant *constant) {
    unsigned count = 0;
    while (count < CONSTANT_STEPS_MAX && constant->step[count].name)
        count++;
    return count;
}

/* By either formula. */
static inline bool constant_is_pi(const struct constant *constant) {
    return strcmp(constant->name, "pi") == 0;
}

/* The series that a step sums for n limbs, or NULL if it computes. It may be put in `room`. */
const struct series *constant_series(struct series *room, const struct constant *constant,
                                     unsigned step, uint64_t limbs);

/* Roughly the time of a step, where a whole run of pi to as many limbs takes 1. */
double constant_step_cost(const struct constant *constant, unsigned step, uint64_t limbs);

#endif
