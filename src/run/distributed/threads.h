/* The series over the entries of the context's device, as in `--device gpu:0,1`. */
#ifndef MILU_RUN_DISTRIBUTED_THREADS_H
#define MILU_RUN_DISTRIBUTED_THREADS_H

#include "series/sum.h"

/* A pi_steps series, which ignores `self` and keeps nothing between calls. Set it as
 * request.steps.series, or call it in place of series_sum, dry or live.
 *
 * Entry 0 is the calling thread, with run->engine. Each further entry of run->context->device gets
 * a thread and a context whose device is that entry alone, in index[0]. It gets its engine from
 * plan_make, so a card's comes from plan_gpu, with request->gpu_memory as its cap. They are planned
 * and opened one after another, so a card that is named twice shows what is still free. Their
 * engines are closed before this returns, and run->engine's plan does not count them. The series is
 * checkpointed only once it is whole.
 *
 * DEVICE_GPU with no entries means every card. Any other kind gives each entry a CPU engine. */
milu_status spread_threads(void *self, struct series_tail *tail, struct run *run);

#endif
