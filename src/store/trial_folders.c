#include "store/trial_folders.h"

#include <inttypes.h>
#include <string.h>

#include "base/os/machine.h"

static int make_one(struct trial_folders *trial, struct path parent, uint64_t id) {
    unsigned index = trial->folders.count++;
    trial->paths[index] = path_format("%s/milu-trial-%016" PRIx64, parent.text, id);
    trial->folders.paths[index] = trial->paths[index].text;
    trial->made_parent[index] = file_info_at(&(struct file_info){0}, parent.text) != 0;
    int error = folder_create(parent.text);
    return error ? error : folder_create(trial->paths[index].text);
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

/* A link is removed as a file, and so is never followed. */
static void remove_entry(void *folder, const char *name) {
    struct path path = path_format("%s/%s", (const char *)folder, name);
    if (path_remove(FOLDER_WORKING, path.text) != 0 &&
        folder_list(path.text, remove_entry, path.text) == 0)
        folder_remove(path.text);
}

void trial_folders_remove(struct trial_folders *trial) {
    while (trial->folders.count) {
        unsigned index = --trial->folders.count;
        char *path = trial->paths[index].text;
        folder_list(path, remove_entry, path);
        folder_remove(path);
        *strrchr(path, '/') = '\0';
        if (trial->made_parent[index])
            folder_remove(path);
    }
}
