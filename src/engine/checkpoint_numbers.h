/* Saving an engine's numbers in a checkpoint, and loading them again. */
#ifndef MILU_ENGINE_CHECKPOINT_NUMBERS_H
#define MILU_ENGINE_CHECKPOINT_NUMBERS_H

#include "engine/engine.h"
#include "store/checkpoint.h"

struct checkpoint_number {
    const char *name;
    struct number *number;
    uint64_t residue; /* that it should have */
    bool is_new;      /* since the latest checkpoint. A dry run has no residues to tell that by. */
};

/* A new number from the latest checkpoint, which must have one of that name, and its residue. */
struct number *checkpoint_load(struct checkpoint *checkpoint, struct engine *engine,
                               const char *name, uint64_t *residue);

/* A checkpoint on its way to checkpoint_commit. */
struct checkpoint_draft {
    struct manifest manifest;
    struct blob *files[MANIFEST_NUMBERS_MAX]; /* holds on them; NULL for those not yet written */
};

/* Adds the numbers to a manifest's step and values. One that the latest checkpoint has under the
 * same name gets that file. Returns the limbs of the others. */
uint64_t checkpoint_draft_init(struct checkpoint_draft *draft, const struct checkpoint *checkpoint,
                               const struct manifest *manifest,
                               const struct checkpoint_number *numbers, unsigned count);

/* For a draft that is not to be committed. */
void checkpoint_draft_clear(struct checkpoint_draft *draft, const struct checkpoint *checkpoint);

/* Whether a number that has just been copied still has its residue. */
bool checkpoint_number_is_intact(struct engine *engine, struct checkpoint_number given);

/* Writes the draft's numbers and commits it. Returns MILU_WRONG, with no message and no change to
 * the checkpoints, if one of them is not intact. */
milu_status checkpoint_save(struct checkpoint *checkpoint, struct checkpoint_draft *draft,
                            struct engine *engine, const struct checkpoint_number *numbers);

#endif
