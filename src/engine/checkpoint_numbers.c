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

uint64_t checkpoint_draft_init(struct checkpoint_draft *draft, const struct checkpoint *checkpoint,
                               const struct manifest *manifest,
                               const struct checkpoint_number *numbers, unsigned count) {
    const struct manifest *latest = checkpoint_latest(checkpoint);
    uint64_t unsaved = 0;
    *draft = (struct checkpoint_draft){.manifest = *manifest};
    draft->manifest.numbers = count;
    for (unsigned i = 0; i < count; i++) {
        struct manifest_number *entry = &draft->manifest.number[i];
        snprintf(entry->name, sizeof entry->name, "%s", numbers[i].name);
        entry->limbs = numbers[i].number->limbs;
        entry->residue = numbers[i].residue;
        const struct manifest_number *earlier = latest ? manifest_find(latest, entry->name) : NULL;
        if (earlier && !numbers[i].is_new && earlier->limbs == entry->limbs &&
            earlier->residue == entry->residue) {
            draft->files[i] = checkpoint_file(checkpoint, entry->name);
            draft->files[i]->holders++;
        } else {
            unsaved += entry->limbs;
        }
    }
    return unsaved;
}

void checkpoint_draft_clear(struct checkpoint_draft *draft, const struct checkpoint *checkpoint) {
    for (unsigned i = 0; i < draft->manifest.numbers; i++)
        blob_release(checkpoint_store(checkpoint), draft->files[i]);
}

bool checkpoint_number_is_intact(struct engine *engine, struct checkpoint_number given) {
    return number_residue(engine, given.number) == given.residue || engine->setup.dry;
}

milu_status checkpoint_save(struct checkpoint *checkpoint, struct checkpoint_draft *draft,
                            struct engine *engine, const struct checkpoint_number *numbers) {
    bool intact = true;
    for (unsigned i = 0; i < draft->manifest.numbers; i++)
        if (!draft->files[i]) {
            draft->files[i] =
                number_to_blob(checkpoint_store(checkpoint), engine, numbers[i].number);
            intact &= checkpoint_number_is_intact(engine, numbers[i]);
        }
    if (engine->status == MILU_OK && intact)
        return checkpoint_commit(checkpoint, &draft->manifest, draft->files);
    checkpoint_draft_clear(draft, checkpoint);
    return engine->status == MILU_OK ? MILU_WRONG : engine->status;
}
