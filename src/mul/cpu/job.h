/* A multiplication job on host memory, as the CPU's multipliers receive it. */
#ifndef MILU_MUL_CPU_JOB_H
#define MILU_MUL_CPU_JOB_H

#include "base/context.h"
#include "mul/shape.h"

struct job {
    struct product_shape shape;
    const uint64_t *operand[PRODUCT_OPERANDS_MAX];
    uint64_t *result[PRODUCT_RESULTS_MAX];
    uint64_t *below; /* PRODUCT_CHECKED: receives the residue of the limbs below the window */
    bool add;        /* the last window is added to what its result holds, modulo B^count */
};

/* Memory that a call may overwrite. It starts on a 64-byte boundary. */
struct workspace {
    char *start;
    uint64_t bytes;
};

/* Gives `job` the part's shape, with the operands of `whole` that it uses. The caller sets the
 * results and `add`. */
void job_set_part(struct job *job, const struct job *whole, const struct product_part *part);

static inline bool job_adds(const struct job *job, unsigned result) {
    return job->add && result + 1 == job->shape.results;
}

/* What one job runs with. Once the context is cancelled, results mean nothing. */
struct job_call {
    const struct context *context;
    int threads;
    struct workspace workspace;
};

/* Ends a result whose lowest `written` limbs are in place: zeroes the rest, and for a checked job
 * takes the residue of the limbs below the window. */
void job_finish(const struct context *context, const struct job *job, unsigned result,
                uint64_t written, const uint64_t *below, uint64_t below_limbs, int threads);

/* Copies or adds the window of a result out of its whole sum, which is zero above its `limbs`. With
 * one thread the context may be NULL. */
void job_deliver(const struct context *context, const struct job *job, unsigned result,
                 const uint64_t *sum, uint64_t limbs, int threads);

/* What a method takes for a job: time, in rough cycles of a CPU without SIMD, and workspace. */
struct cost {
    double cycles;
    uint64_t bytes;
};

/* The cost of a method that cannot do the job. */
#define COST_NONE ((struct cost){0, UINT64_MAX})

/* Whether `a` is the better method: the faster if both fit, and otherwise the one with less
 * workspace. */
static inline bool cost_better(struct cost a, struct cost b, uint64_t bytes_available) {
    return a.bytes <= bytes_available && b.bytes <= bytes_available ? a.cycles < b.cycles
                                                                    : a.bytes < b.bytes;
}

/* The cost of two steps that use the same workspace in turn. */
static inline struct cost cost_add(struct cost a, struct cost b) {
    return (struct cost){a.cycles + b.cycles, word_max(a.bytes, b.bytes)};
}

/* Takes `bytes` from the front of a workspace. */
static inline void *workspace_take(struct workspace *workspace, uint64_t bytes) {
    char *taken = workspace->start;
    workspace->start += word_round_up(bytes, 64);
    workspace->bytes -= word_round_up(bytes, 64);
    return taken;
}

#endif
