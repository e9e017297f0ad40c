#include "store/trial_folders.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/os/machine.h"

#define PREFIX "milu-trial-"

/* A link is removed as a file, and so is never followed. */
static void remove_entry(void *folder, const char *name) {
    struct path path = path_format("%s/%s", (const char *)folder, name);
    if (path_remove(FOLDER_WORKING, path.text) != 0 &&
        folder_list(path.text, remove_entry, path.text) == 0)
        folder_remove(path.text);
}

/* The caller closes *lock in any case. */
static bool lock_folder(int *lock, const char *path) {
    return file_open(lock, FOLDER_WORKING, path, FILE_FOLDER | FILE_NO_LINK) == 0 &&
           file_lock(*lock, FOLDER_WORKING, path);
}

/* One that nobody has locked was left by a killed process. */
static void remove_if_abandoned(void *parent, const char *name) {
    size_t length = strlen(PREFIX);
    if (strncmp(name, PREFIX, length) != 0 || strlen(name) != length + 16)
        return;
    int lock;
    if (lock_folder(&lock, path_format("%s/%s", (const char *)parent, name).text))
        remove_entry(parent, name);
    file_close(lock);
}

static int make_one(struct trial_folders *trial, struct path parent, uint64_t id) {
    unsigned index = trial->folders.count++;
    trial->paths[index] = path_format("%s/" PREFIX "%016" PRIx64, parent.text, id);
    trial->folders.paths[index] = trial->paths[index].text;
    trial->made_parent[index] =
        folder_list(parent.text, remove_if_abandoned, parent.text) == ENOENT;
    int error = folder_create(parent.text);
    if (!error)
        error = folder_create(trial->paths[index].text);
    lock_folder(&trial->locks[index], trial->paths[index].text);
    return error;
}

milu_status trial_folders_make(struct context *context, struct trial_folders *trial,
                               const struct folders *given) {
    trial->folders = (struct folders){0};
    for (unsigned i = 0; i < given->count; i++) {
        uint64_t id;
        int error = machine_random(&id);
        if (!error)
            error = make_one(trial, folders_path(given, i), id);
        if (error)
            return context_fail(context, MILU_IO,
                                "cannot measure in %s: %s; choose a folder that can be written",
                                folders_path(given, i).text, strerror(error));
    }
    return MILU_OK;
}

void trial_folders_remove(struct trial_folders *trial) {
    while (trial->folders.count) {
        unsigned index = --trial->folders.count;
        const char *path = trial->paths[index].text;
        struct path parent = path_parent(path);
        remove_entry(parent.text, path_name(path));
        file_close(trial->locks[index]);
        if (trial->made_parent[index])
            folder_remove(parent.text);
    }
}
