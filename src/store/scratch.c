#include "store/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/os/file.h"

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
    int file = descriptor_open(folder, name, O_RDONLY | O_NONBLOCK);
    if (file < 0)
        return errno;
    char *text = malloc(READ_BYTES);
    ssize_t bytes = text ? read(file, text, READ_BYTES) : -1;
    int error = bytes < 0 ? errno : 0;
    if (bytes >= 0)
        *verdict = manifest_parse(manifest, text, (size_t)bytes);
    free(text);
    close(file);
    return error;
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
            return context_fail(context, MILU_INVALID,
                                "%s holds the checkpoint of another job (%s); finish that one, or "
                                "choose another folder",
                                path, manifest.job);
    }
    return MILU_OK;
}

/* The next number file of a folder, or NULL. */
static const char *next_number_file(DIR *listing, uint64_t *id) {
    for (struct dirent *entry; listing && (entry = readdir(listing));)
        if (store_parse_name(id, entry->d_name))
            return entry->d_name;
    return NULL;
}

static const char *parent_of(char copy[PATH_MAX], const char *path) {
    snprintf(copy, PATH_MAX, "%s", path);
    return dirname(copy);
}

/* The folder, or the one in which it is to be made. */
static const char *nearest_folder(char copy[PATH_MAX], const char *path) {
    return *path && access(path, F_OK) != 0 && errno == ENOENT ? parent_of(copy, path) : path;
}

milu_status scratch_probe(struct context *context, struct scratch_room *room, const char *path) {
    char copy[PATH_MAX];
    const char *nearest = nearest_folder(copy, path);
    *room = (struct scratch_room){0};
    int error = access(nearest, W_OK) == 0 ? file_system_of_path(&room->disk, nearest) : errno;
    if (error)
        return unusable(context, path, error);
    if (nearest != path)
        return MILU_OK;
    DIR *listing = opendir(path);
    if (!listing)
        return unusable(context, path, errno);
    uint64_t id;
    struct stat file;
    for (const char *name; (name = next_number_file(listing, &id));)
        if (fstatat(dirfd(listing), name, &file, AT_SYMLINK_NOFOLLOW) == 0)
            room->held_bytes += (uint64_t)file.st_blocks * S_BLKSIZE;
    closedir(listing);
    return MILU_OK;
}

milu_status scratch_admit_output(struct context *context, const char *path, const char *output) {
    char copy[PATH_MAX];
    struct stat folder, parent;
    uint64_t id;
    const char *slash = strrchr(output, '/');
    const char *name = slash ? slash + 1 : output;
    bool reserved = strcmp(name, SCRATCH_CURRENT) == 0 || strcmp(name, SCRATCH_PREVIOUS) == 0 ||
                    strcmp(name, SCRATCH_DRAFT) == 0 || strcmp(name, LOCK) == 0 ||
                    store_parse_name(&id, name);
    if (!reserved || stat(path, &folder) != 0 || stat(parent_of(copy, output), &parent) != 0 ||
        folder.st_dev != parent.st_dev || folder.st_ino != parent.st_ino)
        return MILU_OK;
    return context_fail(context, MILU_INVALID,
                        "milu uses the name %s in its scratch folder; write to another file", name);
}

/* A run that ends removes its lock file, so the file that was locked must still have the name. A
 * file system without locks cannot tell a live run from a dead one. */
static milu_status take_lock(struct store *store, int *lock) {
    for (int attempt = 0; attempt < CLAIM_ATTEMPTS; attempt++) {
        int file = descriptor_open(store->folder, LOCK, O_RDWR | O_CREAT | O_NOFOLLOW);
        if (file < 0)
            return unusable(store->setup.context, store->setup.path, errno);
        bool taken = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        struct stat facts;
        if (!taken && fstat(file, &facts) == 0 && facts.st_nlink > 0) {
            *lock = file;
            return MILU_OK;
        }
        close(file);
    }
    return context_fail(store->setup.context, MILU_IO,
                        "%s is in use by another run; wait for it, or choose another folder",
                        store->setup.path);
}

milu_status scratch_claim(struct store *store, int *lock, const char *job) {
    const struct store_setup *setup = &store->setup;
    *lock = -1;
    if (mkdir(setup->path, 0777) != 0 && errno != EEXIST)
        return unusable(setup->context, setup->path, errno);
    store->folder = descriptor_open(AT_FDCWD, setup->path, O_RDONLY | O_DIRECTORY);
    if (store->folder < 0)
        return unusable(setup->context, setup->path, errno);
    TRY(check_owner(setup->context, store->folder, setup->path, job));
    TRY(take_lock(store, lock));
    return check_owner(setup->context, store->folder, setup->path, job);
}

void scratch_leave(struct store *store, int lock) {
    if (lock >= 0) {
        unlinkat(store->folder, LOCK, 0);
        close(lock);
    }
    if (store->folder >= 0)
        close(store->folder);
    store->folder = -1;
}

milu_status scratch_read(struct store *store, struct manifest *manifest, bool *present, bool *sound,
                         const char *name) {
    enum manifest_verdict verdict;
    int error = read_manifest(manifest, &verdict, store->folder, name);
    *present = error != ENOENT;
    *sound = verdict == MANIFEST_SOUND;
    return error && *present ? store_fail(store, error, "read", name) : MILU_OK;
}

milu_status scratch_draft(struct store *store, const struct manifest *manifest) {
    char text[MANIFEST_BYTES_MAX];
    size_t bytes = manifest_print(text, manifest);
    int file = descriptor_open(store->folder, SCRATCH_DRAFT, O_WRONLY | O_CREAT | O_EXCL);
    if (file < 0)
        return store_fail(store, errno, "create", SCRATCH_DRAFT);
    errno = ENOSPC; /* the cause of a short write */
    int error = pwrite(file, text, bytes, 0) == (ssize_t)bytes ? descriptor_sync(file) : errno;
    close(file);
    if (!error)
        error = descriptor_sync(store->folder);
    if (!error)
        return MILU_OK;
    unlinkat(store->folder, SCRATCH_DRAFT, 0);
    return store_fail(store, error, "write", SCRATCH_DRAFT);
}

void scratch_sweep(struct store *store) {
    DIR *listing = opendir(store->setup.path);
    uint64_t id;
    for (const char *name; (name = next_number_file(listing, &id));)
        if (!blob_held(store, id))
            unlinkat(store->folder, name, 0);
    if (listing)
        closedir(listing);
    unlinkat(store->folder, SCRATCH_DRAFT, 0);
}
