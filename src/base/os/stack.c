#include "base/os/stack.h"

#include <sys/mman.h>

#include "base/os/thread.h"

/* Several times what the deepest computation takes, GMP's temporaries included. */
enum { NEEDED_BYTES = THREAD_STACK_SMALL / 4 * 3 };

enum { SPARE_BYTES = THREAD_STACK_LARGE };

struct bounds {
    bool known;
    uintptr_t low, high;
};

/* Empty if the system cannot tell. */
static struct bounds thread_bounds(void) {
    pthread_attr_t attributes;
    void *low = NULL;
    size_t bytes = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &low, &bytes);
        pthread_attr_destroy(&attributes);
    }
    return (struct bounds){true, (uintptr_t)low, (uintptr_t)low + bytes};
}

/* A frame outside the bounds is on a coroutine's stack, whose size is unknown. */
bool stack_is_large_enough(void) {
    static _Thread_local struct bounds bounds;
    if (!bounds.known)
        bounds = thread_bounds();
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    return frame >= bounds.low + NEEDED_BYTES && frame < bounds.high;
}

static bool map_spare(struct spare_stack *stack) {
    void *memory = mmap(NULL, THREAD_GUARD_BYTES + SPARE_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    mprotect(memory, THREAD_GUARD_BYTES, PROT_NONE);
    stack->memory = memory;
    return true;
}

static void run_inside(struct spare_stack *stack) {
    stack->function(stack->self);
    stack->function = NULL;
}

static void prepare_inside(struct spare_stack *stack) {
    getcontext(&stack->inside);
    stack->inside.uc_stack =
        (stack_t){.ss_sp = stack->memory + THREAD_GUARD_BYTES, .ss_size = SPARE_BYTES};
    stack->inside.uc_link = &stack->outside;
    makecontext(&stack->inside, (void (*)(void))run_inside, 1, stack); /* glibc passes pointers */
}

bool stack_run(struct spare_stack *stack, stack_function *function, void *self) {
    if (stack_is_large_enough()) {
        function(self);
        return true;
    }
    if (!stack->memory && !map_spare(stack))
        return false;
    prepare_inside(stack);
    stack->function = function;
    stack->self = self;
    stack->in_use = true;
    while (swapcontext(&stack->outside, &stack->inside) == 0 && stack->function)
        stack->function(stack->self);
    stack->in_use = false;
    return true;
}

void stack_run_outside(struct spare_stack *stack, stack_function *function, void *self) {
    if (!stack->in_use) {
        function(self);
        return;
    }
    stack->function = function;
    stack->self = self;
    swapcontext(&stack->inside, &stack->outside);
}

void stack_clear(struct spare_stack *stack) {
    if (stack->memory)
        munmap(stack->memory, THREAD_GUARD_BYTES + SPARE_BYTES);
    stack->memory = NULL;
}
