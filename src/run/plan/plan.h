/* Chooses an engine for a run and sizes it, by making the run on a dry engine. */
#ifndef MILU_RUN_PLAN_PLAN_H
#define MILU_RUN_PLAN_PLAN_H

#include "base/output.h"
#include "engine/out_of_core/out_of_core.h"
#include "run/plan/memory.h"
#include "run/run.h"
#include "store/checkpoint.h"
#include "store/scratch.h"

struct plan {
    struct plan_needs needs;
    struct engine_setup setup;
    /* With a scratch folder, or for a run that spills, only plan_open gives the whole engine. */
    milu_status (*open)(struct engine **engine, const struct engine_setup *setup);

    struct plan_memory memory;
    struct store_setup store;
    struct out_of_core_setup disk;  /* its `open` is NULL unless the run spills */
    uint64_t disk_room, file_bytes; /* what the scratch folder offers, and the largest file */
};

/* Fills `needs` even when it returns MILU_NO_MEMORY. */
milu_status plan_make(struct context *context, struct plan *plan,
                      const struct digits_request *request, const struct tuning *tuning,
                      uint64_t guard_bits);

/* Two steps of plan_make. The second takes a plan with `memory` set, and calls the first. */
milu_status plan_engine(struct plan *plan, struct run run);
milu_status plan_with_scratch(struct plan *plan, struct run run, const struct scratch_space *room,
                              const struct output_claim *output);

/* Makes the run on a dry engine, and shrinks the capacity to the peak that it counted. Also sets
 * the needs on disk. */
milu_status plan_dry_run(struct plan *plan, uint64_t *host_bytes, struct run run);

/* For a card that cannot hold the run: numbers then live in host memory or, if that is too small
 * too, in the scratch folder. Takes a plan with `open` set, and all that the card can give as its
 * capacity. The driver is yet to take `driver_bytes` of host memory. Sets the needs in host memory
 * and on disk, even when it returns MILU_NO_MEMORY. */
milu_status plan_spill_card(struct plan *plan, struct run run, uint64_t driver_bytes);

/* The same for a CPU with too little memory. Needs a scratch folder. */
milu_status plan_spill_cpu(struct plan *plan, struct run run);

struct plan_subject {
    char text[64];
};

/* What a refusal says is in need, such as "1b digits". */
struct plan_subject plan_subject(struct run run);

/* Says that the planned host memory is more than the limit. `how` follows the size. */
milu_status plan_refuse(const struct plan *plan, struct run run, const char *how);

/* Sets the run's engine, store and checkpoint, and counts damaged checkpoints in its result if it
 * has one. The job claims the scratch folder, if there is one. Only a success needs plan_close. */
milu_status plan_open(const struct plan *plan, struct run *run, const struct checkpoint_job *job);
void plan_close(struct run *run);

/* What the run would take of host memory besides its capacity and its pool. */
milu_status plan_host_bytes(const struct plan *plan, uint64_t *bytes, struct run run);

#endif
