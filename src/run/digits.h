/* The first N digits of pi, checked. */
#ifndef MILU_RUN_DIGITS_H
#define MILU_RUN_DIGITS_H

#include "base/context.h"

#define DIGITS_MAX UINT64_C(10000000000000)
enum { LAST_DIGITS = 50 };

enum fault { FAULT_NONE, FAULT_SERIES, FAULT_DIVIDE, FAULT_CONVERT, FAULT_WRITE };

struct checkpoint;
struct digits_result;
struct run;
struct series_tail;

/* Steps that a caller does its own way, such as over many ranks. Either may be NULL. Each attempt
 * calls them at most once: not at all when it resumes past them, and again after a failed check. */
struct pi_steps {
    /* Gives what series_sum would, in run->engine. Planning calls it too, with a dry engine, on
     * which it must make the calls that need the most memory and talk to nobody. */
    milu_status (*series)(void *self, struct series_tail *tail, struct run *run);
    /* As bbp_window. Never called while planning. */
    milu_status (*window)(void *self, struct context *context, uint64_t *window, uint64_t bit);
    void *self;
};

struct digits_request {
    uint64_t digits; /* after the point, 1 to DIGITS_MAX */
    unsigned base;   /* 10 or 16 */
    bool unchecked;
    enum fault fault; /* flips one bit of that phase's data, once */
    uint64_t memory;  /* cap on the resident size of the process; 0 for what the machine allows */
    /* The resident size before any planning, which touches code and so would change a second plan.
     * 0 to have it read. */
    uint64_t resident;
    uint64_t gpu_memory;         /* cap on each card; 0 for what is free */
    const struct tuning *tuning; /* NULL for the usual thresholds */
    struct pi_steps steps;
    bool is_share; /* the request only stands for a worker's share of the series, in a plan */

    const char *scratch; /* a folder for checkpoints and for numbers that do not fit; or NULL */
    /* For a caller that has yet to deliver the result: a run that succeeds leaves its checkpoints
     * here, for checkpoint_finish. NULL to have them removed at once. */
    struct checkpoint **finished;
    /* A file that has yet to take its room, perhaps on the same disk or in memory; or NULL. */
    const char *output;
    uint64_t output_bytes;
    /* Told at once, in one line for the user, of a damaged checkpoint or a resume. May be NULL. */
    void (*notice)(void *listener, const char *text);
    void *listener;
};

/* Receives the digits after the point as ASCII, in order, on the calling thread. The last piece
 * arrives only after every check has passed. Both calls set the context's message when they fail.
 */
struct digit_sink {
    /* `hash` is the residue mod 2^61 - 1 of "3" and all the digits so far, these included. A sink
     * that reformats them hashes what it writes, and returns MILU_WRONG if that differs. */
    milu_status (*put)(void *self, const char *digits, uint64_t count, uint64_t hash);
    /* Forgets what was put, after a failed check. NULL where that is impossible, as for a pipe. */
    milu_status (*rewind)(void *self);
    void *self;
    /* Makes the digits durable, after the last put. The checkpoints are removed only once this has
     * succeeded, so that a kill or a full disk here does not cost the run. May be NULL. */
    milu_status (*finish)(void *self, const struct digits_result *result);
};

struct plan_needs {
    enum device_kind device; /* never DEVICE_AUTO */
    uint64_t memory_bytes, gpu_memory_bytes, disk_bytes;
    uint64_t physical_bytes; /* memory_bytes, with new files on tmpfs and an integrated GPU */
    uint64_t moved_bytes;    /* read from and written to the scratch folder */
};

struct digits_seconds {
    double series, divide, convert, check, write;
    double compute; /* first term to last digit in host memory, without start-up and writing */
};

struct digits_result {
    struct plan_needs plan;
    char last_digits[LAST_DIGITS + 1];
    uint64_t hash61; /* floor(pi * base^digits) mod 2^61 - 1 */
    bool checked, resumed;
    unsigned faults;              /* failed checks */
    const char *failed_check;     /* the last of them: "tail", "residue" or "output"; or NULL */
    unsigned damaged_checkpoints; /* passed over for an older one, or for the start */
    uint64_t peak_gpu_memory_bytes, peak_disk_bytes, moved_bytes;
    struct digits_seconds seconds;
};

/* Fills the plan even when it returns MILU_NO_MEMORY because the run would not fit, in memory or on
 * the scratch disk. */
milu_status digits_plan(struct context *context, struct plan_needs *plan,
                        const struct digits_request *request);

/* Plans, then runs. After a failure the result holds what was known. `sink` may be NULL. */
milu_status digits_compute(struct context *context, struct digits_result *result,
                           const struct digits_request *request, const struct digit_sink *sink);

#endif
