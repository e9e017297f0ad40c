/* Decides when a checkpoint is worth its cost, and writes it.
 *
 * One is passed over if it would bring the time that all have taken above their share of the run so
 * far. With memory for a *snapshot*, the run waits only while its numbers are copied there. A
 * thread then writes them, and checkpoints are passed over until it is done. */
#ifndef MILU_RUN_CHECKPOINT_WRITER_H
#define MILU_RUN_CHECKPOINT_WRITER_H

#include "base/os/thread.h"
#include "engine/checkpoint_numbers.h"

/* The latest checkpoint, the one before it, and a draft. */
enum { CHECKPOINTS_ON_DISK = 3 };

struct checkpoint_writer {
    struct checkpoint *checkpoint;
    struct context *run_context;
    struct link *link; /* whose ranks all save the same ones; or NULL */
    uint64_t parts;    /* checkpoints take one in so many of the time; 0 for any */
    double started, spent, limb_seconds;
    uint64_t largest_limbs[CHECKPOINTS_ON_DISK]; /* of the checkpoints offered, the largest first */

    uint64_t *snapshot;
    uint64_t snapshot_limbs;

    /* While `writing`, the thread has these to itself, and the checkpoint and its store. */
    bool writing;
    struct thread thread;
    struct checkpoint_draft draft;
    struct context thread_context; /* the store's, meanwhile */
    milu_status status;
};

/* A snapshot needs a store that the engine does not use. Even a failure needs
 * checkpoint_writer_close, which takes NULL, and comes after the engine is closed. */
milu_status checkpoint_writer_open(struct checkpoint_writer **opened, struct checkpoint *checkpoint,
                                   struct engine *engine, struct link *link, uint64_t parts,
                                   uint64_t snapshot_limbs);
void checkpoint_writer_close(struct checkpoint_writer *writer);

/* As checkpoint_save, for the manifest's step and values with these numbers. It may also return the
 * failure of an earlier one. A dry engine saves them all. */
milu_status checkpoint_writer_offer(struct checkpoint_writer *writer,
                                    const struct manifest *manifest, struct engine *engine,
                                    const struct checkpoint_number *numbers, unsigned count);

/* Gives the checkpoint back to the caller. One that is being written is finished if it is `wanted`
 * and can be, and is otherwise dropped. Takes NULL. */
void checkpoint_writer_stop(struct checkpoint_writer *writer, bool wanted);

#endif
