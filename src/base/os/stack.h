/* Enough stack for a computation, whatever the calling thread has.
 *
 * A host may call from a thread or a coroutine with a few kilobytes of stack, and `ulimit -s` may
 * leave a program as little. The work then runs on a spare stack, still on the same thread. */
#ifndef MILU_BASE_OS_STACK_H
#define MILU_BASE_OS_STACK_H

#include <stdbool.h>

#include "base/os/system.h"

typedef void stack_function(void *self);

/* Zeroed, it is ready for use. Its memory is mapped when it is first needed. */
struct spare_stack {
    char *memory;    /* on Linux */
    bool was_thread; /* on Windows: the caller had to become a fiber */
    bool in_use;
    system_coroutine inside, outside;
    stack_function *function; /* for the side that is switched to; NULL when the work is done */
    void *self;
};

/* Whether the calling thread's own stack has enough left. A coroutine whose stack is an array
 * within that stack cannot be told from the thread itself. */
bool stack_is_large_enough(void);

/* Calls the function, on the spare stack if need be. False if that could not be mapped. */
bool stack_run(struct spare_stack *stack, stack_function *function, void *self);

/* From within stack_run, calls a function on the stack of stack_run's caller. Runtimes such as Go's
 * and Python's accept a callback on no other. */
void stack_run_outside(struct spare_stack *stack, stack_function *function, void *self);

void stack_clear(struct spare_stack *stack);

#endif
