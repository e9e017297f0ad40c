#include "base/os/thread.h"

#include "base/os/libc.h"

milu_status thread_start(struct context *context, struct thread *thread, enum thread_stack stack,
                         thread_function *run, void *self) {
    int error = thread_try_start(thread, stack, run, self);
    if (error)
        return context_fail(context, MILU_NO_MEMORY, "cannot start a thread: %s; " ADVICE_NO_THREAD,
                            strerror(error));
    return MILU_OK;
}
