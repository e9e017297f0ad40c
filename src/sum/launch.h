/* The runner that CUDA and OpenCL share. Each worker takes slices of the range and sums one in
 * each launch, sized to take a few hundredths of a second. */
#ifndef MILU_SUM_LAUNCH_H
#define MILU_SUM_LAUNCH_H

#include "sum/launch_job.h"
#include "sum/sum.h"

/* So that a device can add up 32-bit pieces of its threads' sums in 64 bits. */
#define LAUNCH_UNITS_MAX UINT64_C(0xffffffff)

struct launch_worker {
    struct context context; /* its own copy, for messages */
    int index;              /* of its device, or -1 for any */
    void *state;            /* the launcher's own */
    struct sum_seconds seconds;

    /* The runner's own */
    struct accumulator sum;
    milu_status status;
};

struct launcher {
    /* Readies the device and sets the launch shape in worker->seconds, as the context asks. */
    milu_status (*open)(struct launch_worker *worker, const struct sum_job *job);
    /* Writes the launch's sum, of launch_words(job) words, and adds to worker->seconds. */
    milu_status (*launch)(struct launch_worker *worker, uint64_t *sum,
                          const struct launch_job *job);
    /* Called after a failed `open` too. */
    void (*close)(struct launch_worker *worker);
};

/* sum_range_timed, with a worker for each entry of `devices`. */
milu_status launch_range(struct context *context, struct accumulator *sum,
                         struct sum_seconds *seconds, const struct launcher *launcher,
                         const struct device_choice *devices, const struct sum_job *job,
                         uint64_t first, uint64_t last);

/* The kernel's argument, for an empty range. */
struct launch_job launch_job_of(const struct sum_job *job);

/* MILU_INVALID, naming the limit, if the context's block is larger than a device's `most`. */
milu_status launch_check_block(struct context *context, const char *device, uint64_t most);

#endif
