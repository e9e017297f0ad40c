/* The start and the end of a study. */
#include "apps/cli/sweep/study.h"

#include <stdlib.h>

#include "apps/cli/computation.h"
#include "apps/cli/sweep/file.h"

enum { REPEAT_MAX = 10000 };

struct study study_new(struct session *session) {
    return (struct study){.session = session,
                          .context = session->context,
                          .options = &session->arguments.options,
                          .usual_threads = study_doubling_threads(),
                          .repeat_seconds = INFINITY,
                          .texts = json_array()};
}

void study_clear(struct study *study) {
    free(study->sweep.points);
    free(study->words);
    json_decref(study->texts);
}

milu_status study_begin(struct study *study, uint64_t repeat, double time_limit) {
    const struct option_values *options = study->options;
    if (options->repeat > REPEAT_MAX)
        return context_fail(study->context, MILU_INVALID,
                            "--repeat: '%s' is too large; the most is %d",
                            count_short(options->repeat).text, REPEAT_MAX);
    if (options->given[OPTION_TIME_LIMIT] && options->time_limit <= 0)
        return context_fail(study->context, MILU_INVALID,
                            "--time-limit: no point can run in no time; try --time-limit 10s");
    study_describe(study);
    study->sweep.repeat = options->repeat ? options->repeat : repeat;
    study->sweep.time_limit = options->time_limit > 0 ? options->time_limit : time_limit;
    study->sweep.points = calloc(SWEEP_POINTS_MAX, sizeof *study->sweep.points);
    if (!study->sweep.points)
        return context_fail(study->context, MILU_NO_MEMORY, "no memory for the points");
    return MILU_OK;
}

void study_finish(struct study *study, double seconds) {
    struct session *session = study->session;
    progress_erase(&session->progress);
    session_record_run(session, DEVICE_CPU, seconds);
    record_set_real(&session->record, "seconds.total", seconds);
    session->record.incomplete |= study->short_of_memory;
}

void study_record(struct study *study, double seconds) {
    struct sweep *sweep = &study->sweep;
    struct session *session = study->session;
    sweep_compare(sweep);
    study_finish(study, seconds);
    if (sweep->count)
        record_set_text(&session->record, "device", sweep->points->device);
    if (*study->constant.name)
        computation_record_constant(&session->record, &study->constant);
    sweep_record(&session->record, sweep);
    session->print_on_failure = sweep->count > 0;
}

const struct point *study_worst_point(const struct sweep *sweep, milu_status *status) {
    for (enum point_status bad = POINT_WRONG; bad <= POINT_FAILED; bad++) {
        *status = bad == POINT_WRONG ? MILU_WRONG : MILU_DEVICE;
        EACH_POINT(point, sweep) {
            if (point->status == bad)
                return point;
        }
    }
    *status = MILU_OK;
    return NULL;
}

milu_status study_verdict(const struct study *study) {
    milu_status status;
    const struct point *worst = study_worst_point(&study->sweep, &status);
    return worst ? context_fail(study->context, status, "point %td %s: %s",
                                worst - study->sweep.points + 1,
                                status == MILU_WRONG ? "is wrong" : "failed", worst->note)
                 : MILU_OK;
}
