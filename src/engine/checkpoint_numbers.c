#include "engine/checkpoint_numbers.h"

#include <stdio.h>

#include "engine/number.h"
#include "engine/out_of_core/out_of_core.h"

struct number *checkpoint_load(struct checkpoint *checkpoint, struct engine *engine,
                               const char *name, uint64_t *residue) {
    *residue = manifest_find(checkpoint_latest(checkpoint), name)->residue;
    return number_from_blob(checkpoint_store(checkpoint), engine,
                            checkpoint_file(checkpoint, name));
}

/* Fills in the number's entry, and returns a hold on its file; NULL after a failure.
 * Clears *intact if the number has changed since its residue was taken. */
static struct blob *keep(struct checkpoint *checkpoint, bool *intact, struct manifest_number *entry,
                         struct engine *engine, struct checkpoint_number given) {
    snprintf(entry->name, sizeof entry->name, "%s", given.name);
    entry->limbs = given.number->limbs;
    entry->residue = given.residue;
    const struct manifest *latest = checkpoint_latest(checkpoint);
    const struct manifest_number *earlier = latest ? manifest_find(latest, given.name) : NULL;
    if (!earlier || earlier->limbs != entry->limbs || earlier->residue != entry->residue) {
        struct blob *written = number_to_blob(checkpoint_store(checkpoint), engine, given.number);
        *intact &= number_residue(engine, given.number) == given.residue || engine->setup.dry;
        return written;
    }
    struct blob *file = checkpoint_file(checkpoint, given.name);
    file->holders++;
    return file;
}

milu_status checkpoint_save(struct checkpoint *checkpoint, const struct manifest *draft,
                            struct engine *engine, const struct checkpoint_number *numbers,
                            unsigned count) {
    struct manifest next = *draft;
    struct blob *files[MANIFEST_NUMBERS_MAX] = {0};
    bool intact = true;
    next.numbers = count;
    for (unsigned i = 0; i < count && engine->status == MILU_OK; i++)
        files[i] = keep(checkpoint, &intact, &next.number[i], engine, numbers[i]);
    if (engine->status == MILU_OK && intact)
        return checkpoint_commit(checkpoint, &next, files);
    for (unsigned i = 0; i < count; i++)
        blob_release(checkpoint_store(checkpoint), files[i]);
    return engine->status == MILU_OK ? MILU_WRONG : engine->status;
}
