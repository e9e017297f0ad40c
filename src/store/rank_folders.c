#include "store/rank_folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "store/scratch.h"

/* No job has more, so a name with a higher number is somebody else's. */
enum { RANKS_MAX = 1 << 20 };

struct path rank_folder_path(const char *scratch, struct rank_folder folder) {
    return folder.parts ? path_format("%s/part-%u-of-%u", scratch, folder.index, folder.parts)
                        : path_format("%s/rank-%u", scratch, folder.index);
}

struct listing {
    void (*visit)(void *self, struct rank_folder folder);
    void *self;
};

/* Reads loosely, and then accepts only the one spelling. */
static void visit_name(void *self, const char *name) {
    const struct listing *listing = self;
    const char *first = strchr(name, '-'), *last = strrchr(name, '-');
    if (!first)
        return;
    struct rank_folder folder = {(unsigned)strtoul(first + 1, NULL, 10),
                                 first == last ? 0 : (unsigned)strtoul(last + 1, NULL, 10)};
    if (folder.parts <= RANKS_MAX && folder.index < (folder.parts ? folder.parts : RANKS_MAX) &&
        strcmp(path_name(rank_folder_path("", folder).text), name) == 0)
        listing->visit(listing->self, folder);
}

void rank_folders_list(const char *scratch, void (*visit)(void *self, struct rank_folder folder),
                       void *self) {
    folder_list(scratch, visit_name, &(struct listing){visit, self});
}

static void empty_folder(const char *path, const char *job) {
    struct context context;
    struct store *store;
    int lock;
    context_init(&context);
    if (path_writable(path) != 0 ||
        store_open(&store, &(struct store_setup){.context = &context, .path = path, .dry = true}) !=
            MILU_OK)
        return;
    if (scratch_claim(store, &lock, job) == MILU_OK) {
        path_remove(store->folder, SCRATCH_PREVIOUS);
        path_remove(store->folder, SCRATCH_CURRENT);
        scratch_sweep(store);
    }
    scratch_leave(store, lock);
    store_close(store);
}

static void remove_folder(const char *path, const char *job) {
    empty_folder(path, job);
    folder_remove(path);
}

struct removal {
    const char *scratch, *job;
    unsigned kept;
};

/* Beside a share, its rank may have had a folder for numbers that spilled. */
static void remove_of_job(void *self, struct rank_folder folder) {
    const struct removal *removal = self;
    if (folder.parts && folder.parts == removal->kept)
        return;
    struct path path = rank_folder_path(removal->scratch, folder);
    char job[sizeof SHARE_JOB_PREFIX + MANIFEST_JOB_BYTES];
    snprintf(job, sizeof job, "%s%s", folder.parts ? "" : SHARE_JOB_PREFIX, removal->job);
    remove_folder(path.text, job);
    if (!folder.parts)
        remove_folder(path_format("%s-spill", path.text).text, job);
}

void rank_folders_remove(const char *scratch, const char *job, unsigned kept) {
    rank_folders_list(scratch, remove_of_job, &(struct removal){scratch, job, kept});
}

void rank_folders_clear_scratch(const char *scratch, const char *job, unsigned kept) {
    rank_folders_remove(scratch, job, kept);
    empty_folder(scratch, job);
}
