#include "apps/cli/bench/schedule.h"

#include <string.h>

#include "base/os/clock.h"

/* Ten times the digits take about 14 times as long, on a CPU and on a card:
 * docs/reference/performance.md. Below a million, a run on a card is all fixed costs, which would
 * be scaled up with the rest. */
static const double growth_exponent = 1.15, growth_from = 1e6;

/* A run that was expected to fit may pass the end by this share of its expected time. */
static const double overrun_share = 0.5;

static bool is_pending(const struct point *point) {
    return point->status == POINT_OK && !point_is_timed(point);
}

/* The time of one run, from the largest size that the setup has done; 0 if it has done none. */
static double expected_seconds(const struct sweep *sweep, const struct point *point) {
    const struct point *known = NULL;
    EACH_POINT(other, sweep) {
        if (point_is_timed(other) && point_same_setup(other, point) &&
            (!known || other->size > known->size))
            known = other;
    }
    if (!known)
        return 0;
    double ratio = fmax((double)point->size, growth_from) / fmax((double)known->size, growth_from);
    return known->median * pow(ratio, growth_exponent);
}

/* Taking the quickest first leaves no device without its small sizes, however slow another is. */
static struct point *quickest_pending(const struct sweep *sweep, double *seconds) {
    struct point *best = NULL;
    for (struct point *point = sweep->points; point < sweep->points + sweep->count; point++) {
        double own = is_pending(point) ? expected_seconds(sweep, point) : NAN;
        if (!isnan(own) &&
            (!best || own < *seconds || (own == *seconds && point->size < best->size))) {
            best = point;
            *seconds = own;
        }
    }
    return best;
}

/* Why the point's plan does not fit in memory, or NULL. The plan's advice is left out, since it
 * names options of digits. */
static const char *memory_shortage(struct study *study, const struct point *point, double seconds) {
    int count = study_point_words(study, point);
    study->words[count++] = "--plan";
    struct outcome outcome;
    study_run_here(study, &outcome, count, seconds);
    json_decref(outcome.record);
    if (outcome.status != MILU_NO_MEMORY)
        return NULL;
    return study_text(study, "%.*s", (int)strcspn(outcome.message, ";"), outcome.message);
}

/* Why the point is to be skipped, or NULL. */
static const char *find_obstacle(struct study *study, const struct point *point, double expected,
                                 double left) {
    if (expected > fmax(left, 0))
        return study_text(study, "it would take about %s", count_duration(expected).text);
    return left > 0 ? memory_shortage(study, point, left) : "the time was up";
}

/* For the progress of a bench that will end before its time is up. */
static double share_of_digits_done(const struct sweep *sweep) {
    double done = 0, all = 0;
    EACH_POINT(point, sweep) {
        all += (double)point->size;
        done += is_pending(point) ? 0 : (double)point->size;
    }
    return done / all;
}

static milu_status measure_all(struct study *study, double total) {
    struct sweep *sweep = &study->sweep;
    double started = clock_seconds(), expected = 0;
    struct point *point;
    while ((point = quickest_pending(sweep, &expected))) {
        double spent = clock_seconds() - started;
        const char *obstacle = find_obstacle(study, point, expected, total - spent);
        TRY(context_poll(study->context));
        if (obstacle) {
            point->status = POINT_UNAVAILABLE;
            point->note = obstacle;
            continue;
        }
        context_report(study->context, point_name(point).text,
                       fmax(spent / total, share_of_digits_done(sweep)));
        sweep->time_limit = total - spent + overrun_share * expected;
        TRY(study_measure(study, point, NULL));
    }
    return MILU_OK;
}

/* Drops the pending points, and moves the skipped ones behind the rest, in their order. */
static void sort_out(struct sweep *sweep) {
    for (size_t i = sweep->count; i-- > 0;) {
        struct point point = sweep->points[i];
        bool skipped = point.status == POINT_UNAVAILABLE;
        if (!skipped && !is_pending(&point))
            continue;
        size_t after = --sweep->count - i + (skipped ? 0 : sweep->skipped);
        memmove(&sweep->points[i], &sweep->points[i + 1], after * sizeof point);
        if (skipped) {
            sweep->points[sweep->count] = point;
            sweep->skipped++;
        }
    }
}

milu_status bench_measure(struct study *study) {
    struct sweep *sweep = &study->sweep;
    double total = sweep->time_limit;
    milu_status status = measure_all(study, total);
    sweep->time_limit = total;
    sort_out(sweep);
    return status;
}
