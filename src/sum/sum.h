/* A sum over a range: a job is a sequence of indivisible units, each worth an exact integer. Any
 * split of them over threads, devices or machines adds up to the same accumulator. */
#ifndef MILU_SUM_SUM_H
#define MILU_SUM_SUM_H

#include "base/context.h"
#include "sum/accumulator.h"
#include "sum/formula/chunk.h"

/* Plain data, which can be sent to another process. The layers above plan one for each formula. */
struct sum_job {
    enum sum_formula formula;
    uint64_t units;
    unsigned precision; /* the sum is in this many leading bits of the accumulator */
    bool silent;        /* report no progress; has no effect on the sum */

    /* SUM_BELLARD: a unit is a term of bellard.h. The sum is the fraction of pi * 2^bit, and
     * `digits` hex digits of it are wanted. */
    uint64_t bit;
    unsigned digits;
    bool integers; /* keep a card to integers even if its doubles are fast; the sum is the same */

    /* The others: a unit is a chunk of terms, and the sum has 64 bits before its point. */
    uint64_t terms;
    uint64_t seed;   /* SUM_MONTECARLO */
    double from, to; /* SUM_INTEGRAL */
};

/* Wall-clock seconds. With several cards, each is the longest that any took. */
struct sum_seconds {
    double start; /* loading the driver, starting the device, compiling for it and closing it */
    double allocate, copy_in, kernel, copy_out;
    uint64_t grid, block; /* the shape of the launches that were timed; 0 on the CPU */
};

/* The seconds since *lap, which becomes the present. */
double sum_lap(double *lap);

/* "bellard", "leibniz", "midpoint", "trapezoid", "montecarlo", "halton" or "integral". */
const char *sum_formula_name(enum sum_formula formula);

/* What the progress bar calls the work. */
const char *sum_phase(const struct sum_job *job);

/* SUM_INTEGRAL is summed for x / 2^scale, which is below 1 in size and so suits the fixed point. */
int sum_integral_scale(const struct sum_job *job);

/* A job of any formula but SUM_BELLARD, as the kernels take it. */
struct chunk_job sum_chunk_job(const struct sum_job *job);

/* The context's kind of device. For DEVICE_AUTO it is the faster of DEVICE_CPU and DEVICE_GPU for
 * the whole job, start-up included; a small job never loads the driver. A command stores this in
 * its context, to report it and to keep all the parts of a job on one device. */
enum device_kind sum_device(const struct context *context, const struct sum_job *job);

/* Stores sum_device in the context and starts that device, so that no timing includes this. */
milu_status sum_start(struct context *context, const struct sum_job *job);

/* Adds units first to last - 1 to `sum`, on the context's device. DEVICE_AUTO means the CPU: see
 * sum_device. Progress is the share of this range. After a failure `sum` is as it was. */
milu_status sum_range(struct context *context, struct accumulator *sum, const struct sum_job *job,
                      uint64_t first, uint64_t last);

/* sum_range, which also says where the time went. */
milu_status sum_range_timed(struct context *context, struct accumulator *sum,
                            struct sum_seconds *seconds, const struct sum_job *job, uint64_t first,
                            uint64_t last);

#endif
