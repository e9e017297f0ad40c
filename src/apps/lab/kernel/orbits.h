/* The paths of the first few bodies of an nbody run, and the page that draws them. */
#ifndef MILU_APPS_LAB_KERNEL_ORBITS_H
#define MILU_APPS_LAB_KERNEL_ORBITS_H

#include "apps/lab/kernel/kernel.h"
#include "apps/lab/page/page.h"

enum { ORBITS_BODIES = 8, ORBITS_FRAMES = 1024 };

/* Starts as all zeros. */
struct orbits {
    size_t bodies, frames;
    double x[ORBITS_BODIES][ORBITS_FRAMES], y[ORBITS_BODIES][ORBITS_FRAMES];
    double step[ORBITS_FRAMES], drift[ORBITS_FRAMES];
};

/* Whether a frame is due after `step` of `steps`. The first and the last always are. */
bool orbits_due(uint64_t step, uint64_t steps);

void orbits_add(struct orbits *orbits, const struct body *bodies, uint64_t size, uint64_t step,
                double drift);

void orbits_draw(struct page *page, const struct orbits *orbits);

#endif
