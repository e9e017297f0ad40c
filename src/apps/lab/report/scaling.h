/* Speed-up and efficiency against the number of threads or ranks, with Amdahl's law where the
 * points bear it out. */
#ifndef MILU_APPS_LAB_REPORT_SCALING_H
#define MILU_APPS_LAB_REPORT_SCALING_H

#include "apps/lab/report/parts.h"
#include "apps/lab/sweep/fit.h"

enum worker_kind { WORKER_THREAD, WORKER_RANK, WORKER_THREAD_OF_RANKS, WORKER_OF_PROGRAM };

/* The CPU points of one size and kind. Where threads and ranks both vary, of one count of ranks
 * too. */
struct family {
    enum worker_kind worker;
    const struct point *member, *base;
    const struct point *widest; /* of the points that had a CPU for each worker, or NULL */
    bool leading;               /* the first of its kind, and so that of the largest size */
    struct curve speedup, efficiency;
    size_t fitted; /* how many points had a CPU for each worker */
    struct amdahl fit;
};

/* A lab draws OpenMP, MPI and all of its programs. A sweep stops at CURVES_MAX. */
enum { FAMILIES_MAX = 18 };

struct scaling {
    size_t count;
    struct family families[FAMILIES_MAX];
};

void scaling_gather(const struct page *page, struct scaling *scaling, const struct sweep *sweep);

/* "threads" or "ranks" */
const char *scaling_workers_name(const struct page *page, const struct family *family);

/* An item on the fit, or on why there is none. It starts with `prefix`. */
void scaling_write_amdahl(struct page *page, const struct family *family, const char *prefix);

void scaling_draw_speedup(struct page *page, const struct scaling *scaling, struct caption caption);
void scaling_draw_efficiency(struct page *page, const struct scaling *scaling,
                             struct caption caption);

/* All of that, as a part of a report. */
void report_scaling(struct page *page, const struct sweep *sweep);

#endif
