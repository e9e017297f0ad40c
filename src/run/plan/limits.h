/* What a plan is given, and what it answers. */
#ifndef MILU_RUN_PLAN_LIMITS_H
#define MILU_RUN_PLAN_LIMITS_H

#include "base/folders.h"
#include "base/link.h"
#include "base/output.h"
#include "base/tuning.h"
#include "store/rank_folders.h"
#include "store/traffic.h"

struct backend;

/* Zeros leave everything to the machine. */
struct plan_limits {
    uint64_t memory;     /* cap on the resident size of the process */
    uint64_t gpu_memory; /* cap on each card */
    /* The resident size before any planning, which touches code and so would change a second plan.
     * 0 to have it read. */
    uint64_t resident;
    /* For another machine, which has all of `memory` to give and a disk of any size. Such a plan
     * cannot be run. */
    bool as_if;
    bool always_caches; /* uses the page cache whatever MILU_DIRECT_IO says */

    struct folders scratch; /* for checkpoints and for numbers that do not fit */
    const char *output;     /* a file still to be written, perhaps on their disks or in memory */
    uint64_t output_bytes;

    /* For one of several ranks, which all plan at the same time. Their devices must be of one kind,
     * and all or none must have scratch folders. A rank works in a subfolder of each. */
    struct link *link;

    /* plan_make_shared fills these in: the ranks on this one's card, the sharing_setup, a cap
     * on the blocks of a series, and rank 0's output. */
    unsigned card_ranks;
    uint64_t shared_bytes, shared_threads, blocks_max;
    struct output_claim shared_output;

    const struct tuning *tuning;   /* in place of the usual thresholds */
    const struct backend *backend; /* in place of the one for the context's device */
};

static inline struct tuning plan_limits_tuning(const struct plan_limits *limits, enum isa isa) {
    return limits->tuning ? *limits->tuning : tuning_default(isa);
}

/* The scratch folders, or a rank's own in them. */
static inline struct folders plan_limits_own_folders(const struct plan_limits *limits) {
    const struct link *link = limits->link;
    return link ? rank_folders(&limits->scratch, (struct rank_folder){link->rank, link->ranks})
                : limits->scratch;
}

struct plan_needs {
    enum device_kind device; /* never DEVICE_AUTO */
    uint64_t memory_bytes, gpu_memory_bytes, disk_bytes;
    uint64_t folder_bytes[FOLDERS_MAX]; /* the part of disk_bytes in each of limits.scratch */
    struct traffic moved;               /* to and from the scratch folders */
    bool spills, spills_to_files, bypasses_cache;

    /* For a rank */
    uint64_t sent_bytes, exchanges;

    /* For a card */
    uint64_t bus_bytes;   /* to it and from it */
    double model_seconds; /* on the hardware of the back end's cost model, with its disk */
};

#endif
