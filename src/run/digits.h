/* The first N digits of a constant, checked. */
#ifndef MILU_RUN_DIGITS_H
#define MILU_RUN_DIGITS_H

#include "run/constant.h"
#include "run/plan/limits.h"

#define DIGITS_MAX UINT64_C(10000000000000)
enum { LAST_DIGITS = 50 };

struct checkpoint;
struct digit_sink;
struct digits_result;

/* With a link in its limits, all the ranks plan or compute it at once. Rank 0 has the sink. */
struct digits_request {
    const struct constant *constant;
    uint64_t digits; /* after the point, 1 to DIGITS_MAX */
    unsigned base;   /* 10 or 16 */
    bool unchecked;
    enum fault fault; /* flips one bit there, once */
    struct plan_limits limits;

    /* Beside decimals, the same number gives digits_hex_count hex digits, checked alike. They come
     * first. The sink may be NULL. */
    bool also_hex;
    const struct digit_sink *hex_sink;

    /* For a caller that has yet to deliver the result: a run that succeeds leaves its checkpoints
     * here, for checkpoint_finish. NULL to have them removed at once. */
    struct checkpoint **finished;
    /* Told at once, in one line for the user, of a damaged checkpoint or a resume. May be NULL. */
    void (*notice)(void *listener, const char *text);
    void *listener;
};

/* The same for a rank other than 0, which writes nothing and tells nobody. */
static inline struct digits_request digits_request_of_helper(const struct digits_request *request) {
    struct digits_request own = *request;
    own.limits.output = NULL;
    own.limits.output_bytes = 0;
    own.hex_sink = NULL;
    own.finished = NULL;
    own.notice = NULL;
    return own;
}

/* Receives the digits after the point as ASCII, in order, on the calling thread. The last piece
 * arrives only after every check has passed. Its calls set the context's message when they fail. */
struct digit_sink {
    /* `hash` is the residue mod 2^61 - 1 of the integer part and all the digits so far, these
     * included. A sink that reformats them hashes what it writes, and returns MILU_WRONG if that
     * differs. */
    milu_status (*put)(void *self, const char *digits, uint64_t count, uint64_t hash);
    /* Forgets what was put, after a failed check. NULL where that is impossible, as for a pipe. */
    milu_status (*rewind)(void *self);
    void *self;
    /* Makes the digits durable, after the last put. The checkpoints are removed only once this has
     * succeeded, so that a kill or a full disk here does not cost the run. May be NULL. */
    milu_status (*finish)(void *self, const struct digits_result *result);
};

struct digits_seconds {
    double series, divide, convert, check, write;
    double compute; /* first term to last digit in host memory, without start-up and writing */
};

struct digits_result {
    struct plan_needs plan;
    char last_digits[LAST_DIGITS + 1];
    uint64_t hash61;                       /* floor(x * base^digits) mod 2^61 - 1 */
    char hex_last_digits[LAST_DIGITS + 1]; /* these two are for `also_hex` */
    uint64_t hex_hash61;
    bool checked, resumed;
    unsigned faults;              /* failed checks */
    const char *failed_check;     /* check_name of the last of them, or NULL */
    unsigned damaged_checkpoints; /* passed over for an older one, or for the start */
    uint64_t peak_gpu_memory_bytes, peak_disk_bytes;
    struct traffic moved;
    struct digits_seconds seconds;

    /* What this rank has sent to others, the terms that it has summed alone, and their time. */
    uint64_t sent_bytes, own_terms;
    double own_seconds;
};

/* The hex digits that say as much as so many decimals: floor(N log16(10)), and at least 1. */
uint64_t digits_hex_count(uint64_t decimals);

/* Fills the plan even when it returns MILU_NO_MEMORY because the run would not fit, in memory or on
 * the scratch disk. */
milu_status digits_plan(struct context *context, struct plan_needs *plan,
                        const struct digits_request *request);

/* Plans, then runs. After a failure the result holds what was known. `sink` may be NULL. */
milu_status digits_compute(struct context *context, struct digits_result *result,
                           const struct digits_request *request, const struct digit_sink *sink);

#endif
