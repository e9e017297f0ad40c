#include "base/os/stack.h"

#include <sys/mman.h>

#include "base/os/native.h"
#include "base/os/thread.h"

enum { SPARE_BYTES = THREAD_STACK_LARGE };

static struct stack_bounds ask_bounds(void) {
    pthread_attr_t attributes;
    void *low = NULL;
    size_t bytes = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &low, &bytes);
        pthread_attr_destroy(&attributes);
    }
    return (struct stack_bounds){(uintptr_t)low, (uintptr_t)low + bytes};
}

struct stack_bounds native_stack_bounds(void) {
    static _Thread_local struct {
        bool known;
        struct stack_bounds bounds;
    } own;
    if (!own.known)
        own.bounds = ask_bounds();
    own.known = true;
    return own.bounds;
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

static void prepare_inside(struct spare_stack *stack) {
    getcontext(&stack->inside);
    stack->inside.uc_stack =
        (stack_t){.ss_sp = stack->memory + THREAD_GUARD_BYTES, .ss_size = SPARE_BYTES};
    stack->inside.uc_link = &stack->outside;
    makecontext(&stack->inside, (void (*)(void))stack_serve, 1, stack); /* glibc passes pointers */
}

bool native_stack_prepare(struct spare_stack *stack) {
    if (!stack->memory && !map_spare(stack))
        return false;
    prepare_inside(stack);
    return true;
}

void native_stack_finish(struct spare_stack *stack) {
    (void)stack;
}

void native_stack_switch(system_coroutine *from, const system_coroutine *to) {
    swapcontext(from, to);
}

void stack_clear(struct spare_stack *stack) {
    if (stack->memory)
        munmap(stack->memory, THREAD_GUARD_BYTES + SPARE_BYTES);
    stack->memory = NULL;
}
