#include "apps/lab/sweep/sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "base/word.h"

struct point point_blank(void) {
    return (struct point){
        .origin = "",
        .device = "",
        .ranks = 1,
        .note = "",
        .result = "",
        .median = NAN,
        .fastest = NAN,
        .slowest = NAN,
        .stages = {NAN, NAN, NAN, NAN},
        .speedup = NAN,
        .efficiency = NAN,
        .value = NAN,
        .error = NAN,
        .expected_error = NAN,
        .program = {.command = "", .output = "", .start_seconds = NAN, .verdict = VERDICT_RIGHT}};
}

const char *point_status_name(enum point_status status) {
    static const char *const names[POINT_STATUSES + 1] = {
        "ok", "oversubscribed", "timeout", "illegal", "wrong", "failed", "unavailable"};
    return names[status];
}

const char *model_name(enum model model) {
    static const char *const names[MODELS + 1] = {"",     "serial", "openmp", "mpi",
                                                  "cuda", "opencl", "program"};
    return names[model];
}

bool point_is_on_cpu(const struct point *point) {
    return strcmp(point->device, "cpu") == 0;
}

uint64_t point_shown_workers(const struct point *point) {
    return point_is_on_cpu(point) ? point->threads * word_max(point->ranks, 1)
                                  : point->used_grid * point->used_block;
}

bool point_same_kind(const struct point *a, const struct point *b) {
    return a->model == b->model && a->program.number == b->program.number && a->mpi == b->mpi &&
           strcmp(a->device, b->device) == 0 && strcmp(a->origin, b->origin) == 0;
}

bool point_same_setup(const struct point *a, const struct point *b) {
    return a->threads == b->threads && a->ranks == b->ranks && a->grid == b->grid &&
           a->block == b->block && point_same_kind(a, b);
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

/* A lab has a serial point, which is the base of its threads and its ranks alike. */
const struct point *sweep_scaling_base(const struct sweep *sweep, const struct point *point) {
    EACH_POINT(base, sweep) {
        bool serial_form = base->model == MODEL_SERIAL && point->model != MODEL_PROGRAM &&
                           strcmp(base->origin, point->origin) == 0;
        if (base->size == point->size && point_is_timed(base) &&
            (serial_form || point_same_kind(base, point)))
            return base;
    }
    return point;
}

bool sweep_leads_its_kind(const struct sweep *sweep, const struct point *point) {
    EACH_POINT(other, sweep) {
        bool ahead = other < point ? other->median <= point->median : other->median < point->median;
        if (ahead && other->size == point->size && point_is_timed(other) &&
            point_same_kind(other, point))
            return false;
    }
    return point_is_timed(point);
}

uint64_t sweep_size_up_to(const struct sweep *sweep, uint64_t most) {
    uint64_t size = 0;
    EACH_POINT(point, sweep) {
        if (point->size > size && point->size <= most && point_is_timed(point))
            size = point->size;
    }
    return size;
}

bool sweeps_have_programs(const struct sweep *sweeps, size_t count) {
    for (size_t i = 0; i < count; i++) {
        EACH_POINT(point, &sweeps[i]) {
            if (point->model == MODEL_PROGRAM)
                return true;
        }
    }
    return false;
}

bool sweep_same_machine(const struct sweep *first, const struct sweep *second) {
    const struct sweep_machine *a = &first->machine, *b = &second->machine;
    return a->cpus == b->cpus && !strcmp(a->host, b->host) && !strcmp(a->cpu, b->cpu) &&
           !strcmp(a->gpu, b->gpu) && !strcmp(a->system, b->system) &&
           !strcmp(a->compiler, b->compiler) && !strcmp(first->version, second->version);
}

const char *sweep_machine_name(const struct sweep *sweep) {
    return sweep->machine.host[0] ? sweep->machine.host : sweep->machine.cpu;
}

int sweep_day_length(const struct sweep *sweep) {
    return utf8_prefix(sweep->date, strlen("2000-01-01"));
}

void sweep_compare(struct sweep *sweep) {
    for (struct point *point = sweep->points; point < sweep->points + sweep->count; point++) {
        point->speedup = point->efficiency = NAN;
        if (!point_is_timed(point))
            continue;
        point->speedup = sweep_baseline(sweep, point->size)->median / point->median;
        const struct point *base = sweep_scaling_base(sweep, point);
        if (point_is_on_cpu(point) && (point->threads || point->model != MODEL_PROGRAM))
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

struct count_text sweep_error_text(double error) {
    struct count_text result = {"-"};
    if (isfinite(error))
        snprintf(result.text, sizeof result.text, "%.2e", error);
    return result;
}

struct count_text point_value_text(const struct point *point) {
    return verdict_value_text(point->value,
                              point->program.number ? point->program.decimals : VALUE_DECIMALS_MAX);
}

struct count_text point_spread_text(const struct point *point) {
    double spread = point_spread(point);
    return spread > 1 ? (struct count_text){">100%"} : sweep_percent_text(spread);
}

struct count_text sweep_count_text(uint64_t count) {
    return count ? count_grouped(count) : (struct count_text){"-"};
}

struct label point_setup_text(const struct point *point) {
    if (!point->threads)
        return label_of("%s", point->device);
    return label_of("%s, %s thread%s", point->device, count_grouped(point->threads).text,
                    count_plural(point->threads));
}

struct label point_name(const struct point *point) {
    return label_of("%s on %s", count_short(point->size).text, point_setup_text(point).text);
}
