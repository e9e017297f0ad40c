#include "store/scratch.h"

#include <errno.h>
#include <string.h>

enum { CLAIM_ATTEMPTS = 4 };

static milu_status unusable(struct context *context, const char *path, int error) {
    return context_fail(context, MILU_IO, "cannot use %s for scratch: %s; choose another folder",
                        path, strerror(error));
}

milu_status scratch_refuse_job(struct context *context, const char *path, const char *job) {
    return context_fail(context, MILU_INVALID,
                        "%s holds the checkpoint of another job (%s); finish that one, or choose "
                        "another folder",
                        path, job);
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
    int error = missing ? path_takes_folders(nearest.text) : path_writable(path);
    if (!error)
        error = file_system_of_path(&space->disk, nearest.text);
    if (!error && !missing)
        error = folder_list(path, count_number_file, &survey);
    space->held_bytes = survey.bytes;
    return error ? unusable(context, path, error) : MILU_OK;
}

milu_status scratch_admit_output(struct context *context, const struct folders *scratch,
                                 const char *output) {
    const char *name = path_name(output);
    for (unsigned i = 0; i < scratch->count && scratch_owns_name(name); i++)
        if (path_is_same(scratch->paths[i], path_parent(output).text))
            return context_fail(
                context, MILU_INVALID,
                "milu uses the name %s in its scratch folder; write to another file", name);
    return MILU_OK;
}

static struct path path_of(const struct store *store, unsigned folder) {
    return folders_path(&store->set.folders, folder);
}

struct sweep {
    struct store *store;
    unsigned folder;
};

static void remove_if_stray(void *self, const char *name) {
    const struct sweep *sweep = self;
    uint64_t id;
    if (store_parse_name(&id, name) && !blob_held(sweep->store, id))
        path_remove(sweep->store->folders[sweep->folder], name);
}

static void sweep_folder(struct store *store, unsigned folder) {
    folder_list(path_of(store, folder).text, remove_if_stray, &(struct sweep){store, folder});
    path_remove(store->folders[folder], SCRATCH_DRAFT);
}

void scratch_sweep(struct store *store) {
    for (unsigned folder = 0; folder < store->set.folders.count; folder++)
        sweep_folder(store, folder);
}

/* For marks that do not bind. Every stripe is gone for good before the first mark goes. The first
 * folder is swept only if it has no checkpoint. */
static milu_status remove_marks(struct store *store, bool has_manifests) {
    unsigned count = store->set.folders.count;
    for (unsigned folder = has_manifests; folder < count; folder++) {
        sweep_folder(store, folder);
        TRY(store_check_in(store, folder, file_sync(store->folders[folder]), "remove",
                           SCRATCH_MARK));
    }
    for (unsigned folder = 0; folder < count; folder++)
        TRY(store_check_in(store, folder, scratch_remove_mark(store->folders[folder]), "remove",
                           SCRATCH_MARK));
    return MILU_OK;
}

/* The first folder comes last, since its mark may bind at once. */
static milu_status write_marks(struct store *store, const char *job) {
    struct mark mark;
    mark_init(&mark, job, store->next_id++, &store->set.folders, &store->striping);
    for (mark.place = store->striping.count; mark.place-- > 0;)
        TRY(store_check_in(store, mark.place, scratch_write_mark(store->folders[mark.place], &mark),
                           "write", SCRATCH_MARK));
    return MILU_OK;
}

static milu_status check_owner(struct context *context, int folder, const char *path,
                               const char *job) {
    static const char *const names[] = {SCRATCH_CURRENT, SCRATCH_PREVIOUS};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        struct manifest manifest;
        enum manifest_verdict verdict;
        scratch_read_manifest(&manifest, &verdict, folder, names[i]);
        if (verdict == MANIFEST_NEWER)
            return context_fail(
                context, MILU_INVALID,
                "%s holds a checkpoint of a later milu; upgrade, or choose another folder", path);
        if (verdict == MANIFEST_SOUND && strcmp(manifest.job, job) != 0)
            return scratch_refuse_job(context, path, manifest.job);
    }
    return MILU_OK;
}

static milu_status admit_job(const struct store *store, const char *job) {
    return store->set.has_manifests
               ? check_owner(store->setup.context, store->folders[0], path_of(store, 0).text, job)
               : MILU_OK;
}

struct folders scratch_choose_one(const struct folders *given, const char *job) {
    for (unsigned i = 0; i < given->count; i++) {
        struct context ignored;
        struct scratch_set set;
        struct folders one = folders_one(given->paths[i]);
        int folder = FILE_NONE;
        bool is_own = scratch_set_find(&ignored, &set, &one) == MILU_OK && set.has_manifests &&
                      file_open(&folder, FOLDER_WORKING, given->paths[i], FILE_FOLDER) == 0 &&
                      check_owner(&ignored, folder, given->paths[i], job) == MILU_OK;
        file_close(folder);
        if (is_own)
            return one;
    }
    return folders_one(given->paths[0]);
}

static milu_status open_folder(struct store *store, unsigned folder) {
    struct path path = path_of(store, folder);
    int error = folder_create(path.text);
    if (!error)
        error = file_open(&store->folders[folder], FOLDER_WORKING, path.text, FILE_FOLDER);
    return error ? unusable(store->setup.context, path.text, error) : MILU_OK;
}

