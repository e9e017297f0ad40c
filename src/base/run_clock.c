#include "base/run_clock.h"

#include "base/os/clock.h"

/* A gap of more than STOP_SECONDS is a stop, and counts as one beat. It is longer than the 0.1 s
 * for which a cgroup's CPU quota holds a process back. */
#define BEAT_SECONDS 0.02
#define STOP_SECONDS 0.25

double run_clock_seconds(void) {
    static struct mutex lock;
    static double last_reading, running;
    mutex_lock(&lock);
    double now = clock_seconds(), gap = now - last_reading;
    double seconds = running += gap > STOP_SECONDS ? BEAT_SECONDS : gap;
    last_reading = now;
    mutex_unlock(&lock);
    return seconds;
}

static void beat(void *unused) {
    (void)unused;
    run_clock_seconds();
}

struct ticker run_clock_heartbeat(void) {
    return (struct ticker){.tick = beat, .seconds = BEAT_SECONDS, .stack = THREAD_STACK_SMALL};
}
