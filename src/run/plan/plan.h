/* Chooses an engine for a program and sizes it, by running the program on a dry engine. */
#ifndef MILU_RUN_PLAN_PLAN_H
#define MILU_RUN_PLAN_PLAN_H

#include "base/output.h"
#include "engine/registry.h"
#include "run/checkpoint_writer.h"
#include "run/plan/drives.h"
#include "run/plan/limits.h"
#include "run/plan/memory.h"
#include "store/scratch.h"

/* What a plan opens, and a program works in. */
struct workplace {
    struct engine *engine; /* distributed, if the plan has a link */
    struct store *pool;    /* for numbers that spill to host memory alone; or NULL */

    /* NULL without a scratch folder. Numbers that spill to files share the store. A rank has these
     * in its own folder. */
    struct store *store;
    struct checkpoint *checkpoint;
    struct checkpoint_writer *writer;
};

/* Any computation on an engine. */
struct plan_program {
    /* Makes the calls that need the most memory, on a dry engine. It need not release anything. */
    milu_status (*dry_run)(const void *self, const struct workplace *workplace);
    const void *self;

    char subject[96];        /* what a refusal says is in need, such as "1b digits" */
    uint64_t limbs;          /* it holds at least three numbers of this size at once */
    uint64_t product_limbs;  /* no cyclic_length is larger */
    uint64_t host_bytes;     /* that it takes beside its engine */
    double core_seconds;     /* roughly, on one core of a CPU */
    struct term_range terms; /* its longest series, wanted to `limbs` limbs; or zeros */
};

struct plan {
    struct plan_program program;
    struct plan_limits limits;
    struct plan_needs needs;

    const struct backend *backend;
    struct engine_setup setup;
    struct plan_memory memory;
    uint64_t offered_bytes; /* the capacity before a dry run shrank it */
    struct store_setup store;
    bool spills, spills_to_files;
    uint64_t checkpoint_limbs, snapshot_limbs; /* the largest checkpoint; that or 0 */
    struct spill_setup spill;
    uint64_t disk_available;    /* what the scratch folders offer */
    uint64_t file_bytes, files; /* the largest blob in files, and the most of them at once */
    uint64_t files_peak_bytes;  /* of all files in the dry run, without any margin */
};

/* Plans within what the machine and the disks offer at this moment, for the context's device. Fills
 * plan->needs even when it returns MILU_NO_MEMORY. */
milu_status plan_make(struct context *context, struct plan *plan,
                      const struct plan_program *program, const struct plan_limits *limits);

/* The same for limits that have a link. A failure on any rank is that of all. The program's sizes
 * are those of one rank's part. */
milu_status plan_make_shared(struct context *context, struct plan *plan,
                             const struct plan_program *program, const struct plan_limits *limits);

/* Whether one core would take longer than all the context's threads wait for a GPU to start. */
bool plan_gpu_could_pay(const struct context *context, double core_seconds);

/* Opens the engine, the store and the checkpoints. The job claims the scratch folder, if there is
 * one, and its damaged checkpoints are added to *damaged. Only a success needs workplace_close. */
milu_status plan_open(const struct plan *plan, struct workplace *workplace, unsigned *damaged,
                      const struct checkpoint_job *job);
void workplace_close(struct workplace *workplace);

/* The rest are the steps of plan_make. Each sets the needs that it finds, even if they are too
 * much. */

/* Whether it takes no dry run to see that the program needs more than so many bytes. */
static inline bool plan_is_surely_past(const struct plan *plan, uint64_t bytes) {
    return 3 * plan->program.limbs * sizeof(uint64_t) > bytes;
}

/* More capacity would make the program no faster. */
uint64_t plan_useful_bytes(const struct plan *plan);

/* Chooses and sizes the engine, for a plan that has its `memory`. */
milu_status plan_engine(struct plan *plan);

/* The same, within the room on the drives of the scratch folders. */
milu_status plan_with_scratch(struct plan *plan, struct drives *drives);

/* For a back end whose card has so much memory of its own. */
milu_status plan_card(struct plan *plan, struct device_memory card);

/* Sets the blocks of the series and the level of their common factor to those that the engine's
 * cost model finds fastest, within the plan's capacity. */
milu_status plan_cut_series(struct plan *plan);

/* For a card that cannot hold the program: numbers then live in host memory and, if that is too
 * small too, in the scratch folder as well. The plan's capacity is all that the card can give. The
 * driver takes `driver_bytes` of host memory. */
milu_status plan_spill_card(struct plan *plan, uint64_t driver_bytes);

/* The resident size that a plan may reach with memory that it is free to choose. */
uint64_t plan_optional_limit(const struct plan *plan);

/* For a host with too little memory. Needs a scratch folder. */
milu_status plan_spill_host(struct plan *plan);

/* Runs the program dry, and shrinks the capacity to the peak that it counted. Also sets the needs
 * on disk. *host_bytes is what the program takes of host memory besides its capacity and pool. */
milu_status plan_dry_run(struct plan *plan, uint64_t *host_bytes);

/* The same for a CPU that holds all the numbers. Where it pays, and fits in the capacity, the
 * series gets fewer blocks. */
milu_status plan_dry_run_on_host(struct plan *plan, uint64_t *host_bytes);

/* The part of those bytes that is known without running the program. */
milu_status plan_host_bytes(const struct plan *plan, uint64_t *bytes);

/* Says that the planned host memory is more than the limit. `how` follows the size. */
milu_status plan_refuse(const struct plan *plan, const char *how);

#endif
