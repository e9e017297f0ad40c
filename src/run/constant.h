/* A constant, as the row of steps that computes it.
 *
 * With B = 2^64, the steps leave X in number[0]: n + 1 limbs, such that X / B^n is the constant to
 * within 2^11 / B^n, or 2^8 / B^n if it has a `bbp` (docs/error-budget.md). The run may save a
 * checkpoint after each step, and a later one may start from there. */
#ifndef MILU_RUN_CONSTANT_H
#define MILU_RUN_CONSTANT_H

#include "arith/checked.h"
#include "series/tail.h"

enum { CONSTANT_STEPS_MAX = 8, CONSTANT_NUMBERS_MAX = 4 };

/* What the steps hand to each other. */
struct evaluation {
    struct checker *checker;
    uint64_t limbs;          /* n */
    struct series_tail tail; /* tail(1), after a step that sums a series */
    struct checked number[CONSTANT_NUMBERS_MAX];
};

/* It either sums a series or computes. Its names are part of the format of checkpoints. */
struct constant_step {
    const char *name;
    const struct series *series;
    void (*compute)(struct evaluation *evaluation);
    const char *numbers[CONSTANT_NUMBERS_MAX]; /* that exist after it, each of n + 1 limbs */
};

struct constant {
    const char *name;    /* as --constant spells it */
    const char *formula; /* as the JSON names it */
    /* Sinks need it before any digit is known. The output check holds it to X's. */
    uint64_t integer_part;
    double cost; /* its time against that of pi, for progress and the choice of a device */

    /* An independent formula for the 64 bits after the first `bit`, as bbp_window; or NULL. */
    milu_status (*bbp)(struct context *context, struct link *link, uint64_t *window, uint64_t bit);

    struct constant_step step[CONSTANT_STEPS_MAX];
};

static inline unsigned constant_steps(const struct constant *constant) {
    unsigned count = 0;
    while (count < CONSTANT_STEPS_MAX && constant->step[count].name)
        count++;
    return count;
}

#endif
