/* Whole runs on the disk engine, with an inner engine far smaller than any plan would choose. */
#ifndef MILU_TESTS_SPILL_H
#define MILU_TESTS_SPILL_H

#include "run/plan/plan.h"
#include "support/pi_oracle.h"

struct spill {
    uint64_t capacity;
    double four_step_slowdown; /* 0 takes every product that does not fit through the tile table */
    bool pooled; /* as for a card: numbers go to host memory, and the inner engine stays open */
    bool lean;   /* one prime at a time */
};

/* One attempt, which removes its checkpoints if it succeeds or is wrong. The result has the plan
 * and the peak.
 */
milu_status spill_run(struct context *context, struct digits_result *result, struct spill spill,
                      const struct digits_request *request, struct comparison *comparison);

/* The names in a folder, less "." and "..". */
int spill_count_files(const char *path);

#endif
