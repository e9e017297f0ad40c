/* Folders for a measurement, inside those of the user, which may belong to a run that is under way
 * or half done. Nothing of that run is touched. */
#ifndef MILU_STORE_TRIAL_FOLDERS_H
#define MILU_STORE_TRIAL_FOLDERS_H

#include "base/folders.h"

/* It must not move. */
struct trial_folders {
    struct folders folders;
    struct path paths[FOLDERS_MAX];
    int locks[FOLDERS_MAX];
    bool made_parent[FOLDERS_MAX];
};

/* Makes one inside each of the given, and that too if it is missing. Needs trial_folders_remove
 * even after a failure. */
milu_status trial_folders_make(struct context *context, struct trial_folders *trial,
                               const struct folders *given);

/* With all that they hold, and the given ones that were missing. */
void trial_folders_remove(struct trial_folders *trial);

#endif
