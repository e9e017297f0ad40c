/* A run of `milu bench` beside the reference machines: a table with a row for each setup of each
 * machine, and a column for each size. */
#ifndef MILU_APPS_LAB_SWEEP_COMPARISON_H
#define MILU_APPS_LAB_SWEEP_COMPARISON_H

#include "apps/lab/page/label.h"
#include "apps/lab/sweep/sweep.h"

enum { COMPARISON_SIZES_MAX = 8 };

struct comparison_row {
    const struct sweep *source;
    const struct point *setup; /* one of its points, whose origin names the hardware */
    /* Its speed over the first row's, at the largest size that both have; or NaN and 0. */
    double speed;
    uint64_t speed_size;
};

/* The first row is the setup that was fastest at the bench's largest size. The bench's other rows
 * follow, and then the references'. There are none if the bench timed nothing. */
struct comparison {
    struct sweep joint; /* the timed points of all rows; a speed-up is against the first row */
    size_t row_count, size_count;
    struct comparison_row rows[SWEEP_POINTS_MAX];
    uint64_t sizes[COMPARISON_SIZES_MAX]; /* rising; the bench's largest are the last to go */
    struct point points[SWEEP_POINTS_MAX];
    struct label card_names[SWEEPS_MAX];
};

/* `name` is the origin of the bench's own points. The caller frees *comparison. */
milu_status comparison_new(struct context *context, struct comparison **comparison,
                           const struct sweep *bench, const char *name,
                           struct sweep_list references);

/* The row's median at that size, or NaN. */
double comparison_seconds(const struct comparison *comparison, const struct comparison_row *row,
                          uint64_t size);

#endif
