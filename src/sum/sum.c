#include "sum/sum.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/os/clock.h"
#include "sum/cost_model.h"
#include "sum/cpu/runner.h"
#include "sum/cuda/launcher.h"
#include "sum/opencl_device.h"

double sum_lap(double *lap) {
    double before = *lap;
    *lap = clock_seconds();
    return *lap - before;
}

const char *sum_formula_name(enum sum_formula formula) {
    static const char *const names[SUM_FORMULAS] = {
        [SUM_BELLARD] = "bellard",     [SUM_LEIBNIZ] = "leibniz",       [SUM_MIDPOINT] = "midpoint",
        [SUM_TRAPEZOID] = "trapezoid", [SUM_MONTECARLO] = "montecarlo", [SUM_HALTON] = "halton",
        [SUM_INTEGRAL] = "integral"};
    return names[formula];
}

const char *sum_phase(const struct sum_job *job) {
    return job->formula == SUM_BELLARD ? "extract" : sum_formula_name(job->formula);
}

int sum_integral_scale(const struct sum_job *job) {
    int scale;
    frexp(fmax(fabs(job->from), fabs(job->to)), &scale);
    return scale;
}

static uint64_t bits_of(double real) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

struct chunk_job sum_chunk_job(const struct sum_job *job) {
    double from = 0, to = 1;
    if (job->formula == SUM_INTEGRAL) {
        from = ldexp(job->from, -sum_integral_scale(job));
        to = ldexp(job->to, -sum_integral_scale(job));
    }
    return (struct chunk_job){.end = job->terms + (job->formula == SUM_HALTON),
                              .units = job->units,
                              .seed = job->seed,
                              .from = bits_of(from),
                              .to = bits_of(to),
                              .step = bits_of((to - from) / (double)job->terms)};
}

/* These two fail in a build that lacks their kind of device. */
static milu_status cuda_workers(struct context *context, struct device_choice *workers,
                                const struct sum_job *job) {
    TRY(card_workers(context, workers));
    if (context->device.workers == 0)
        workers->workers = cost_model_cards_to_start(workers, job);
    return MILU_OK;
}

static milu_status opencl_workers(struct context *context, struct device_choice *workers) {
    struct opencl_devices devices;
    *workers = context->device;
    workers->index[0] = workers->workers ? workers->index[0] : -1;
    workers->workers = 1;
    return opencl_list(context, &devices);
}

milu_status sum_range_timed(struct context *context, struct accumulator *sum,
                            struct sum_seconds *seconds, const struct sum_job *job, uint64_t first,
                            uint64_t last) {
    *seconds = (struct sum_seconds){0};
    if (first > last || last > job->units)
        return context_fail(context, MILU_INVALID,
                            "units %" PRIu64 " to %" PRIu64 " are not a range of a job of %" PRIu64,
                            first, last, job->units);
    double lap = clock_seconds();
    bool cuda = context->device.kind == DEVICE_GPU;
    if (cuda || context->device.kind == DEVICE_OPENCL) {
        struct device_choice workers;
        TRY(cuda ? cuda_workers(context, &workers, job) : opencl_workers(context, &workers));
        double loading = sum_lap(&lap);
        TRY(launch_range(context, sum, seconds, cuda ? &launcher_cuda : &launcher_opencl, &workers,
                         job, first, last));
        seconds->start += loading;
    } else {
        TRY(sum_range_cpu(context, sum, job, first, last));
        seconds->kernel = sum_lap(&lap);
    }
    if (!job->silent)
        context_report(context, sum_phase(job), 1);
    return MILU_OK;
}

milu_status sum_range(struct context *context, struct accumulator *sum, const struct sum_job *job,
                      uint64_t first, uint64_t last) {
    struct sum_seconds seconds;
    return sum_range_timed(context, sum, &seconds, job, first, last);
}

milu_status sum_start(struct context *context, const struct sum_job *job) {
    struct sum_job silent = *job;
    silent.silent = true;
    context->device.kind = sum_device(context, job);
    return sum_range(context, &(struct accumulator){0}, &silent, 0, 0);
}
