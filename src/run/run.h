/* One attempt at a request, as its steps share it.
 *
 * With B = 2^64, pi is computed as X / B^n, where X has n + 1 limbs and errs by less than 16. */
#ifndef MILU_RUN_RUN_H
#define MILU_RUN_RUN_H

#include "engine/number.h"
#include "run/digits.h"

enum phase { PHASE_SERIES, PHASE_DIVIDE, PHASE_CHECK, PHASE_CONVERT, PHASE_WRITE, PHASE_NONE };

struct run {
    struct context *context;
    struct engine *engine;
    struct store *store;           /* NULL unless the run spills or has a scratch folder */
    struct checkpoint *checkpoint; /* NULL without a scratch folder */
    const struct digits_request *request;
    const struct digit_sink *sink; /* may be NULL */
    struct digits_result *result;

    uint64_t guard_bits;
    uint64_t limbs;   /* n */
    enum fault fault; /* still to be injected */

    bool doubtful;   /* the guard bits leave the last digit open */
    bool converting; /* X has passed its checks */
    bool emitted;    /* the sink has had digits */

    enum phase phase;
    double phase_start;
};

/* The n that a request needs. */
uint64_t run_limbs(const struct digits_request *request, uint64_t guard_bits);

/* The largest cyclic_length in a run of n limbs. */
uint64_t run_product_limbs(uint64_t limbs);

/* Charges the time since the last call to the phase that was running. */
void run_switch(struct run *run, enum phase phase);

/* Reports that a share of the current phase is done. */
void run_report(struct run *run, double done);

/* True once, if this is the fault to inject. */
bool run_injects(struct run *run, enum fault fault);

/* Computes, checks and emits. It stops before any output if it sets `doubtful`. On a dry engine it
 * only counts memory. */
milu_status run_attempt(struct run *run);

#endif
