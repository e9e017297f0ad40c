/* The folders that ranks have inside a scratch folder. docs/reference/checkpoint-format.md
 * describes them. */
#ifndef MILU_STORE_RANK_FOLDERS_H
#define MILU_STORE_RANK_FOLDERS_H

#include "base/folders.h"

/* `part-INDEX-of-PARTS` holds one rank's part of a checkpoint. With no `parts` it is `rank-INDEX`,
 * in which earlier releases kept a rank's share of a series. */
struct rank_folder {
    unsigned index, parts;
};

/* The job of a share is this and then the name of the whole job. */
#define SHARE_JOB_PREFIX "share of "

/* A rank has one in each scratch folder. */
struct folders rank_folders(const struct folders *scratch, struct rank_folder folder);

/* Calls `visit` with each, in any order, once for each scratch folder that has it. */
void rank_folders_list(const struct folders *scratch,
                       void (*visit)(void *self, struct rank_folder folder), void *self);

/* Removes milu's files from them all, and then each that is empty. It leaves the folders of other
 * jobs and of live runs, the caller's included, and those of `kept` parts, which may be 0. */
void rank_folders_remove(const struct folders *scratch, const char *job, unsigned kept);

/* Likewise, and from the scratch folder itself, for a rank that may have one on its own disk. */
void rank_folders_clear_scratch(const struct folders *scratch, const char *job, unsigned kept);

#endif
