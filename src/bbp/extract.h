/* Runs a digit extraction to its end: adds up the job, widens it while the digits are in doubt, and
 * keeps checkpoints if it is given a folder. */
#ifndef MILU_BBP_EXTRACT_H
#define MILU_BBP_EXTRACT_H

#include "base/folders.h"
#include "bbp/bbp.h"

struct checkpoint;

/* Zeroed, it asks for an extraction in this process with no checkpoints. */
struct bbp_extraction {
    /* If set, stands in for sum_range, as to share each range among MPI ranks. */
    milu_status (*add)(void *adder, struct accumulator *sum, const struct sum_job *job,
                       uint64_t first, uint64_t last);
    void *adder;

    struct folders scratch; /* one of them gets the checkpoints: see scratch_choose_one */
    /* If set, receives the checkpoints after a success, for checkpoint_finish once the digits have
     * been delivered. Otherwise they are removed at once. */
    struct checkpoint **finished;
    void (*notice)(void *listener, const char *text); /* may be NULL */
    void *listener;

    /* Results */
    bool resumed;
    unsigned damaged_checkpoints; /* added to */
};

/* The sum of a job's first `done` units. Sums are exact however they are split, so this is all
 * that a checkpoint needs to hold. */
struct bbp_prefix {
    struct sum_job job;
    uint64_t done;
    struct accumulator sum;
};

/* Takes a job from bbp_plan, and leaves it at the precision that proved the digits. Writes
 * job->digits digits and a NUL. */
milu_status bbp_extract(struct context *context, char *hex, struct sum_job *job,
                        struct bbp_extraction *extraction);

/* The share of the job that the scratch folder's checkpoint holds, or 0. Changes nothing. */
double bbp_saved_share(struct context *context, const struct sum_job *planned,
                       const struct bbp_extraction *extraction);

/* Saves work that was done elsewhere as the checkpoint of `planned`, unless the scratch folder has
 * one that is further on. The prefix's job may have been widened. */
milu_status bbp_import(struct context *context, const struct bbp_prefix *prefix,
                       const struct sum_job *planned, struct bbp_extraction *extraction);

#endif
