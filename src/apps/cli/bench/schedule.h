/* Fits a bench's points into its time. */
#ifndef MILU_APPS_CLI_BENCH_SCHEDULE_H
#define MILU_APPS_CLI_BENCH_SCHEDULE_H

#include "apps/cli/sweep/study.h"

/* Measures the listed points, the quickest first, within sweep.time_limit for them all. Those that
 * would not fit in the time or the memory become the sweep's skipped points. After a failure or an
 * interruption, the sweep has the points that were finished. */
milu_status bench_measure(struct study *study);

#endif
