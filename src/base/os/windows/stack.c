/* The spare stack is a fiber, and only a fiber can switch to one. */
#include "base/os/stack.h"

#include "base/os/thread.h"
#include "base/os/windows/win32.h"

/* These follow the fiber that is running. */
struct stack_bounds native_stack_bounds(void) {
    ULONG_PTR low, high;
    GetCurrentThreadStackLimits(&low, &high);
    return (struct stack_bounds){low, high};
}

struct start {
    struct spare_stack *stack;
    struct float_state floats;
};

/* A fiber has a floating-point environment of its own, and must never return. */
static void CALLBACK enter(void *self) {
    struct start start = *(struct start *)self;
    SwitchToFiber(start.stack->outside);
    float_state_restore(&start.floats);
    stack_serve(start.stack);
    SwitchToFiber(start.stack->outside);
}

static void *current_fiber(void) {
    void *fiber; /* GCC 12 takes GetCurrentFiber for a null dereference */
    __asm__ volatile("mov %%gs:%c1, %0" : "=r"(fiber) : "i"(offsetof(NT_TIB, FiberData)));
    return fiber;
}

bool native_stack_prepare(struct spare_stack *stack) {
    struct start start = {stack, win32_floats()};
    stack->inside = CreateFiberEx(0, THREAD_STACK_LARGE, FIBER_FLAG_FLOAT_SWITCH, enter, &start);
    if (!stack->inside)
        return false;
    stack->was_thread = !IsThreadAFiber();
    stack->outside =
        stack->was_thread ? ConvertThreadToFiberEx(NULL, FIBER_FLAG_FLOAT_SWITCH) : current_fiber();
    if (stack->outside)
        SwitchToFiber(stack->inside); /* to let it copy `start` */
    else
        DeleteFiber(stack->inside);
    return stack->outside != NULL;
}

void native_stack_finish(struct spare_stack *stack) {
    DeleteFiber(stack->inside);
    if (stack->was_thread)
        ConvertFiberToThread();
}

void native_stack_switch(system_coroutine *from, const system_coroutine *to) {
    (void)from;
    SwitchToFiber(*to);
}

/* A fiber lasts for one stack_run, since the next may come on another thread. */
void stack_clear(struct spare_stack *stack) {
    (void)stack;
}
