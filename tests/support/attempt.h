/* One attempt at a request, on an engine that no plan would choose. */
#ifndef MILU_TESTS_ATTEMPT_H
#define MILU_TESTS_ATTEMPT_H

#include "run/run.h"
#include "support/oracle.h"

/* It must stay where it is once it is planned. */
struct attempt {
    struct run run;
    struct digits_result result;
    struct plan plan;
    struct backend backend;
};

/* Plans for the CPU as usual. */
milu_status attempt_plan(struct attempt *attempt, struct context *context,
                         const struct digits_request *request, const struct digit_sink *sink);

/* Changes the plan to another engine, which is offered so many bytes. */
milu_status attempt_move(struct attempt *attempt, engine_opener *open, uint64_t capacity);

#define POOL_FOR_ALL (UINT64_MAX / 2)

/* An out-of-core engine around a small one. */
struct spill {
    uint64_t capacity;
    double four_step_slowdown; /* 0 takes every product that does not fit by the four-step method */
    /* Unless it is 0, numbers go to host memory and the inner engine stays open, as for a card.
     * With less than POOL_FOR_ALL they go to files too. */
    uint64_t pool_bytes;
    engine_opener *card; /* NULL for the CPU's engine */
    bool snapshot;       /* for checkpoints; needs POOL_FOR_ALL */
    bool lean;           /* one prime at a time */
};

/* Changes the plan to such an engine. */
milu_status attempt_spill(struct attempt *attempt, struct spill spill);

milu_status attempt_open(struct attempt *attempt);

/* Runs and closes. It removes the checkpoints if it succeeds or is wrong. */
milu_status attempt_finish(struct attempt *attempt);

/* All four steps. The result has the plan and the peak. */
milu_status spill_run(struct context *context, struct digits_result *result, struct spill spill,
                      const struct digits_request *request, struct comparison *comparison);

/* The names in a folder, less "." and "..". */
int spill_count_files(const char *path);

#endif
