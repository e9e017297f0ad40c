/* A sweep times one workload on one machine at many points, each a choice of size, device, threads
 * or launch shape. Strings are borrowed, and never NULL. An unknown real is NaN, and an unknown
 * count 0. */
#ifndef MILU_APPS_LAB_SWEEP_SWEEP_H
#define MILU_APPS_LAB_SWEEP_SWEEP_H

#include <math.h>
#include <stddef.h>

#include "base/count.h"

enum { SWEEP_POINTS_MAX = 4096 };

enum point_status {
    POINT_OK,
    POINT_OVERSUBSCRIBED, /* timed, with more threads than there are CPUs */
    POINT_TIMEOUT,
    POINT_ILLEGAL,
    POINT_WRONG,
    POINT_FAILED,
    POINT_STATUSES
};

enum point_stage { STAGE_ALLOCATE, STAGE_COPY_IN, STAGE_KERNEL, STAGE_COPY_OUT, STAGES };

struct point {
    const char *device; /* as --device takes it */
    uint64_t size, threads, ranks;
    uint64_t grid, block;           /* as asked for; 0 leaves it to the workload */
    uint64_t used_grid, used_block; /* as launched */
    bool mpi;

    enum point_status status;
    const char *note;   /* why it has no time */
    const char *result; /* what every run of this size must give */
    uint64_t repeats;   /* timed runs that finished */
    double median, fastest, slowest;
    double stages[STAGES]; /* medians too */
    double speedup, efficiency;
    double error, expected_error;
};

struct sweep_machine {
    const char *host, *system, *cpu, *isa, *gpu, *cuda, *compiler;
    uint64_t cpus, memory_bytes;
};

struct sweep {
    const char *version, *date, *command_line;
    const char *workload; /* without its size */
    struct sweep_machine machine;
    uint64_t repeat;
    double time_limit;
    size_t count;
    struct point *points;
};

#define EACH_POINT(point, sweep)                                                                   \
    for (const struct point *(point) = (sweep)->points;                                            \
         (point) < (sweep)->points + (sweep)->count; (point)++)

/* A point with POINT_OK and nothing measured yet. */
struct point point_blank(void);

const char *point_status_name(enum point_status status);

static inline bool point_is_timed(const struct point *point) {
    return point->status <= POINT_OVERSUBSCRIBED && point->median > 0;
}

bool point_is_on_cpu(const struct point *point);

/* Threads over all ranks. */
static inline double point_workers(const struct point *point) {
    return fmax(1, (double)point->threads) * fmax(1, (double)point->ranks);
}

/* Whether they differ in size at most. */
bool point_same_setup(const struct point *a, const struct point *b);

/* Half the distance from the fastest run to the slowest, as a share of the median. */
double point_spread(const struct point *point);

/* Sorts the values. */
double sweep_median(double *values, size_t count);

/* Of the timed points of that size: the first, the first on the CPU, the fastest; or NULL. */
const struct point *sweep_baseline(const struct sweep *sweep, uint64_t size);
const struct point *sweep_cpu_baseline(const struct sweep *sweep, uint64_t size);
const struct point *sweep_fastest(const struct sweep *sweep, uint64_t size);

/* The largest size up to `most` with a timed point, or 0. */
uint64_t sweep_size_up_to(const struct sweep *sweep, uint64_t most);

/* Sets every speed-up and efficiency from the medians. */
void sweep_compare(struct sweep *sweep);

/* Four significant figures: "12.34 ms". These give "-" for what is not known. */
struct count_text sweep_time_text(double seconds);
struct count_text sweep_ratio_text(double ratio);
struct count_text sweep_percent_text(double share);
struct count_text point_spread_text(const struct point *point);
struct count_text sweep_count_text(uint64_t count);

#endif
