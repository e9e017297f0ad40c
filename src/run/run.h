/* One attempt at a request: the constant's steps, the checks of X, and its digits. */
#ifndef MILU_RUN_RUN_H
#define MILU_RUN_RUN_H

#include "run/digits.h"
#include "run/plan/plan.h"
#include "sum/cpu/head_start.h"

/* Bits of X past the guard: a window of 64 for the BBP check, and 8 that X's error may spoil. */
enum { RUN_SPARE_BITS = 72, RUN_GUARD_BITS_MAX = 1 << 16 };

/* The time of these two phases for any constant, as constant_step_cost counts it. */
#define RUN_CHECK_COST 0.09
#define RUN_CONVERT_COST 0.08

enum phase { PHASE_SERIES, PHASE_DIVIDE, PHASE_CHECK, PHASE_CONVERT, PHASE_WRITE, PHASE_NONE };

struct run {
    struct context *context;
    const struct digits_request *request;
    const struct digit_sink *sink; /* may be NULL */
    struct digits_result *result;
    struct workplace workplace;
    struct checker checker; /* its log lasts from attempt to attempt */

    uint64_t guard_bits;
    uint64_t limbs; /* n */
    /* The terms of each step, or zeros; and room for the series that are made for the run. */
    struct term_range terms[CONSTANT_STEPS_MAX];
    struct series made[CONSTANT_STEPS_MAX];

    /* What ranks have saved, if the attempt builds on that; either may be NULL. */
    struct parted *parted;
    struct shares *shares;
    struct checkpoint_job job;
    struct checkpoint *root; /* of the scratch folder itself, which rank 0 holds for the job */

    bool has_stale_parts;      /* this rank's folder may have some */
    bool guard_ambiguous;      /* the guard bits leave the last digit open */
    bool discards_checkpoints; /* none of them is to outlast the attempt */
    bool emitted, emitted_hex; /* the sink has had digits, and the hex sink has */
    bool has_all_hex;          /* those passed their check, and stay through a retry */
    uint64_t hex_hash;

    struct head_start bbp_head_start;

    enum phase phase;
    double phase_start;
    double cost, cost_before, stage_cost; /* for progress: of the run, and until and of its stage */
};

/* Leaves the workplace for the caller to open. */
void run_init(struct run *run, struct context *context, const struct digits_request *request,
              const struct digit_sink *sink, struct digits_result *result);

/* The n that a request needs. */
uint64_t run_limbs(const struct digits_request *request, uint64_t guard_bits);

/* Sets the limbs, the terms and the cost from the guard. The terms refer to the run. */
void run_size(struct run *run);

/* The terms with the longest sums; zeros if the constant has no series. */
struct term_range run_longest_series(const struct run *run);

/* Of a whole run, as constant_step_cost counts it. */
double run_cost(const struct constant *constant, uint64_t limbs);

/* Roughly what one core would take. */
double run_core_seconds(const struct digits_request *request);

/* Plans an attempt with the run's guard. The plan refers to the run. */
milu_status run_plan(struct plan *plan, struct run *run);

/* Computes, checks and emits, from the workplace's latest checkpoint. It stops before any output if
 * it sets `guard_ambiguous`. On a dry engine it only counts memory. After a success a checkpoint
 * may still be on its way, until checkpoint_writer_stop. */
milu_status run_attempt(struct run *run);

/* Charges the time since the last call to the phase that was running. */
void run_switch(struct run *run, enum phase phase);

/* Reports that a share of the current step, or of the phase after the steps, is done. */
void run_report(struct run *run, double done);

#endif
