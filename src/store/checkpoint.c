/* A manifest never names a file that is not whole and durable: files are synced before it is
 * renamed into place, and removed only after it is gone. So a kill at any moment leaves at worst
 * some files that no manifest names, and the next run sweeps those away. */
#include "store/checkpoint.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/mapping.h"
#include "base/os/path.h"
#include "store/rank_folders.h"
#include "store/scratch.h"
#include "store/stream.h"

struct saved {
    bool present, sound;
    struct manifest manifest;
    struct blob *files[MANIFEST_NUMBERS_MAX];
};

struct checkpoint {
    struct store *store;
    struct checkpoint_job job;
    struct saved current, previous;
};

static void release_files(struct checkpoint *checkpoint, struct saved *saved) {
    for (unsigned i = 0; i < MANIFEST_NUMBERS_MAX; i++)
        blob_release(checkpoint->store, saved->files[i]);
    *saved = (struct saved){0};
}

/* A number that other folders still have was not lost by chance: this folder is an older copy. */
static milu_status refuse_lacking(const struct store *store, unsigned folder, uint64_t id,
                                  const char *name) {
    return context_fail(store->setup.context, MILU_IO,
                        "%s lacks its part of %s; put the file or the right folder back, or delete "
                        "%s/%s to do without that checkpoint",
                        folders_path(&store->set.folders, folder).text, store_name(id).text,
                        folders_path(&store->set.folders, 0).text, name);
}

static milu_status find(struct checkpoint *checkpoint, struct saved *saved, const char *name) {
    struct store *store = checkpoint->store;
    TRY(scratch_read(store, &saved->manifest, &saved->present, &saved->sound, name));
    const struct manifest *manifest = &saved->manifest;
    saved->sound = saved->sound && checkpoint->job.usable(checkpoint->job.self, manifest);
    bool is_spare = saved == &checkpoint->previous && checkpoint->current.sound;
    for (unsigned i = 0; saved->sound && i < manifest->numbers; i++) {
        unsigned lacking = FOLDERS_MAX;
        TRY(blob_find(store, &saved->files[i], &lacking, &manifest->number[i]));
        if (lacking < FOLDERS_MAX && !is_spare)
            return refuse_lacking(store, lacking, manifest->number[i].file, name);
        saved->sound = saved->files[i] != NULL;
    }
    return MILU_OK;
}

/* Reads every file now, while there is still an older checkpoint to fall back on. A failed read
 * may pass, as after a network outage, so it ends the run and costs no checkpoint. */
static milu_status verify_files(struct checkpoint *checkpoint, struct saved *saved) {
    for (unsigned i = 0; saved->sound && i < saved->manifest.numbers; i++) {
        uint64_t residue = 0;
        milu_status status = stream_residue(checkpoint->store, &residue, view_all(saved->files[i]));
        if (status != MILU_OK && (status != MILU_IO || checkpoint->store->unreadable))
            return status;
        saved->sound = status == MILU_OK && residue == saved->manifest.number[i].residue;
    }
    return MILU_OK;
}

static void report_damage(const struct checkpoint *checkpoint) {
    char text[CONTEXT_MESSAGE_BYTES];
    snprintf(text, sizeof text, "the checkpoint in %.300s is damaged; %s",
             folders_text(&checkpoint->store->set.folders).text,
             checkpoint->current.present ? "going back to the one before it" : "starting again");
    if (checkpoint->job.notice)
        checkpoint->job.notice(checkpoint->job.listener, text);
}

static milu_status recover(struct checkpoint *checkpoint, unsigned *damaged) {
    TRY(scratch_claim(checkpoint->store, checkpoint->job.name));
    TRY(find(checkpoint, &checkpoint->current, SCRATCH_CURRENT));
    TRY(find(checkpoint, &checkpoint->previous, SCRATCH_PREVIOUS));
    unsigned before = *damaged;
    while (checkpoint->current.present || checkpoint->previous.present) {
        TRY(verify_files(checkpoint, &checkpoint->current));
        if (checkpoint->current.sound)
            break;
        *damaged += checkpoint->current.present;
        checkpoint_retreat(checkpoint);
    }
    if (*damaged > before)
        report_damage(checkpoint);
    scratch_sweep(checkpoint->store);
    return MILU_OK;
}

static milu_status peek(struct checkpoint *checkpoint, bool verified) {
    static const char *const names[] = {SCRATCH_CURRENT, SCRATCH_PREVIOUS};
    struct saved *saved = &checkpoint->current;
    bool is_seen;
    TRY(scratch_peek(checkpoint->store, &is_seen));
    for (size_t i = 0; is_seen && i < 2 && !saved->sound; i++) {
        TRY(find(checkpoint, saved, names[i]));
        if (verified)
            TRY(verify_files(checkpoint, saved));
    }
    return MILU_OK;
}

