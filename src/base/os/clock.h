#ifndef MILU_BASE_OS_CLOCK_H
#define MILU_BASE_OS_CLOCK_H

/* Wall-clock seconds from an arbitrary start. */
double clock_seconds(void);

/* The CPU time of all the process's threads, and of the calling one. */
double clock_process_seconds(void);
double clock_thread_seconds(void);

/* A signal may end the sleep early. */
void clock_sleep(double seconds);

#endif
