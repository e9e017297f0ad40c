/* One core or one card under test. */
#ifndef MILU_APPS_STRESS_WORKER_H
#define MILU_APPS_STRESS_WORKER_H

#include "apps/stress/stress.h"
#include "base/os/thread.h"
#include "engine/number.h"
#include "engine/registry.h"

enum { SLABS_MAX = 200, EXTRACTED_DIGITS = 16 };

/* The sizes of a worker's steps. They follow from the duration and, if it is short, the memory. So
 * equal machines do equal work, and their rates can be compared. */
struct load {
    struct digits_request pi;
    uint64_t position;
    uint64_t operand_limbs, slab_limbs;
    unsigned slabs;
    double step_seconds; /* the longest that a step is repeated for */

    const struct backend *backend;
    struct engine_setup product_setup, memory_setup;
    uint64_t host_bytes; /* what a card's worker takes of the host's memory */
};

/* Everything that the steps carry from one call to the next. */
struct step_state {
    struct engine *products, *memory;
    uint64_t seed;
    uint64_t pi_hash;

    struct number *operands[2];

    uint64_t extractions;
    char hex[EXTRACTED_DIGITS + 1]; /* the last extraction; empty if it is not to be trusted */

    struct number *source, *slabs[SLABS_MAX];
    uint64_t source_residue, slab_residues[SLABS_MAX];
    uint64_t slabs_written;
};

struct worker {
    struct context context;
    struct load load;
    uint64_t integrated_bytes; /* what its card takes of the host's memory, if it has none itself */
    struct step_state state;
    enum fault fault; /* still to be injected */
    enum stress_step faulty_step;

    /* If no CPU is spare, the cores' threads run at low priority (`yields`), so that those which
     * feed the cards are not held up. Each of those moves from core to core in a tour, so that no
     * one core's test is starved. `tour` is the first core's worker. */
    bool yields;
    const struct worker *tour;
    int tour_length, tour_offset, visiting;

    double started; /* the test, by run_clock_seconds */
    struct thread thread;
    struct mutex lock; /* over the tally */
    struct stress_tally tally;
};

/* Sets *workers to a new array, ready to start. The caller frees it even after a failure. */
milu_status workers_plan(struct context *context, struct worker **workers, int *count,
                         const struct stress_request *request);

/* Sizes the steps for the one core or card of `context`, within `bytes` of its memory. */
milu_status load_plan(struct context *context, struct load *load, double seconds, uint64_t bytes);

/* Opens the engines. Needs worker_close even after a failure. */
milu_status worker_open(struct worker *worker);
void worker_close(struct worker *worker);

/* The thread: runs rounds until its context is cancelled. */
void *worker_main(void *self);

void worker_fault(struct worker *worker, const char *format, ...) PRINTF_LIKE(2, 3);

/* Does a step's work once and checks it. A mismatch goes to worker_fault, and is no failure. */
milu_status worker_step(struct worker *worker, enum stress_step step);

#endif