static milu_status create(struct checkpoint **created, struct store *store,
                          const struct checkpoint_job *job) {
    *created = calloc(1, sizeof **created);
    if (!*created)
        return memory_limit_refused(store->setup.context, sizeof **created);
    (*created)->store = store;
    (*created)->job = *job;
    return MILU_OK;
}

static milu_status close_after_failure(struct checkpoint **checkpoint, milu_status status) {
    if (status != MILU_OK) {
        checkpoint_close(*checkpoint);
        *checkpoint = NULL;
    }
    return status;
}

milu_status checkpoint_open(struct checkpoint **opened, unsigned *damaged, struct store *store,
                            const struct checkpoint_job *job) {
    TRY(create(opened, store, job));
    return close_after_failure(opened, store->setup.dry ? MILU_OK : recover(*opened, damaged));
}

milu_status checkpoint_peek(struct checkpoint **opened, struct store *store,
                            const struct checkpoint_job *job, bool verified) {
    TRY(create(opened, store, job));
    return close_after_failure(opened, peek(*opened, verified));
}

void checkpoint_close(struct checkpoint *checkpoint) {
    if (checkpoint)
        scratch_leave(checkpoint->store);
    free(checkpoint);
}

const struct manifest *checkpoint_latest(const struct checkpoint *checkpoint) {
    return checkpoint && checkpoint->current.sound ? &checkpoint->current.manifest : NULL;
}

struct store *checkpoint_store(const struct checkpoint *checkpoint) {
    return checkpoint->store;
}

struct blob *checkpoint_file(const struct checkpoint *checkpoint, const char *name) {
    const struct saved *saved = &checkpoint->current;
    const struct manifest_number *number = manifest_find(&saved->manifest, name);
    return number ? saved->files[number - saved->manifest.number] : NULL;
}

/* Between the two renames there is only a previous checkpoint, which is then the latest. */
static milu_status publish(struct checkpoint *checkpoint, const struct manifest *manifest) {
    struct store *store = checkpoint->store;
    TRY(scratch_draft(store, manifest));
    int error = checkpoint->current.present
                    ? path_rename(store->folders[0], SCRATCH_CURRENT, SCRATCH_PREVIOUS)
                    : 0;
    if (!error)
        error = path_rename(store->folders[0], SCRATCH_DRAFT, SCRATCH_CURRENT);
    return store_check_in(store, 0, error, "replace", SCRATCH_CURRENT);
}

milu_status checkpoint_commit(struct checkpoint *checkpoint, const struct manifest *draft,
                              struct blob *const *files) {
    struct store *store = checkpoint->store;
    struct saved next = {.present = true, .sound = true, .manifest = *draft};
    memcpy(next.manifest.job, checkpoint->job.name, sizeof next.manifest.job);
    milu_status status = MILU_OK;
    for (unsigned i = 0; i < draft->numbers; i++) {
        next.files[i] = files[i];
        next.manifest.number[i].file = files[i]->id;
        next.manifest.number[i].striped = files[i]->striping && files[i]->striping->count > 1;
        if (status == MILU_OK)
            status = blob_sync(store, files[i]);
    }
    if (status == MILU_OK && !store->setup.dry)
        status = publish(checkpoint, &next.manifest);
    if (status != MILU_OK) {
        release_files(checkpoint, &next);
        return status;
    }
    if (!store->setup.dry)
        status = store_check_in(store, 0, file_sync(store->folders[0]), "write", SCRATCH_CURRENT);
    if (!store->setup.dry && status == MILU_OK)
        context_log(store->setup.context, "saved the %s checkpoint in %.800s", draft->step,
                    folders_text(&store->set.folders).text);
    release_files(checkpoint, &checkpoint->previous);
    checkpoint->previous = checkpoint->current;
    checkpoint->current = next;
    return status;
}

void checkpoint_retreat(struct checkpoint *checkpoint) {
    if (!checkpoint)
        return;
    int folder = checkpoint->store->folders[0];
    if (path_rename(folder, SCRATCH_PREVIOUS, SCRATCH_CURRENT) != 0)
        path_remove(folder, SCRATCH_CURRENT);
    release_files(checkpoint, &checkpoint->current);
    checkpoint->current = checkpoint->previous;
    checkpoint->previous = (struct saved){0};
}

void checkpoint_discard(struct checkpoint *checkpoint) {
    checkpoint_retreat(checkpoint);
    checkpoint_retreat(checkpoint);
}

void checkpoint_finish(struct checkpoint *checkpoint, bool delivered) {
    if (!checkpoint)
        return;
    struct store *store = checkpoint->store;
    if (delivered) {
        rank_folders_remove(&store->setup.folders, checkpoint->job.name, 0);
        checkpoint_discard(checkpoint);
    }
    checkpoint_close(checkpoint);
    store_close(store);
}
