/* Threads, and the locks between them.
 *
 * Every thread of milu's own starts here, so that none inherits a small stack limit or a binding
 * to one CPU from its creator, and none receives the process's signals. Each does inherit its
 * creator's floating-point environment. */
#ifndef MILU_BASE_OS_THREAD_H
#define MILU_BASE_OS_THREAD_H

#include "base/context.h"
#include "base/os/system.h"

/* Stack sizes. A task of arithmetic, a transfer or a wait needs the small one. A thread that does a
 * whole computation, and so may have a driver compile kernels, gets the large one. */
enum thread_stack { THREAD_STACK_SMALL = 1 << 20, THREAD_STACK_LARGE = 8 << 20 };

/* Room for the guard page below a stack, with the largest pages that Linux uses. */
enum { THREAD_GUARD_BYTES = 64 << 10 };

struct thread {
    system_thread id;
};

typedef void *thread_function(void *self);

/* Returns 0, or the errno that says why the system refused. */
int thread_try_start(struct thread *thread, enum thread_stack stack, thread_function *run,
                     void *self);

/* The same for a thread that the job cannot do without: a refusal is MILU_NO_MEMORY. */
milu_status thread_start(struct context *context, struct thread *thread, enum thread_stack stack,
                         thread_function *run, void *self);

void thread_join(const struct thread *thread);

/* Joins the thread only if it has ended. One that is never joined must be detached. */
bool thread_try_join(const struct thread *thread);
void thread_detach(const struct thread *thread);

/* Runs the function when the calling thread ends, unless the process does. A process has one such
 * function. Only with SYSTEM_HAS_PRELOAD. */
void thread_at_end(void (*function)(void));

/* One pointer for each thread, NULL at first. A thread-local variable would do, but in a library
 * that was loaded late its first use calls malloc. If the system has no slot left, it stays NULL.
 */
void *thread_tag(void);
void thread_set_tag(void *tag);

/* Offers the calling thread's CPU to any other that is ready to run. */
void thread_yield(void);

/* Makes the calling thread give way to those of normal priority. */
void thread_lower_priority(void);

/* The address space that this many threads with small stacks reserve. */
uint64_t thread_address_space(int threads);

/* Zeroed, these three are ready for use. They need no clearing. */
struct mutex {
    system_mutex mutex;
};

struct condition {
    system_condition condition;
};

struct once {
    system_once once;
};

void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);

/* Both release the mutex while they wait, and may return without having been woken. */
void condition_wait(struct condition *condition, struct mutex *mutex);
void condition_wait_for(struct condition *condition, struct mutex *mutex, double seconds);

/* Wakes every thread that waits. */
void condition_wake(struct condition *condition);

/* The first call runs the function. No call returns before it has. */
void once_run(struct once *once, void (*function)(void));

#endif
