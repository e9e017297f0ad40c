/* How far a run has come, as its checkpoints record it. */
#ifndef MILU_RUN_CHECKPOINT_STATE_H
#define MILU_RUN_CHECKPOINT_STATE_H

#include "engine/checkpoint_numbers.h"
#include "run/check.h"
#include "series/sum.h"

/* The last step that is done. That of the series may be partly done. */
enum step { STEP_NONE, STEP_SERIES, STEP_QUOTIENT, STEP_ROOT, STEP_PI, STEP_FORECAST };

struct standing {
    enum step step;
    uint64_t first_term;            /* STEP_SERIES: the tail starts here */
    struct series_tail tail;        /* STEP_SERIES */
    struct number *quotient, *root; /* STEP_QUOTIENT has the first, and STEP_ROOT both */
    struct checked pi;              /* from STEP_PI on */
    bool tail_checked;              /* from STEP_PI on */
    struct forecast forecast;       /* STEP_FORECAST; never doubtful */
};

/* Refers to the request, which must outlive it. */
struct checkpoint_job standing_job(const struct digits_request *request);

/* The step of the run's latest checkpoint. */
enum step standing_step(const struct run *run);

/* The guard with which that checkpoint was made, or else the run's own. */
uint64_t standing_guard_bits(const struct run *run);

/* Both do nothing without a scratch folder, and leave a failure in the engine's status. */
struct standing standing_load(struct run *run);
void standing_save(struct run *run, const struct standing *standing);

#endif
