/* The results of `milu lab`: the sweeps of each method, and the page that a student hands in. */
#ifndef MILU_APPS_LAB_COURSEWORK_COURSEWORK_H
#define MILU_APPS_LAB_COURSEWORK_COURSEWORK_H

#include "apps/lab/page/page.h"
#include "apps/lab/sweep/sweep.h"

enum coursework_part {
    PART_MODELS,      /* one size on every model and count of workers, and the user's programs */
    PART_LAUNCHES,    /* grids and blocks */
    PART_CONVERGENCE, /* fewer terms, serially */
    PARTS
};

enum { COURSEWORK_METHODS_MAX = 5 };

/* There is a sweep for each part and method that has points, in the order of the parts. All have
 * the same machine, date and command line. */
struct coursework {
    const char *title, *author; /* "" if not given */
    size_t count, part_counts[PARTS];
    struct sweep sweeps[PARTS * COURSEWORK_METHODS_MAX];
};

#define EACH_METHOD(each, of)                                                                      \
    for (const struct sweep *(each) = (of)->sweeps;                                                \
         (each) < (of)->sweeps + (of)->part_counts[PART_MODELS]; (each)++)

/* Writes and commits the page. */
milu_status coursework_write(struct page *page, const struct coursework *coursework);

#endif
