#include "base/os/stack.h"

#include "base/os/native.h"
#include "base/os/thread.h"

/* Several times what the deepest computation takes, GMP's temporaries included. */
enum { NEEDED_BYTES = THREAD_STACK_SMALL / 4 * 3 };

/* A frame outside the bounds is on a coroutine's stack, whose size is unknown. */
bool stack_is_large_enough(void) {
    struct stack_bounds bounds = native_stack_bounds();
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    return frame >= bounds.low + NEEDED_BYTES && frame < bounds.high;
}

void stack_serve(struct spare_stack *stack) {
    stack->function(stack->self);
    stack->function = NULL;
}

bool stack_run(struct spare_stack *stack, stack_function *function, void *self) {
    if (stack_is_large_enough()) {
        function(self);
        return true;
    }
    if (!native_stack_prepare(stack))
        return false;
    stack->function = function;
    stack->self = self;
    stack->in_use = true;
    native_stack_switch(&stack->outside, &stack->inside);
    while (stack->function) {
        stack->function(stack->self);
        native_stack_switch(&stack->outside, &stack->inside);
    }
    stack->in_use = false;
    native_stack_finish(stack);
    return true;
}

void stack_run_outside(struct spare_stack *stack, stack_function *function, void *self) {
    if (!stack->in_use) {
        function(self);
        return;
    }
    stack->function = function;
    stack->self = self;
    native_stack_switch(&stack->inside, &stack->outside);
}
