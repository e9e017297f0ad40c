/* Ranks that are threads of this process. */
#ifndef MILU_BASE_THREAD_LINK_H
#define MILU_BASE_THREAD_LINK_H

#include "base/link.h"

/* What each rank does, with link->context. */
typedef milu_status rank_function(struct link *link, void *self);

/* Runs a rank for each entry of `devices`, with that entry as its device. Rank 0 is the calling
 * thread, with the caller's context. The others have contexts of their own, and a share of its
 * count of threads. The first rank to fail stops the others, and gives the status and message. */
milu_status thread_ranks_run(struct context *context, const struct device_choice *devices,
                             rank_function *function, void *self);

#endif
