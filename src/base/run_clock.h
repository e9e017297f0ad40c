/* A clock that stands still while the process is stopped, as by Ctrl-Z, a scheduler's suspend, a
 * frozen container or a sleeping laptop. Durations and deadlines on it do not run out meanwhile.
 *
 * A process is not told of all of these, so a stop is recognised as a long gap between two
 * readings, by any threads. The clock is therefore right only while something reads it every few
 * hundredths of a second: the caller's own polling loop, or else a heartbeat. */
#ifndef MILU_BASE_RUN_CLOCK_H
#define MILU_BASE_RUN_CLOCK_H

#include "base/ticker.h"

/* Seconds from an arbitrary start. */
double run_clock_seconds(void);

/* A ticker, not yet started, that keeps reading the clock. */
struct ticker run_clock_heartbeat(void);

#endif
