/* How far the checkpoints in a scratch folder have brought a run. */
#ifndef MILU_RUN_SAVED_PROGRESS_H
#define MILU_RUN_SAVED_PROGRESS_H

#include "run/digits.h"
#include "store/manifest.h"

struct saved_progress {
    char step[MANIFEST_NAME_BYTES];     /* of the furthest checkpoint; empty if there is none */
    double done;                        /* the share of the run before it */
    char other_job[MANIFEST_JOB_BYTES]; /* whose checkpoint is there; empty if none */
};

/* Reads only the manifests, the ranks' too, and changes nothing, so the run may be under way. A
 * resume may yet find the files damaged. */
struct saved_progress digits_saved_progress(const struct context *context,
                                            const struct digits_request *request);

#endif
