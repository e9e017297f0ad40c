/* A hardware test. Each core and each card has a worker to itself that shares no data with the
 * others, so a mismatch names the part that made it. docs/guides/stress.md has the method. */
#ifndef MILU_APPS_STRESS_STRESS_H
#define MILU_APPS_STRESS_STRESS_H

#include "base/os/machine.h"
#include "run/digits.h"

/* A round takes each step in turn. */
enum stress_step { STRESS_PI, STRESS_PRODUCT, STRESS_EXTRACTION, STRESS_MEMORY, STRESS_STEPS };

struct stress_tally {
    enum device_kind device; /* DEVICE_CPU or DEVICE_GPU */
    int index;               /* of the logical CPU or the card */
    uint64_t digits;         /* of each run of pi */
    uint64_t rounds, faults;
    double first_fault_seconds; /* from the start of the test; NaN without a fault */
    uint64_t memory_bytes;      /* written so far by the memory step */
    /* Product digits (the decimal length of all products) a second, in the last product step and
     * over all of them. */
    double rate, mean_rate;
    milu_status status; /* what stopped the worker early */
    char problem[256];  /* the first mismatch, or else that failure; empty if there was none */
};

/* A temperature is NaN where the system offers none. */
struct stress_result {
    int workers;
    struct stress_tally *tallies;    /* the cores, then the cards */
    double seconds;                  /* without the time that the process was stopped */
    double cpu_celsius, gpu_celsius; /* the hottest sensor at the last sample */
    double cpu_celsius_max, gpu_celsius_max;
    double rate;           /* the sum of the mean rates, once the test is over */
    bool stopped_on_error; /* so a worker without a round, or a low rate, is no failure */
    bool too_slow;         /* for the request's min_rate */
};

struct stress_request {
    double seconds;
    bool stop_on_error;  /* at the first mismatch or failure of any worker */
    uint64_t min_rate;   /* of all workers together; 0 for no bound */
    uint64_t memory;     /* cap on the resident size; 0 for half of what is available */
    uint64_t gpu_memory; /* cap on each card; 0 for most of what is free */

    /* This process is number `local_rank` of `local_ranks` on the machine. They divide its memory,
     * and take different cores if they are allowed the same ones. 0 local_ranks means 1. */
    int local_rank, local_ranks;
    const struct cpu_mask *cpus; /* to choose from; NULL for all that the process is allowed */

    /* For each entry of the context's list of cards, the processes that test that card, and so
     * divide its memory. 0 means 1. */
    int card_users[DEVICE_WORKERS_MAX];

    /* Unless FAULT_NONE, the first worker flips one bit in its first run of pi. */
    enum fault fault;

    /* Optional, and called on the calling thread: `log` whenever stress_log_due says so, and `tick`
     * many times a second. */
    void (*log)(void *listener, const struct stress_result *so_far);
    void (*tick)(void *listener, const struct stress_result *so_far);
    void *listener;
};

/* Loads the context's threads, its cards, or with DEVICE_AUTO both. MILU_WRONG after any mismatch,
 * even if cancelled, if a worker finished no round, or if the rate is too low. Needs stress_clear
 * even after a failure; result->workers is 0 if the test never started. */
milu_status stress_run(struct context *context, struct stress_result *result,
                       const struct stress_request *request);

void stress_clear(struct stress_result *result);

/* Returns MILU_WRONG, with a message that names the rate and its bound. */
milu_status stress_fail_slow(struct context *context, double rate, uint64_t min_rate);

/* Whether a log line is due after `seconds` of a test of `duration`. `logged` starts at 0, and
 * keeps the time of the last line. */
bool stress_log_due(double *logged, double seconds, double duration);

/* "core" or "card" */
static inline const char *stress_part(const struct stress_tally *tally) {
    return tally->device == DEVICE_GPU ? "card" : "core";
}

#endif
