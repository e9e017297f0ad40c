/* The scratch folder: its lock, its free space, and the manifests in it. */
#ifndef MILU_STORE_SCRATCH_H
#define MILU_STORE_SCRATCH_H

#include "base/os/file_system.h"
#include "store/manifest.h"
#include "store/store.h"

#define SCRATCH_CURRENT "milu.checkpoint"
#define SCRATCH_PREVIOUS "milu.checkpoint.previous"
#define SCRATCH_DRAFT "milu.checkpoint.draft"

/* What the manifests take of a disk. */
enum { SCRATCH_MANIFEST_BYTES = 3 * MANIFEST_BYTES_MAX };

struct scratch_space {
    struct file_system disk;
    uint64_t held_bytes; /* by the number files of an earlier run, whose space a new one can use */
};

/* Touches nothing. */
milu_status scratch_probe(struct context *context, struct scratch_space *space, const char *path);

/* Refuses an output file that would be removed with the checkpoints. */
milu_status scratch_admit_output(struct context *context, const char *path, const char *output);

/* Makes the store's folder if it is missing, locks it, and sets store->folder. A folder of another
 * job or of a live run is left as it is. Needs scratch_leave even after a failure. */
milu_status scratch_claim(struct store *store, const char *job);
void scratch_leave(struct store *store);

/* Says that the folder belongs to the job named. Returns MILU_INVALID. */
milu_status scratch_refuse_job(struct context *context, const char *path, const char *job);

/* *present is false if there is no such file. */
milu_status scratch_read(struct store *store, struct manifest *manifest, bool *present, bool *sound,
                         const char *name);

/* Writes the draft, and makes it and every name in the folder durable. */
milu_status scratch_draft(struct store *store, const struct manifest *manifest);

/* Removes the number files that the store does not hold, and the draft. */
void scratch_sweep(struct store *store);

#endif
