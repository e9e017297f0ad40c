#include "base/run_clock.h"

#include <unistd.h>

#include "base/os/clock.h"
#include "base/os/thread.h"

/* A gap of more than STOP_SECONDS is a stop, and counts as one beat. It is longer than the 0.1 s
 * for which a cgroup's CPU quota holds a process back. */
#define BEAT_SECONDS 0.02
#define STOP_SECONDS 0.25

double run_clock_seconds(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static double last_reading, running;
    pthread_mutex_lock(&lock);
    double now = clock_seconds(), gap = now - last_reading;
    double seconds = running += gap > STOP_SECONDS ? BEAT_SECONDS : gap;
    last_reading = now;
    pthread_mutex_unlock(&lock);
    return seconds;
}

static void *beat(void *self) {
    struct heartbeat *heartbeat = self;
    while (!heartbeat->stopping) {
        run_clock_seconds();
        usleep((useconds_t)(BEAT_SECONDS * 1e6));
    }
    return NULL;
}

milu_status heartbeat_start(struct context *context, struct heartbeat *heartbeat) {
    heartbeat->stopping = false;
    return thread_start(context, &heartbeat->thread, THREAD_STACK_SMALL, beat, heartbeat);
}

void heartbeat_stop(struct heartbeat *heartbeat) {
    heartbeat->stopping = true;
    pthread_join(heartbeat->thread, NULL);
}
