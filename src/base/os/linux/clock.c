#include "base/os/clock.h"

#include <time.h>

static double clock_read(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double clock_seconds(void) {
    return clock_read(CLOCK_MONOTONIC);
}

double clock_process_seconds(void) {
    return clock_read(CLOCK_PROCESS_CPUTIME_ID);
}

double clock_thread_seconds(void) {
    return clock_read(CLOCK_THREAD_CPUTIME_ID);
}

void clock_sleep(double seconds) {
    nanosleep(&(struct timespec){(time_t)seconds, (long)(1e9 * seconds) % 1000000000}, NULL);
}
