/* One run of the workload in this process. It has a context of its own, which a second thread
 * cancels at the deadline, or when the sweep itself is cancelled. */
#include <semaphore.h>
#include <string.h>

#include "apps/cli/sweep/study.h"
#include "base/os/clock.h"
#include "base/os/thread.h"

enum { TICK_NANOSECONDS = 20000000, NANOSECONDS = 1000000000 };

struct watch {
    const struct context *sweep;
    struct context run;
    double deadline;
    sem_t finished;
};

static void *watch_deadline(void *self) {
    struct watch *watch = self;
    while (clock_seconds() < watch->deadline && !context_cancelled(watch->sweep)) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + TICK_NANOSECONDS) / NANOSECONDS;
        until.tv_nsec = (until.tv_nsec + TICK_NANOSECONDS) % NANOSECONDS;
        if (sem_timedwait(&watch->finished, &until) == 0)
            return NULL;
    }
    context_cancel(&watch->run);
    return NULL;
}

static milu_status run_watched(struct session *session, struct watch *watch) {
    pthread_t thread;
    sem_init(&watch->finished, 0, 0);
    milu_status status =
        thread_start(&watch->run, &thread, THREAD_STACK_SMALL, watch_deadline, watch);
    if (status == MILU_OK) {
        status = session_run(session);
        sem_post(&watch->finished);
        pthread_join(thread, NULL);
    }
    sem_destroy(&watch->finished);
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
