/* What happens when a check fails.
 *
 * A computation is a row of steps, each of which is checked as it ends. Failures are counted by
 * step, so that a long run survives faults in up to FAULT_LOG_STEPS different steps:
 *
 *     the first time   the step is done again at once, if its inputs are still intact;
 *     the second       the attempt is spoiled, and the run goes back to its last checkpoint;
 *     the third        the run gives up.
 *
 * Spoiling does not fail the engine, so that ranks stay in step. Callers look
 * for it between steps, and save nothing after it. */
#ifndef MILU_ARITH_CHECKER_H
#define MILU_ARITH_CHECKER_H

#include "engine/number.h"

enum check { CHECK_BLOCK, CHECK_FOLD, CHECK_RESIDUE, CHECK_BBP, CHECK_OUTPUT };

/* Where --inject-fault flips its one bit. */
enum fault { FAULT_NONE, FAULT_BLOCK, FAULT_SERIES, FAULT_DIVIDE, FAULT_CONVERT, FAULT_WRITE };

enum { STEP_FAILURES_MAX = 3, FAULT_LOG_STEPS = 64 };

struct check_site {
    enum check check;
    uint64_t step; /* tells apart the steps that have the same check */
};

/* Plain data, so that a rank can send it. */
struct fault_log {
    unsigned faults;
    enum check last; /* if there are faults */
    bool spoiled;
    bool inherited_unchecked; /* the attempt builds on a checkpoint whose steps were not checked */
    bool hopeless;            /* some step has failed too often, or too many steps have */
    unsigned steps;
    struct {
        struct check_site site;
        unsigned failures;
    } of[FAULT_LOG_STEPS];
};

struct checker {
    struct engine *engine;
    bool enabled;
    bool checks_newton; /* which costs a product for each division and root */
    enum fault fault;   /* still to be injected */
    bool final_step;    /* FAULT_DIVIDE waits for this */
    struct check_site site;
    struct fault_log log;
};

/* A number, with the residue mod 2^61 - 1 that it should have. */
struct checked {
    struct number *value;
    uint64_t residue;
};

/* As `failed_check` spells it. */
const char *check_name(enum check check);

/* Adds the faults that other ranks have had since both logs were `common`. */
void fault_log_merge(struct fault_log *log, const struct fault_log *other,
                     const struct fault_log *common);

/* Names the step that the checks from here on belong to. */
void checker_enter(struct checker *checker, enum check check, uint64_t step);

/* Whether those numbers that have a value have their residues. Always true if checks are off. */
bool checker_confirms(struct checker *checker, const struct checked *numbers, unsigned count);

/* Takes the outcome of the step's check, and returns whether to do the step again. */
bool checker_repeats(struct checker *checker, bool passed, const struct checked *inputs,
                     unsigned count);

/* Takes the outcome of a check that doing the step again could not mend. */
void checker_insist(struct checker *checker, bool passed);

/* Counts a failure of the step, and returns how many it has had. */
unsigned checker_count_failure(struct checker *checker);

/* Counts a failure that cannot be mended on the spot, and returns checker_status. */
milu_status checker_fail(struct checker *checker);

/* The engine's status, or else MILU_WRONG with its message if the attempt is spoiled. */
milu_status checker_status(struct checker *checker);

/* True once, if this is the fault to inject. */
bool checker_injects(struct checker *checker, enum fault fault);

/* Injects the fault into the middle of the number, if it is the one. Returns whether it did. */
bool checker_inject(struct checker *checker, enum fault fault, struct number *number);

#endif
