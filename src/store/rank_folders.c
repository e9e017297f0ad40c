#include "store/rank_folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "store/scratch.h"

/* No job has more, so a name with a higher number is somebody else's. */
enum { RANKS_MAX = 1 << 20 };

struct folders rank_folders(const struct folders *scratch, struct rank_folder folder) {
    struct folders own = *scratch;
    if (folder.parts)
        snprintf(own.subfolder, sizeof own.subfolder, "part-%u-of-%u", folder.index, folder.parts);
    else
        snprintf(own.subfolder, sizeof own.subfolder, "rank-%u", folder.index);
    return own;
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
        strcmp(rank_folders(&(struct folders){0}, folder).subfolder, name) == 0)
        listing->visit(listing->self, folder);
}

void rank_folders_list(const struct folders *scratch,
                       void (*visit)(void *self, struct rank_folder folder), void *self) {
    for (unsigned i = 0; i < scratch->count; i++)
        folder_list(scratch->paths[i], visit_name, &(struct listing){visit, self});
}

static void remove_folder(const struct folders *folders, const char *job) {
    scratch_empty(folders, job);
    for (unsigned i = 0; i < folders->count; i++)
        folder_remove(folders_path(folders, i).text);
}

struct removal {
    const struct folders *scratch;
    const char *job;
    unsigned kept;
};

/* Beside a share, its rank may have had a folder for numbers that spilled. */
static void remove_of_job(void *self, struct rank_folder folder) {
    const struct removal *removal = self;
    if (folder.parts && folder.parts == removal->kept)
        return;
    struct folders folders = rank_folders(removal->scratch, folder);
    char job[sizeof SHARE_JOB_PREFIX + MANIFEST_JOB_BYTES];
    snprintf(job, sizeof job, "%s%s", folder.parts ? "" : SHARE_JOB_PREFIX, removal->job);
    remove_folder(&folders, job);
    if (folder.parts)
        return;
    snprintf(folders.subfolder, sizeof folders.subfolder, "rank-%u-spill", folder.index);
    remove_folder(&folders, job);
}

void rank_folders_remove(const struct folders *scratch, const char *job, unsigned kept) {
    rank_folders_list(scratch, remove_of_job, &(struct removal){scratch, job, kept});
}

void rank_folders_clear_scratch(const struct folders *scratch, const char *job, unsigned kept) {
    rank_folders_remove(scratch, job, kept);
    scratch_empty(scratch, job);
}
