/* Every thread of milu's own starts here, so that none inherits the accidents of its creator: a
 * small stack limit, a single CPU, or the duty to handle the process's signals. */
#ifndef MILU_BASE_OS_THREAD_H
#define MILU_BASE_OS_THREAD_H

#include <pthread.h>

#include "base/context.h"

/* Stack sizes. A task of arithmetic, a transfer or a wait needs the small one. A thread that does a
 * whole computation, and so may have a driver compile kernels, gets the large one. */
enum thread_stack { THREAD_STACK_SMALL = 1 << 20, THREAD_STACK_LARGE = 8 << 20 };

/* Room for the guard page below a stack, with the largest pages that Linux uses. */
enum { THREAD_GUARD_BYTES = 64 << 10 };

typedef void *thread_function(void *self);

/* Returns 0, or the errno that says why the system refused. */
int thread_try_start(pthread_t *thread, enum thread_stack stack, thread_function *run, void *self);

/* The same for a thread that the job cannot do without: a refusal is MILU_NO_MEMORY. */
milu_status thread_start(struct context *context, pthread_t *thread, enum thread_stack stack,
                         thread_function *run, void *self);

/* The address space that this many threads with small stacks reserve. */
uint64_t thread_address_space(int threads);

#endif
