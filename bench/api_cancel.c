/* Times how long a run takes to return after milu_cancel, at moments spread over a whole run.
 *
 *     bench_api_cancel [DIGITS [MOMENTS [OPTION VALUE]...]] */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "api_bench.h"
#include "base/os/clock.h"

struct request {
    uint64_t digits;
    int moments;
};

struct trial {
    milu_context *context;
    double delay, cancelled_at;
    const char *phase;
};

static int discard(void *user, const char *text, size_t length) {
    (void)user, (void)text, (void)length;
    return 0;
}

static void note_phase(void *self, const char *phase, double done) {
    (void)done;
    ((struct trial *)self)->phase = phase;
}

static void *cancel_later(void *self) {
    struct trial *trial = self;
    sleep((unsigned)trial->delay);
    usleep((useconds_t)(1e6 * (trial->delay - (unsigned)trial->delay)));
    trial->cancelled_at = clock_seconds();
    milu_cancel(trial->context);
    return NULL;
}

static milu_status time_cancellations(milu_context *context, void *self) {
    const struct request *request = self;
    double start = clock_seconds();
    milu_status status = milu_digits_to_callback(context, discard, NULL, request->digits);
    double whole = clock_seconds() - start;
    if (status != MILU_OK)
        return status;
    printf("a whole run takes %.2f s\n%10s %10s %10s\n", whole, "at, s", "phase", "wait, ms");
    for (int i = 1; i <= request->moments; i++) {
        struct trial trial = {context, 0.95 * whole * i / request->moments, 0, "start"};
        pthread_t thread;
        milu_resume(context);
        milu_on_progress(context, note_phase, &trial);
        if (pthread_create(&thread, NULL, cancel_later, &trial) != 0)
            return MILU_NO_MEMORY;
        status = milu_digits_to_callback(context, discard, NULL, request->digits);
        double returned_at = clock_seconds();
        pthread_join(thread, NULL);
        milu_on_progress(context, NULL, NULL);
        if (status == MILU_CANCELLED)
            printf("%10.2f %10s %10.1f\n", trial.delay, trial.phase,
                   1e3 * (returned_at - trial.cancelled_at));
        else if (status == MILU_OK)
            printf("%10.2f %10s %10s\n", trial.delay, "ended", "-");
        else
            return status;
    }
    return MILU_OK;
}

int main(int argc, char **argv) {
    struct request request = {.digits = argc > 1 ? strtoull(argv[1], NULL, 10) : 100000000,
                              .moments = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 8};
    setlinebuf(stdout);
    return api_bench_main(time_cancellations, &request, argc, argv, 3);
}
