/* One run of the workload in this process. It has a context of its own, which a second thread
 * cancels at the deadline, or when the sweep itself is cancelled. */
#include <string.h>

#include "apps/cli/sweep/study.h"
#include "base/os/clock.h"
#include "base/ticker.h"

static const double tick_seconds = 0.02;

struct watch {
    const struct context *sweep;
    struct context run;
    double deadline;
};

static void cancel_if_due(void *self) {
    struct watch *watch = self;
    if (clock_seconds() >= watch->deadline || context_cancelled(watch->sweep))
        context_cancel(&watch->run);
}

static milu_status run_watched(struct session *session, struct watch *watch) {
    struct ticker ticker = {
        .tick = cancel_if_due, .self = watch, .seconds = tick_seconds, .stack = THREAD_STACK_SMALL};
    TRY(ticker_start(&watch->run, &ticker));
    milu_status status = session_run(session);
    ticker_stop(&ticker);
    return status;
}

void study_run_here(struct study *study, struct outcome *outcome, int word_count, double seconds) {
    struct watch watch = {.sweep = study->context, .deadline = clock_seconds() + seconds};
    context_init(&watch.run);
    struct session session;
    outcome->status = study_parse(&session, &watch.run, study->words, word_count);
    session.arguments.options.json = session.arguments.options.quiet = true;
    if (outcome->status == MILU_OK)
        outcome->status = run_watched(&session, &watch);
    outcome->record = json_incref(session.record.object);
    memcpy(outcome->message, watch.run.message, sizeof outcome->message);
    session_clear(&session);
}
