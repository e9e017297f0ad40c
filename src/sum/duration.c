#include "sum/duration.h"

#include <math.h>

#include "base/os/clock.h"
#include "base/word.h"

/* The cost of a unit changes along the range, so a sample is taken from each of so many parts. */
enum { STRATA = 8, FIRST_SAMPLE_UNITS = 1 << 12 };

static milu_status time_samples(struct context *context, double *seconds, const struct sum_job *job,
                                uint64_t units) {
    uint64_t stratum = job->units / STRATA;
    double started = clock_seconds();
    for (uint64_t i = 0; i < STRATA; i++) {
        uint64_t first = i * stratum + (stratum - units) / 2;
        struct sum_seconds parts = {0};
        TRY(sum_range_timed(context, &(struct accumulator){0}, &parts, job, first, first + units));
        started += parts.start;
    }
    *seconds = clock_seconds() - started;
    return MILU_OK;
}

milu_status sum_duration(struct context *context, double *seconds, const struct sum_job *job,
                         double budget) {
    struct sum_job silent = *job;
    silent.silent = true;
    uint64_t stratum = job->units / STRATA;
    double started = clock_seconds();
    for (uint64_t units = word_min(FIRST_SAMPLE_UNITS, stratum);;) {
        double taken, before = clock_seconds();
        TRY(time_samples(context, &taken, &silent, units));
        *seconds = units ? taken * (double)stratum / (double)units : taken;
        double now = clock_seconds();
        context_report(context, "calibrate", (now - started) / budget);
        double growth = fmin(16, 0.7 * (started + budget - now) / (now - before));
        if (units == stratum || growth < 2)
            return MILU_OK;
        units = word_min(stratum, (uint64_t)(growth * (double)units));
    }
}
