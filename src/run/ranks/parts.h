/* Checkpoints in parts. Each rank saves its part of every number in a folder of its own, under a
 * manifest that also describes the whole. Such a checkpoint counts only if every part can be read,
 * and then serves any number of ranks. docs/reference/checkpoint-format.md has the format. */
#ifndef MILU_RUN_RANKS_PARTS_H
#define MILU_RUN_RANKS_PARTS_H

#include "run/checkpoint_writer.h"

/* A checkpoint that all the ranks have agreed to resume from. */
struct parted {
    struct manifest whole; /* as one process would have saved it, but for the files */
    const struct folders *scratch;
    unsigned parts;    /* 0 if it was saved whole, in the scratch folder itself */
    unsigned *readers; /* of each part */
};

/* For all ranks: finds the furthest such checkpoint of the job, past `progress`, or gives NULL.
 * Tells the job's listener of a further one that lacks a part. Refuses the parts of another job. A
 * job with a link also finds whole checkpoints. */
milu_status parted_find(struct context *context, struct link *link, struct parted **found,
                        const struct folders *scratch, const struct checkpoint_job *job,
                        uint64_t progress);

/* Takes NULL. */
void parted_free(struct parted *parted);

/* As checkpoint_load. */
struct number *parted_load(const struct parted *parted, struct engine *engine, const char *name,
                           uint64_t *residue);

/* The job for a rank's own folder. It refers to that of the whole. */
struct checkpoint_job part_job(const struct checkpoint_job *whole);

/* Whether a rank's latest checkpoint is another than the one resumed from, which may be NULL, and
 * no earlier. */
bool part_is_past(const struct checkpoint *own, const struct checkpoint_job *whole,
                  const struct parted *resumed);

/* As checkpoint_writer_offer, for a distributed engine and a writer on its local one. */
milu_status part_offer(struct checkpoint_writer *writer, const struct manifest *manifest,
                       struct engine *engine, const struct checkpoint_number *numbers,
                       unsigned count);

#endif
