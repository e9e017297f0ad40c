/* A sweep times one workload on one machine at many points, each a choice of size, device, threads
 * or launch shape. Strings are borrowed, and never NULL. An unknown real is NaN, and an unknown
 * count 0. */
#ifndef MILU_APPS_LAB_SWEEP_SWEEP_H
#define MILU_APPS_LAB_SWEEP_SWEEP_H

#include <math.h>
#include <stddef.h>

#include "apps/lab/page/label.h"
#include "apps/lab/sweep/diagnosis.h"
#include "base/count.h"

enum { SWEEP_POINTS_MAX = 4096, SWEEPS_MAX = 256 };

enum point_status {
    POINT_OK,
    POINT_OVERSUBSCRIBED, /* timed, with more workers than there are CPUs */
    POINT_TIMEOUT,
    POINT_ILLEGAL,
    POINT_WRONG,
    POINT_FAILED,
    POINT_UNAVAILABLE, /* the machine lacks its model */
    POINT_STATUSES
};

enum point_stage { STAGE_ALLOCATE, STAGE_COPY_IN, STAGE_KERNEL, STAGE_COPY_OUT, STAGES };

/* The way of programming that a point of `milu lab` stands for. */
enum model {
    MODEL_NONE, /* a point of `milu sweep` */
    MODEL_SERIAL,
    MODEL_OPENMP,
    MODEL_MPI,
    MODEL_CUDA,
    MODEL_OPENCL,
    MODEL_PROGRAM,
    MODELS
};

/* What a point of MODEL_PROGRAM adds. Its workers are the point's threads. */
struct user_program {
    uint64_t number; /* from 1; 0 for milu's own code */
    const char *command;
    const char *output; /* the start of what it wrote */
    uint64_t exit_code;
    uint64_t decimals;    /* that it printed */
    double start_seconds; /* its time for almost no terms */
    struct verdict verdict;
};

struct point {
    const char *origin; /* among the points of several files, what tells its own apart; or "" */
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
    double value, error, expected_error;

    enum model model;
    struct user_program program;
};

struct sweep_machine {
    const char *host, *system, *cpu, *isa, *gpu, *cuda, *compiler;
    const char *mpi, *opencl; /* only a lab looks for these */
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

    /* Of `milu bench`, whose time_limit is for all the points together. Those that it did not start
     * follow the `count` others in `points`, each with the reason as its note. */
    bool is_bench;
    size_t skipped;
};

struct sweep_list {
    const struct sweep *sweeps;
    size_t count;
};

#define EACH_POINT(each, of)                                                                       \
    for (const struct point *(each) = (of)->points; (each) < (of)->points + (of)->count; (each)++)

#define EACH_SKIPPED_POINT(each, of)                                                               \
    for (const struct point *(each) = (of)->points + (of)->count;                                  \
         (each) < (of)->points + (of)->count + (of)->skipped; (each)++)

/* A point with POINT_OK and nothing measured yet. */
struct point point_blank(void);

/* As the files spell them; NULL past the last. */
const char *point_status_name(enum point_status status);
const char *model_name(enum model model);

static inline bool point_is_timed(const struct point *point) {
    return point->status <= POINT_OVERSUBSCRIBED && point->median > 0;
}

bool point_is_on_cpu(const struct point *point);

/* Threads over all ranks. */
static inline double point_workers(const struct point *point) {
    return fmax(1, (double)point->threads) * fmax(1, (double)point->ranks);
}

/* For a table: the threads or ranks, or the threads of a launch; 0 if that is not known. */
uint64_t point_shown_workers(const struct point *point);

/* Whether they differ in size at most. */
bool point_same_setup(const struct point *a, const struct point *b);

/* Whether they differ in size, threads, ranks and launch at most. */
bool point_same_kind(const struct point *a, const struct point *b);

/* Half the distance from the fastest run to the slowest, as a share of the median. */
double point_spread(const struct point *point);

static inline bool point_is_noisy(const struct point *point) {
    return point_spread(point) > 0.25;
}

/* Sorts the values. */
double sweep_median(double *values, size_t count);

/* Of the timed points of that size: the first, the first on the CPU, the fastest; or NULL. */
const struct point *sweep_baseline(const struct sweep *sweep, uint64_t size);
const struct point *sweep_cpu_baseline(const struct sweep *sweep, uint64_t size);
const struct point *sweep_fastest(const struct sweep *sweep, uint64_t size);

/* What a timed CPU point's efficiency is measured against: the first such point of the same size
 * and the same code. */
const struct point *sweep_scaling_base(const struct sweep *sweep, const struct point *point);

/* Whether it is timed, and the fastest of its size and kind. */
bool sweep_leads_its_kind(const struct sweep *sweep, const struct point *point);

/* The largest size up to `most` with a timed point, or 0. */
uint64_t sweep_size_up_to(const struct sweep *sweep, uint64_t most);

bool sweeps_have_programs(const struct sweep *sweeps, size_t count);

bool sweep_same_machine(const struct sweep *first, const struct sweep *second);
const char *sweep_machine_name(const struct sweep *sweep);

/* The bytes of its date that come before the time of day. */
int sweep_day_length(const struct sweep *sweep);

/* Sets every speed-up and efficiency from the medians. */
void sweep_compare(struct sweep *sweep);

/* Four significant figures: "12.34 ms". These give "-" for what is not known. */
struct count_text sweep_time_text(double seconds);
struct count_text sweep_ratio_text(double ratio);
struct count_text sweep_percent_text(double share);
struct count_text sweep_error_text(double error);
struct count_text point_value_text(const struct point *point); /* a program's, as it printed it */
struct count_text point_spread_text(const struct point *point);
struct count_text sweep_count_text(uint64_t count);

/* For a terminal: "cpu, 4 threads" or "gpu", and "10m on cpu, 4 threads". */
struct label point_setup_text(const struct point *point);
struct label point_name(const struct point *point);

#endif
