#ifndef MILU_BASE_OS_CLOCK_H
#define MILU_BASE_OS_CLOCK_H

#include <time.h>

/* Wall-clock seconds from an arbitrary start. */
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* A signal may end the sleep early. */
static inline void clock_sleep(double seconds) {
    nanosleep(&(struct timespec){(time_t)seconds, (long)(1e9 * seconds) % 1000000000}, NULL);
}

#endif
