/* Times one point, and validates each of its runs. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/sweep/study.h"
#include "base/os/clock.h"

/* The clocks of a run: one for each stage of a kernel, then seconds.compute. */
enum { COMPUTE = STAGES, CLOCKS };
static const char *const clock_keys[CLOCKS] = {
    "seconds.allocate", "seconds.copy_in", "seconds.kernel", "seconds.copy_out", "seconds.compute"};

/* An estimate may miss pi by this many expected errors, and by what rounding adds. */
static const double error_factor = 8, rounding_error = 2e-15;

static double real_or_nan(const struct record *record, const char *key) {
    return record_get(record, key) ? record_real(record, key) : NAN;
}

static const char *earlier_result(const struct study *study, const struct point *point) {
    EACH_POINT(other, &study->sweep) {
        if (other->size == point->size && point_is_timed(other))
            return other->result;
    }
    return point->result;
}

/* Returns what is wrong with a run that reported success, or NULL. */
static const char *find_fault(struct study *study, struct point *point,
                              const struct record *record) {
    const char *key = study->kind->result_key;
    if (record_count(record, "faults"))
        return "its checks caught a fault";
    if (!(record_real(record, "seconds.compute") > 0))
        return "it reported no time";
    if (!key)
        return record_flag(record, "ok") ? NULL : "it differs from its reference";
    const char *result = record_text(record, key), *earlier = earlier_result(study, point);
    if (!result[0])
        return "it gave no result";
    if (earlier[0] && strcmp(result, earlier) != 0)
        return study_text(study, "its %s is %s, and an earlier run gave %s", key, result, earlier);
    if (!point->result[0])
        point->result = study_text(study, "%s", result);
    point->value = real_or_nan(record, "value");
    point->error = real_or_nan(record, "error");
    point->expected_error = real_or_nan(record, "expected_error");
    if (point->error > error_factor * point->expected_error + rounding_error)
        return study_text(study, "it misses pi by %.3g, where %.3g is expected", point->error,
                          point->expected_error);
    return NULL;
}

/* The number of hosts among the ranks. Each is assumed to have as many CPUs as this one. */
static double count_machines(const struct record *record) {
    json_t *hosts = json_object();
    for (size_t i = 0; i < record_length(record, "rank_table"); i++) {
        struct record rank = record_entry(record, "rank_table", i);
        json_object_set_new(hosts, record_text(&rank, "host"), json_true());
    }
    size_t count = json_object_size(hosts);
    json_decref(hosts);
    return fmax(1, (double)count);
}

static void note_resources(struct study *study, struct point *point, const struct record *record) {
    point->used_grid = record_count(record, "grid");
    point->used_block = record_count(record, "block");
    double cpus = count_machines(record) * (double)study->sweep.machine.cpus;
    if (point_is_on_cpu(point) && point_workers(point) > cpus)
        point->status = POINT_OVERSUBSCRIBED;
    uint64_t ran = record_count(record, "threads");
    if (record_get(record, "threads") && ran < point->threads) {
        point->status = POINT_ILLEGAL;
        point->note = study_text(
            study, "only %" PRIu64 " of its threads could run; " ADVICE_FEW_THREADS, ran);
    }
}

/* Sets the point's status from one run, unless that timed out. A usage error ends the sweep, but
 * for one that the point's grid or block may have caused. A runner has `judged` its own result. */
static milu_status apply_outcome(struct study *study, struct point *point,
                                 const struct outcome *outcome, bool judged) {
    const struct record record = {.object = outcome->record};
    TRY(context_poll(study->context));
    if (outcome->status == MILU_OK) {
        const char *fault = judged ? NULL : find_fault(study, point, &record);
        note_resources(study, point, &record);
        if (fault) {
            point->status = POINT_WRONG;
            point->note = fault;
        }
    } else if (outcome->status == MILU_INVALID && !point->grid && !point->block) {
        return context_fail(study->context, MILU_INVALID, "%s", outcome->message);
    } else if (outcome->status != MILU_CANCELLED) {
        point->status = outcome->status == MILU_WRONG     ? POINT_WRONG
                        : outcome->status == MILU_INVALID ? POINT_ILLEGAL
                                                          : POINT_FAILED;
        point->note = study_text(study, "%s", outcome->message);
    }
    return MILU_OK;
}

static double repeat_limit(const struct study *study) {
    return fmin(study->sweep.time_limit, study->repeat_seconds);
}

/* Sets *finished to the number of runs that were timed, the warm-up included. A run is not started
 * if the last one took longer than the time that is left. Clock c of run r goes to times[c * rows +
 * r]. */
static milu_status take_runs(struct study *study, struct point *point, const struct runner *runner,
                             double *times, size_t rows, size_t *finished) {
    int words = study_point_words(study, point);
    double spent = 0, last = 0;
    for (*finished = 0; *finished < rows && spent + last < repeat_limit(study); ++*finished) {
        double started = clock_seconds(), left = study->sweep.time_limit - spent;
        struct outcome outcome;
        if (runner)
            runner->run(runner->self, &outcome, left);
        else if (point->mpi)
            study_run_ranks(study, &outcome, point->ranks, left);
        else
            study_run_here(study, &outcome, words, left);
        milu_status status = apply_outcome(study, point, &outcome, runner != NULL);
        for (size_t c = 0; c < CLOCKS; c++)
            times[c * rows + *finished] =
                real_or_nan(&(struct record){.object = outcome.record}, clock_keys[c]);
        json_decref(outcome.record);
        if (status != MILU_OK || outcome.status != MILU_OK || point->status > POINT_OVERSUBSCRIBED)
            return status;
        last = clock_seconds() - started;
        spent += last;
    }
    return MILU_OK;
}

static void summarize(struct study *study, struct point *point, double *times, size_t rows,
                      size_t finished) {
    if (finished == 0) {
        point->status = POINT_TIMEOUT;
        point->note =
            study_text(study, "cut short after %s", count_duration(study->sweep.time_limit).text);
        return;
    }
    size_t first = finished > 1; /* skip the warm-up, unless it is the only run */
    point->repeats = finished - first;
    for (size_t stage = 0; stage < STAGES; stage++)
        point->stages[stage] = sweep_median(times + stage * rows + first, point->repeats);
    double *sorted = times + COMPUTE * rows + first;
    point->median = sweep_median(sorted, point->repeats);
    point->fastest = sorted[0];
    point->slowest = sorted[point->repeats - 1];
    struct count_text limit = count_duration(repeat_limit(study));
    if (finished == 1 && rows > 1)
        point->note = study_text(study, "only the warm-up fitted in %s", limit.text);
    else if (finished < rows)
        point->note = study_text(study, "%" PRIu64 " of %zu runs fitted in %s", point->repeats,
                                 rows - 1, limit.text);
}

milu_status study_measure(struct study *study, struct point *point, const struct runner *runner) {
    if (point->status != POINT_OK)
        return MILU_OK;
    size_t rows = study->sweep.repeat + 1, finished;
    double *times = calloc(CLOCKS * rows, sizeof *times);
    if (!times)
        return context_fail(study->context, MILU_NO_MEMORY, "no memory for the times");
    milu_status status = take_runs(study, point, runner, times, rows, &finished);
    if (status == MILU_OK && point->status <= POINT_OVERSUBSCRIBED)
        summarize(study, point, times, rows, finished);
    free(times);
    return status;
}
