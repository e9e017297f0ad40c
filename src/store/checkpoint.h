/* The two latest checkpoints of a job, in scratch folders that it has to itself.
 *
 * Any job can use this: it names itself, saves named values and numbers whenever it likes, and at
 * the start asks what the last save held. engine/checkpoint_numbers.h saves an engine's numbers. */
#ifndef MILU_STORE_CHECKPOINT_H
#define MILU_STORE_CHECKPOINT_H

#include "store/manifest.h"
#include "store/store.h"

struct checkpoint;

struct checkpoint_job {
    /* All that decides the result; never the threads, memory or device. */
    char name[MANIFEST_JOB_BYTES];
    /* Whether an intact manifest of this job makes sense, so that its sizes can be trusted. */
    bool (*usable)(const void *self, const struct manifest *manifest);
    /* How far a usable one has come, from 1 up. Only a job that ranks can share needs it. */
    uint64_t (*progress)(const void *self, const struct manifest *manifest);
    const void *self;
    void (*notice)(void *listener, const char *text); /* may be NULL */
    void *listener;
};

/* Claims the store's folders and finds the latest checkpoint whose every byte is sound. Adds those
 * that are not to *damaged. With a dry store it touches nothing, and saves only count bytes. */
milu_status checkpoint_open(struct checkpoint **opened, unsigned *damaged, struct store *store,
                            const struct checkpoint_job *job);

/* Only to read: finds the latest checkpoint in the store's folders that the job can use, whatever
 * its name, and changes nothing. If `verified`, its every byte must be sound. */
milu_status checkpoint_peek(struct checkpoint **opened, struct store *store,
                            const struct checkpoint_job *job, bool verified);

/* Leaves the checkpoints for the next run. Close any engine on the store first. Takes NULL. */
void checkpoint_close(struct checkpoint *checkpoint);

/* NULL if there is none. Takes NULL. */
const struct manifest *checkpoint_latest(const struct checkpoint *checkpoint);

struct store *checkpoint_store(const struct checkpoint *checkpoint);

/* The file of the latest checkpoint's number of that name, or NULL. Takes no hold on it. */
struct blob *checkpoint_file(const struct checkpoint *checkpoint, const char *name);

/* Makes the draft the latest checkpoint, filling in its job and its files' ids. files[i] has the
 * limbs of the draft's number i, and the caller's hold on it passes to the checkpoint, even after
 * a failure. */
milu_status checkpoint_commit(struct checkpoint *checkpoint, const struct manifest *draft,
                              struct blob *const *files);

/* Removes the latest checkpoint, so that the previous one takes its place. Takes NULL. */
void checkpoint_retreat(struct checkpoint *checkpoint);

/* Removes both. Takes NULL. */
void checkpoint_discard(struct checkpoint *checkpoint);

/* Closes the checkpoints of a finished job, and their store. They are removed, with those of its
 * ranks, if its result has been delivered, and otherwise left for the next run. Takes NULL. */
void checkpoint_finish(struct checkpoint *checkpoint, bool delivered);

#endif
