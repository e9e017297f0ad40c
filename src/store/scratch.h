/* The scratch folders of a store: their locks, their marks, their free space, and the manifests in
 * the first. */
#ifndef MILU_STORE_SCRATCH_H
#define MILU_STORE_SCRATCH_H

#include "base/os/file_system.h"
#include "store/scratch_files.h"
#include "store/store.h"

/* What the manifests take of a disk. */
enum { SCRATCH_MANIFEST_BYTES = 3 * MANIFEST_BYTES_MAX };

struct scratch_space {
    struct file_system disk;
    uint64_t held_bytes; /* by the number files of an earlier run, whose space a new one can use */
};

/* Touches nothing. */
milu_status scratch_probe(struct context *context, struct scratch_space *space, const char *path);

/* Refuses an output file that would be removed with the checkpoints. */
milu_status scratch_admit_output(struct context *context, const struct folders *scratch,
                                 const char *output);

/* Finds the store's set of folders, makes any that is missing, locks them, and marks them if there
 * are several. The folders of another job, of a live run, or of a run that has more are left as
 * they are. Needs scratch_leave even after a failure. */
milu_status scratch_claim(struct store *store, const char *job);

/* Opens the folders only to read. *is_seen is false unless they are a whole set with a manifest.
 * Needs scratch_leave in any case. */
milu_status scratch_peek(struct store *store, bool *is_seen);

/* The marks go too, unless a checkpoint needs them. */
void scratch_leave(struct store *store);

/* Says that the folder belongs to the job named. Returns MILU_INVALID. */
milu_status scratch_refuse_job(struct context *context, const char *path, const char *job);

/* For a job that works in one folder: the one that has its checkpoint, or else the first. */
struct folders scratch_choose_one(const struct folders *given, const char *job);

/* *present is false if there is no such file. */
milu_status scratch_read(struct store *store, struct manifest *manifest, bool *present, bool *sound,
                         const char *name);

/* Writes the draft, and makes it and every name in the folders durable. */
milu_status scratch_draft(struct store *store, const struct manifest *manifest);

/* Removes the number files that the store does not hold, and the draft. */
void scratch_sweep(struct store *store);

/* Removes all of milu's files from those of the folders that exist, if the job could claim them. */
void scratch_empty(const struct folders *folders, const char *job);

#endif
