#include "apps/lab/sweep/sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct point point_blank(void) {
    return (struct point){.device = "",
                          .ranks = 1,
                          .note = "",
                          .result = "",
                          .median = NAN,
                          .fastest = NAN,
                          .slowest = NAN,
                          .stages = {NAN, NAN, NAN, NAN},
                          .speedup = NAN,
                          .efficiency = NAN,
                          .error = NAN,
                          .expected_error = NAN};
}

const char *point_status_name(enum point_status status) {
    static const char *const names[POINT_STATUSES] = {"ok",      "oversubscribed", "timeout",
                                                      "illegal", "wrong",          "failed"};
    return names[status];
}

bool point_is_on_cpu(const struct point *point) {
    return strcmp(point->device, "cpu") == 0;
}

bool point_same_setup(const struct point *a, const struct point *b) {
    return a->threads == b->threads && a->ranks == b->ranks && a->grid == b->grid &&
           a->block == b->block && strcmp(a->device, b->device) == 0;
}

double point_spread(const struct point *point) {
    return point->repeats > 1 ? (point->slowest - point->fastest) / (2 * point->median) : NAN;
}

static int ascending(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double sweep_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static const struct point *first_timed(const struct sweep *sweep, uint64_t size, bool on_cpu) {
    EACH_POINT(point, sweep) {
        if (point->size == size && point_is_timed(point) && (!on_cpu || point_is_on_cpu(point)))
            return point;
    }
    return NULL;
}

const struct point *sweep_baseline(const struct sweep *sweep, uint64_t size) {
    return first_timed(sweep, size, false);
}

const struct point *sweep_cpu_baseline(const struct sweep *sweep, uint64_t size) {
    return first_timed(sweep, size, true);
}

const struct point *sweep_fastest(const struct sweep *sweep, uint64_t size) {
    const struct point *best = NULL;
    EACH_POINT(point, sweep) {
        if (point->size == size && point_is_timed(point) && (!best || point->median < best->median))
            best = point;
    }
    return best;
}

uint64_t sweep_size_up_to(const struct sweep *sweep, uint64_t most) {
    uint64_t size = 0;
    EACH_POINT(point, sweep) {
        if (point->size > size && point->size <= most && point_is_timed(point))
            size = point->size;
    }
    return size;
}

void sweep_compare(struct sweep *sweep) {
    for (struct point *point = sweep->points; point < sweep->points + sweep->count; point++) {
        point->speedup = point->efficiency = NAN;
        if (!point_is_timed(point))
            continue;
        point->speedup = sweep_baseline(sweep, point->size)->median / point->median;
        const struct point *base = sweep_cpu_baseline(sweep, point->size);
        if (point_is_on_cpu(point))
            point->efficiency =
                base->median * point_workers(base) / (point->median * point_workers(point));
    }
}

static struct count_text figures(double value, int count, const char *unit) {
    struct count_text result = {"-"};
    if (isfinite(value) && value >= 0) {
        int whole = value > 0 ? (int)floor(log10(value)) + 1 : count;
        snprintf(result.text, sizeof result.text, "%.*f%s", (int)fmin(fmax(count - whole, 0), 9),
                 value, unit);
    }
    return result;
}

struct count_text sweep_time_text(double seconds) {
    return seconds < 1 ? figures(1000 * seconds, 4, " ms") : figures(seconds, 4, " s");
}

struct count_text sweep_ratio_text(double ratio) {
    return figures(ratio, 3, "");
}

struct count_text sweep_percent_text(double share) {
    struct count_text result = {"-"};
    if (isfinite(share))
        snprintf(result.text, sizeof result.text, "%.1f%%", 100 * share);
    return result;
}

struct count_text point_spread_text(const struct point *point) {
    double spread = point_spread(point);
    return spread > 1 ? (struct count_text){">100%"} : sweep_percent_text(spread);
}

struct count_text sweep_count_text(uint64_t count) {
    return count ? count_grouped(count) : (struct count_text){"-"};
}
