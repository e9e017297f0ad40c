/* What a plan is given, and what it answers. */
#ifndef MILU_RUN_PLAN_LIMITS_H
#define MILU_RUN_PLAN_LIMITS_H

#include "base/tuning.h"

struct backend;

/* Zeros leave everything to the machine. */
struct plan_limits {
    uint64_t memory;     /* cap on the resident size of the process */
    uint64_t gpu_memory; /* cap on each card */
    /* The resident size before any planning, which touches code and so would change a second plan.
     * 0 to have it read. */
    uint64_t resident;

    const char *scratch; /* a folder for checkpoints and for numbers that do not fit */
    const char *output;  /* a file still to be written, perhaps on that disk or in memory */
    uint64_t output_bytes;

    const struct tuning *tuning;   /* in place of the usual thresholds */
    const struct backend *backend; /* in place of the one for the context's device */
};

static inline struct tuning plan_limits_tuning(const struct plan_limits *limits, enum isa isa) {
    return limits->tuning ? *limits->tuning : tuning_default(isa);
}

struct plan_needs {
    enum device_kind device; /* never DEVICE_AUTO */
    uint64_t memory_bytes, gpu_memory_bytes, disk_bytes;
    uint64_t physical_bytes; /* memory_bytes, with new files on tmpfs and an integrated GPU */
    uint64_t moved_bytes;    /* read from and written to the scratch folder */

    /* For a card */
    uint64_t bus_bytes;   /* to it and from it */
    double model_seconds; /* on the hardware of the back end's cost model, with its disk */
};

#endif
