#ifndef MILU_BASE_OS_CLOCK_H
#define MILU_BASE_OS_CLOCK_H

#include <time.h>

static inline double clock_read(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Wall-clock seconds from an arbitrary start. */
static inline double clock_seconds(void) {
    return clock_read(CLOCK_MONOTONIC);
}

/* The CPU time of all the process's threads, and of the calling one. */
static inline double clock_process_seconds(void) {
    return clock_read(CLOCK_PROCESS_CPUTIME_ID);
}

static inline double clock_thread_seconds(void) {
    return clock_read(CLOCK_THREAD_CPUTIME_ID);
}

/* A signal may end the sleep early. */
static inline void clock_sleep(double seconds) {
    nanosleep(&(struct timespec){(time_t)seconds, (long)(1e9 * seconds) % 1000000000}, NULL);
}

#endif