/* A run that ends removes its lock file, so an attempt can fail although the folder is free. */
static milu_status take_lock(struct store *store, unsigned folder) {
    for (int attempt = 0; attempt < CLAIM_ATTEMPTS; attempt++) {
        int file, error = file_open(&file, store->folders[folder], SCRATCH_LOCK,
                                    FILE_READ | FILE_WRITE | FILE_CREATE | FILE_NO_LINK);
        if (error)
            return unusable(store->setup.context, path_of(store, folder).text, error);
        if (file_lock(file, store->folders[folder], SCRATCH_LOCK)) {
            store->locks[folder] = file;
            return MILU_OK;
        }
        file_close(file);
    }
    return scratch_refuse_busy(store->setup.context, path_of(store, folder).text);
}

/* The folders are looked at twice: first so that a refusal touches nothing, and then under the
 * locks, when no other run can change them. */
static milu_status lock_set(struct store *store, const char *job) {
    struct context *context = store->setup.context;
    struct scratch_set *set = &store->set, locked;
    TRY(scratch_set_find(context, set, &store->setup.folders));
    TRY(open_folder(store, 0));
    TRY(admit_job(store, job));
    TRY(take_lock(store, 0));
    for (unsigned folder = 1; folder < set->folders.count; folder++) {
        TRY(open_folder(store, folder));
        TRY(take_lock(store, folder));
    }
    TRY(scratch_set_find(context, &locked, &store->setup.folders));
    if (locked.folders.count != set->folders.count ||
        memcmp(locked.given, set->given, sizeof set->given) != 0)
        return scratch_refuse_busy(context, path_of(store, 0).text);
    *set = locked;
    return admit_job(store, job);
}

milu_status scratch_claim(struct store *store, const char *job) {
    const struct store_setup *setup = &store->setup;
    const struct scratch_set *set = &store->set;
    TRY(lock_set(store, job));
    unsigned count = set->folders.count;
    if (count > 1) /* each blob has a file in each */
        file_system_raise_open_limit();
    if (set->striping.count) {
        store->striping = set->striping;
        store->is_marked = true;
        return MILU_OK;
    }
    if (set->has_marks || count > 1)
        TRY(remove_marks(store, set->has_manifests));
    if (setup->striping.count != count)
        store->striping = striping_for((uint64_t[FOLDERS_MAX]){0}, count, setup->transfer_bytes);
    store->is_marked = count > 1;
    return count > 1 ? write_marks(store, job) : MILU_OK;
}

milu_status scratch_peek(struct store *store, bool *is_seen) {
    struct context ignored;
    struct scratch_set *set = &store->set;
    *is_seen = scratch_set_find(&ignored, set, &store->setup.folders) == MILU_OK;
    store->striping = set->striping.count ? set->striping : striping_none;
    for (unsigned folder = 0; *is_seen && folder < store->striping.count; folder++) {
        int error = file_open(&store->folders[folder], FOLDER_WORKING, path_of(store, folder).text,
                              FILE_FOLDER);
        *is_seen = error != ENOENT && error != ENOTDIR;
        if (*is_seen)
            TRY(store_check_in(store, folder, error, "read", SCRATCH_CURRENT));
    }
    *is_seen &= set->has_manifests;
    return MILU_OK;
}

/* A failure to remove marks leaves some that do not bind, and must not replace the run's message.
 */
static void drop_marks(struct store *store) {
    struct context ignored, *context = store->setup.context;
    struct scratch_set now;
    if (scratch_set_find(&ignored, &now, &store->set.folders) != MILU_OK || now.striping.count)
        return;
    store->setup.context = &ignored;
    remove_marks(store, now.has_manifests);
    store->setup.context = context;
}

void scratch_leave(struct store *store) {
    if (store->is_marked)
        drop_marks(store);
    store->is_marked = false;
    for (unsigned folder = FOLDERS_MAX; folder-- > 0;) {
        if (store->locks[folder] != FILE_NONE)
            path_remove(store->folders[folder], SCRATCH_LOCK);
        file_close(store->locks[folder]);
        file_close(store->folders[folder]);
        store->folders[folder] = store->locks[folder] = FILE_NONE;
    }
}

milu_status scratch_read(struct store *store, struct manifest *manifest, bool *present, bool *sound,
                         const char *name) {
    enum manifest_verdict verdict;
    int error = scratch_read_manifest(manifest, &verdict, store->folders[0], name);
    *present = error != ENOENT;
    *sound = verdict == MANIFEST_SOUND;
    return *present ? store_check_in(store, 0, error, "read", name) : MILU_OK;
}

milu_status scratch_draft(struct store *store, const struct manifest *manifest) {
    for (unsigned folder = 1; folder < store->set.folders.count; folder++)
        TRY(store_check_in(store, folder, file_sync(store->folders[folder]), "write", ""));
    char text[MANIFEST_BYTES_MAX];
    int error = scratch_write_draft(store->folders[0], text, manifest_print(text, manifest));
    return store_check_in(store, 0, error, "write", SCRATCH_DRAFT);
}

void scratch_empty(const struct folders *folders, const char *job) {
    struct context context;
    context_init(&context);
    /* Dry, since nothing is transferred, and so no buffers or threads are wanted. */
    struct store_setup setup = {.context = &context, .folders = *folders, .dry = true};
    setup.folders.count = 0;
    for (unsigned i = 0; i < folders->count; i++)
        if (path_writable(folders_path(folders, i).text) == 0)
            setup.folders.paths[setup.folders.count++] = folders->paths[i];
    struct store *store;
    if (!setup.folders.count || store_open(&store, &setup) != MILU_OK)
        return;
    if (lock_set(store, job) == MILU_OK) {
        path_remove(store->folders[0], SCRATCH_PREVIOUS);
        path_remove(store->folders[0], SCRATCH_CURRENT);
        if (store->set.has_marks)
            remove_marks(store, false);
        else
            scratch_sweep(store);
    }
    scratch_leave(store);
    store_close(store);
}
