/* Saving an engine's numbers in a checkpoint, and loading them again. */
#ifndef MILU_ENGINE_CHECKPOINT_NUMBERS_H
#define MILU_ENGINE_CHECKPOINT_NUMBERS_H

#include "engine/engine.h"
#include "store/checkpoint.h"

struct checkpoint_number {
    const char *name;
    struct number *number;
    uint64_t residue; /* that it should have */
};

/* A new number from the latest checkpoint, which must have one of that name, and its residue. */
struct number *checkpoint_load(struct checkpoint *checkpoint, struct engine *engine,
                               const char *name, uint64_t *residue);

/* Saves the draft's step and values, and the numbers. One that the latest checkpoint has under the
 * same name is not written again. Returns MILU_WRONG, with no message and no
 * change to the checkpoints, if a number lacks its residue once it has been written. */
milu_status checkpoint_save(struct checkpoint *checkpoint, const struct manifest *draft,
                            struct engine *engine, const struct checkpoint_number *numbers,
                            unsigned count);

#endif
