/* Computes pi and records its trace. The linker sends the library's parallel regions here
 * (cmake/parts/many_cores.cmake), so the library itself has no hook. */
#ifndef MILU_BENCH_MANY_CORES_RECORD_H
#define MILU_BENCH_MANY_CORES_RECORD_H

#include "run/digits.h"
#include "trace.h"

enum recording_kind {
    RECORD_TASKS, /* one thread does every task that the context's threads would share */
    RECORD_ALONE, /* a context of one thread, whose phases are timed in that thread's CPU time */
    RECORD_REAL   /* the context's threads really run, and the phases are timed by the wall clock */
};

struct recording {
    struct trace trace;
    double bytes[PHASES]; /* to and from memory, as traffic.c counts them; only for RECORD_TASKS */
    struct digits_result result;
};

/* With `no_faults`, memory is faulted in as it is mapped, and the clock stands still meanwhile. */
milu_status record(struct context *context, struct recording *recording,
                   const struct digits_request *request, enum recording_kind kind, bool no_faults);

/* Adds to the bytes of the current phase. */
void record_bytes(double bytes);

#endif
