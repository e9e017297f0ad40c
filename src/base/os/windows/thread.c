#include "base/os/thread.h"

#include <math.h>
#include <process.h>
#include <stdlib.h>

#include "base/os/machine.h"
#include "base/os/windows/win32.h"

struct start {
    thread_function *run;
    void *self;
    struct float_state floats;
    struct cpu_mask cpus;
};

/* A new thread inherits nothing from its creator. Its long double has 53 bits, and before Windows
 * 11 it runs in the process's first group of CPUs. */
static unsigned __stdcall enter(void *self) {
    struct start start = *(struct start *)self;
    free(self);
    float_state_restore(&start.floats);
    if (GetActiveProcessorGroupCount() > 1)
        machine_bind(&start.cpus);
    start.run(start.self);
    return 0;
}

/* The threads of a context that was never destroyed would crash if the DLL were unloaded. */
static void pin_module(void) {
    static const wchar_t within_module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       &within_module, &(HMODULE){0});
}

int thread_try_start(struct thread *thread, enum thread_stack stack, thread_function *run,
                     void *self) {
    static struct once once;
    once_run(&once, pin_module);
    struct start *start = malloc(sizeof *start);
    if (!start)
        return ENOMEM;
    *start = (struct start){run, self, win32_floats(), machine_affinity()};
    thread->id = (HANDLE)_beginthreadex( // NOLINT(performance-no-int-to-ptr)
        NULL, stack, enter, start, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread->id)
        return 0;
    free(start);
    return EAGAIN;
}

uint64_t thread_address_space(int threads) {
    return (uint64_t)threads * THREAD_STACK_SMALL;
}

void thread_join(const struct thread *thread) {
    WaitForSingleObject(thread->id, INFINITE);
    CloseHandle(thread->id);
}

bool thread_try_join(const struct thread *thread) {
    return WaitForSingleObject(thread->id, 0) == WAIT_OBJECT_0 && CloseHandle(thread->id);
}

void thread_detach(const struct thread *thread) {
    CloseHandle(thread->id);
}

static DWORD tag_slot;

static void make_tag_slot(void) {
    tag_slot = TlsAlloc();
}

static bool has_tags(void) {
    static struct once once;
    once_run(&once, make_tag_slot);
    return tag_slot != TLS_OUT_OF_INDEXES;
}

void *thread_tag(void) {
    return has_tags() ? TlsGetValue(tag_slot) : NULL;
}

void thread_set_tag(void *tag) {
    if (has_tags())
        TlsSetValue(tag_slot, tag);
}

void thread_yield(void) {
    SwitchToThread();
}

void thread_lower_priority(void) {
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST);
}

void mutex_lock(struct mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)&mutex->mutex);
}

void mutex_unlock(struct mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)&mutex->mutex);
}

static void wait_up_to(struct condition *condition, struct mutex *mutex, DWORD milliseconds) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&condition->condition, (SRWLOCK *)&mutex->mutex,
                              milliseconds, 0);
}

void condition_wait(struct condition *condition, struct mutex *mutex) {
    wait_up_to(condition, mutex, INFINITE);
}

void condition_wait_for(struct condition *condition, struct mutex *mutex, double seconds) {
    wait_up_to(condition, mutex, (DWORD)fmin(ceil(1000 * fmax(seconds, 0)), INFINITE - 1));
}

void condition_wake(struct condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)&condition->condition);
}

static BOOL CALLBACK call_once(INIT_ONCE *once, void *function, void **result) {
    (void)once, (void)result;
    ((void (*)(void))function)();
    return TRUE;
}

void once_run(struct once *once, void (*function)(void)) {
    InitOnceExecuteOnce((INIT_ONCE *)&once->once, call_once, (void *)function, NULL);
}
