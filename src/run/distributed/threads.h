/* A series over the entries of the context's device, as in `--device gpu:0,1`. */
#ifndef MILU_RUN_DISTRIBUTED_THREADS_H
#define MILU_RUN_DISTRIBUTED_THREADS_H

#include "run/run.h"

/* A delegate for the series of a request. It ignores `self` and keeps nothing between calls.
 *
 * Entry 0 is the calling thread, with the run's engine. Each further entry of the context's device
 * gets a thread, a context whose device is that entry alone, and an engine planned within the
 * request's limits. They are planned and opened one after another, so a card that is named twice
 * shows what is still free. Their engines are closed before this returns, and the run's plan does
 * not count them. The series is checkpointed only once it is whole.
 *
 * DEVICE_GPU with no entries means every card. Any other kind gives each entry a CPU engine. */
milu_status distributed_threads(void *self, struct series_tail *tail, struct run *run);

#endif
