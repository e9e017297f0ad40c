/* OpenMP for the teaching commands, whose subject it is. The library has its own threads. */
#ifndef MILU_APPS_LAB_OPENMP_H
#define MILU_APPS_LAB_OPENMP_H

#include "base/context.h"

/* Starts OpenMP's team and has the context's sums run on it. Lowers the context's thread count to
 * the team's, which OMP_THREAD_LIMIT may keep smaller. MILU_NO_MEMORY if the threads cannot start.
 * Only for the program's first thread. */
milu_status openmp_start(struct context *context);

#endif
