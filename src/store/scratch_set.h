/* Which of the given folders a run works in, and in what order. Nothing here changes a folder.
 *
 * The first folder of a set has the manifests. A striped run marks each of its folders, and a mark
 * *binds* while a checkpoint may depend on the folder:
 *
 *   - in the first folder, while that has a manifest which may name stripes;
 *   - in another, while that has number files, unless the first is there and shows no such need.
 *
 * If a mark binds, the set is that run's folders, and all must be given. Otherwise the marks are
 * leftovers. So marks are written before any stripe and removed after the last, and a kill between
 * two folders leaves nothing that binds. */
#ifndef MILU_STORE_SCRATCH_SET_H
#define MILU_STORE_SCRATCH_SET_H

#include "store/striping.h"

struct scratch_set {
    struct folders folders;
    unsigned given[FOLDERS_MAX]; /* the index of each in the list that was given */
    struct folders unused;       /* given besides a striped run's own */
    struct striping striping;    /* that run's; with no folders if no mark binds */
    bool exists;                 /* some folder does */
    bool has_marks;              /* some folder does, whether they bind or not */
    bool has_manifests;          /* the first does */
};

/* A folder that is given twice, by whatever name, counts once. Fails, and names the folder, if one
 * of a striped run is not there, or if the folders hold more than one run. */
milu_status scratch_set_find(struct context *context, struct scratch_set *set,
                             const struct folders *given);

/* The folders as they are given, with no look at them. */
struct scratch_set scratch_set_as_given(const struct folders *given);

/* Says that a live run has the folder. Returns MILU_IO. */
milu_status scratch_refuse_busy(struct context *context, const char *path);

#endif
