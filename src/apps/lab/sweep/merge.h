/* Joins the sweeps of one workload, from any files and machines, so that they can share charts. */
#ifndef MILU_APPS_LAB_SWEEP_MERGE_H
#define MILU_APPS_LAB_SWEEP_MERGE_H

#include "apps/lab/page/label.h"
#include "apps/lab/sweep/sweep.h"

/* A point's origin is its machine, if there are several. Where that would not tell two points
 * apart, it has the number of the sweep too. */
struct merged_sweep {
    struct sweep sweep; /* only the workload and the points */
    size_t member_count;
    size_t members[SWEEPS_MAX]; /* indices into the sweeps */
    struct label origins[SWEEPS_MAX];
    struct point points[];
};

/* Joins the first sweep that is not yet `taken` with the later ones of its workload, as far as
 * SWEEP_POINTS_MAX allows, and marks them all taken. The caller frees *merged. */
milu_status sweep_merge(struct context *context, struct merged_sweep **merged,
                        const struct sweep *sweeps, size_t count, bool *taken);

#endif
