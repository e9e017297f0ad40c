#include "store/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/path.h"

#define LOCK "milu.lock"

/* A later version's manifest may be longer than this one's. */
enum { READ_BYTES = 1 << 20, CLAIM_ATTEMPTS = 4 };

static milu_status unusable(struct context *context, const char *path, int error) {
    return context_fail(context, MILU_IO, "cannot use %s for scratch: %s; choose another folder",
                        path, strerror(error));
}

/* Returns an errno. */
static int read_manifest(struct manifest *manifest, enum manifest_verdict *verdict, int folder,
                         const char *name) {
    *verdict = MANIFEST_DAMAGED;
    int file, error = file_open(&file, folder, name, FILE_READ | FILE_NO_WAIT);
    if (error)
        return error;
    char *text;
    uint64_t bytes;
    error = file_read_text(file, &text, &bytes, READ_BYTES);
    if (!error)
        *verdict = manifest_parse(manifest, text, bytes);
    free(text);
    file_close(file);
    return error;
}

milu_status scratch_refuse_job(struct context *context, const char *path, const char *job) {
    return context_fail(context, MILU_INVALID,
                        "%s holds the checkpoint of another job (%s); finish that one, or choose "
                        "another folder",
                        path, job);
}

static milu_status check_owner(struct context *context, int folder, const char *path,
                               const char *job) {
    static const char *const names[] = {SCRATCH_CURRENT, SCRATCH_PREVIOUS};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        struct manifest manifest;
        enum manifest_verdict verdict;
        read_manifest(&manifest, &verdict, folder, names[i]);
        if (verdict == MANIFEST_NEWER)
            return context_fail(
                context, MILU_INVALID,
                "%s holds a checkpoint of a later milu; upgrade, or choose another folder", path);
        if (verdict == MANIFEST_SOUND && strcmp(manifest.job, job) != 0)
            return scratch_refuse_job(context, path, manifest.job);
    }
    return MILU_OK;
}

struct survey {
    const char *path;
    uint64_t bytes; /* of its number files */
};

static void count_number_file(void *self, const char *name) {
    struct survey *survey = self;
    struct file_info info = {0};
    if (store_parse_name(&(uint64_t){0}, name))
        file_info_at(&info, path_format("%s/%s", survey->path, name).text);
    survey->bytes += info.allocated_bytes;
}

milu_status scratch_probe(struct context *context, struct scratch_space *space, const char *path) {
    bool missing = *path && path_writable(path) == ENOENT;
    struct path nearest = missing ? path_parent(path) : path_format("%s", path);
    struct survey survey = {path, 0};
    *space = (struct scratch_space){0};
    int error = path_writable(nearest.text);
    if (!error)
        error = file_system_of_path(&space->disk, nearest.text);
    if (!error && !missing)
        error = folder_list(path, count_number_file, &survey);
    space->held_bytes = survey.bytes;
    return error ? unusable(context, path, error) : MILU_OK;
}

milu_status scratch_admit_output(struct context *context, const char *path, const char *output) {
    struct file_info folder = {0}, parent = {0};
    uint64_t id;
    const char *name = path_name(output);
    bool reserved = strcmp(name, SCRATCH_CURRENT) == 0 || strcmp(name, SCRATCH_PREVIOUS) == 0 ||
                    strcmp(name, SCRATCH_DRAFT) == 0 || strcmp(name, LOCK) == 0 ||
                    store_parse_name(&id, name);
    if (!reserved || file_info_at(&folder, path) != 0 ||
        file_info_at(&parent, path_folder(output).text) != 0 || !file_same(&folder, &parent))
        return MILU_OK;
    return context_fail(context, MILU_INVALID,
                        "milu uses the name %s in its scratch folder; write to another file", name);
}

/* A run that ends removes its lock file, so an attempt can fail although the folder is free. */
static milu_status take_lock(struct store *store) {
    for (int attempt = 0; attempt < CLAIM_ATTEMPTS; attempt++) {
        int file, error = file_open(&file, store->folder, LOCK,
                                    FILE_READ | FILE_WRITE | FILE_CREATE | FILE_NO_LINK);
        if (error)
            return unusable(store->setup.context, folders_path(&store->setup.folders, 0).text,
                            error);
        if (file_lock(file, store->folder, LOCK)) {
            store->lock = file;
            return MILU_OK;
        }
        file_close(file);
    }
    return context_fail(store->setup.context, MILU_IO,
                        "%s is in use by another run; wait for it, or choose another folder",
                        folders_path(&store->setup.folders, 0).text);
}

milu_status scratch_claim(struct store *store, const char *job) {
    const struct store_setup *setup = &store->setup;
    struct path path = folders_path(&setup->folders, 0);
    int error = folder_create(path.text);
    if (!error)
        error = file_open(&store->folder, FOLDER_WORKING, path.text, FILE_FOLDER);
    if (error)
        return unusable(setup->context, path.text, error);
    TRY(check_owner(setup->context, store->folder, path.text, job));
    TRY(take_lock(store));
    return check_owner(setup->context, store->folder, path.text, job);
}

void scratch_leave(struct store *store) {
    if (store->lock != FILE_NONE)
        path_remove(store->folder, LOCK);
    file_close(store->lock);
    file_close(store->folder);
    store->folder = store->lock = FILE_NONE;
}

milu_status scratch_read(struct store *store, struct manifest *manifest, bool *present, bool *sound,
                         const char *name) {
    enum manifest_verdict verdict;
    int error = read_manifest(manifest, &verdict, store->folder, name);
    *present = error != ENOENT;
    *sound = verdict == MANIFEST_SOUND;
    return *present ? store_check(store, error, "read", name) : MILU_OK;
}

milu_status scratch_draft(struct store *store, const struct manifest *manifest) {
    char text[MANIFEST_BYTES_MAX];
    size_t bytes = manifest_print(text, manifest);
    int file, error = file_open(&file, store->folder, SCRATCH_DRAFT, FILE_WRITE | FILE_NEW);
    TRY(store_check(store, error, "create", SCRATCH_DRAFT));
    error = file_write_at(file, text, bytes, 0);
    if (!error)
        error = file_sync(file);
    file_close(file);
    if (!error)
        error = file_sync(store->folder);
    if (error)
        path_remove(store->folder, SCRATCH_DRAFT);
    return store_check(store, error, "write", SCRATCH_DRAFT);
}

static void remove_if_stray(void *self, const char *name) {
    struct store *store = self;
    uint64_t id;
    if (store_parse_name(&id, name) && !blob_held(store, id))
        path_remove(store->folder, name);
}

void scratch_sweep(struct store *store) {
    folder_list(folders_path(&store->setup.folders, 0).text, remove_if_stray, store);
    path_remove(store->folder, SCRATCH_DRAFT);
}
