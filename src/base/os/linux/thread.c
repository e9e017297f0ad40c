#include "base/os/thread.h"

#include <link.h>
#include <sched.h>
#include <sys/resource.h>

#include "base/os/linux/interruptions.h"
#include "base/os/machine.h"

enum { LOW_PRIORITY_NICENESS = 18 };

static uint64_t thread_local_bytes;

static int add_thread_locals(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_TLS)
            thread_local_bytes += object->dlpi_phdr[i].p_memsz;
    return 0;
}

static void count_thread_locals(void) {
    dl_iterate_phdr(add_thread_locals, NULL);
}

/* glibc takes a thread's copy of the host's thread-local variables out of its stack. */
static uint64_t stack_bytes(enum thread_stack stack) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, count_thread_locals);
    return stack + thread_local_bytes;
}

sigset_t thread_blockable_signals(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    return blocked;
}

int thread_try_start(struct thread *thread, enum thread_stack stack, thread_function *run,
                     void *self) {
    struct cpu_mask cpus = machine_affinity();
    sigset_t blocked = thread_blockable_signals(), before;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes(stack));
    if (machine_has_places())
        pthread_attr_setaffinity_np(&attributes, sizeof cpus, (void *)&cpus);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int error = pthread_create(&thread->id, &attributes, run, self);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return error;
}

uint64_t thread_address_space(int threads) {
    return (uint64_t)threads * (stack_bytes(THREAD_STACK_SMALL) + THREAD_GUARD_BYTES);
}

void thread_join(const struct thread *thread) {
    pthread_join(thread->id, NULL);
}

bool thread_try_join(const struct thread *thread) {
    return pthread_tryjoin_np(thread->id, NULL) == 0;
}

void thread_detach(const struct thread *thread) {
    pthread_detach(thread->id);
}

static pthread_key_t end_key;
static bool has_end_key;

static void run_at_end(void *function) {
    ((void (*)(void))function)();
}

static void make_end_key(void) {
    has_end_key = pthread_key_create(&end_key, run_at_end) == 0;
}

void thread_at_end(void (*function)(void)) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_end_key);
    if (has_end_key)
        pthread_setspecific(end_key, (void *)function);
}

static pthread_key_t tag_key;
static bool has_tag_key;

static void make_tag_key(void) {
    has_tag_key = pthread_key_create(&tag_key, NULL) == 0;
}

static bool has_tags(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_tag_key);
    return has_tag_key;
}

void *thread_tag(void) {
    return has_tags() ? pthread_getspecific(tag_key) : NULL;
}

void thread_set_tag(void *tag) {
    if (has_tags())
        pthread_setspecific(tag_key, tag);
}

void thread_yield(void) {
    sched_yield();
}

/* On Linux, niceness belongs to the calling thread. */
void thread_lower_priority(void) {
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + LOW_PRIORITY_NICENESS);
}

void mutex_lock(struct mutex *mutex) {
    pthread_mutex_lock(&mutex->mutex);
}

void mutex_unlock(struct mutex *mutex) {
    pthread_mutex_unlock(&mutex->mutex);
}

void condition_wait(struct condition *condition, struct mutex *mutex) {
    pthread_cond_wait(&condition->condition, &mutex->mutex);
}

void condition_wait_for(struct condition *condition, struct mutex *mutex, double seconds) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long nanoseconds = until.tv_nsec + (long)(seconds * 1e9);
    until = (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    pthread_cond_timedwait(&condition->condition, &mutex->mutex, &until);
}

void condition_wake(struct condition *condition) {
    pthread_cond_broadcast(&condition->condition);
}

void once_run(struct once *once, void (*function)(void)) {
    pthread_once(&once->once, function);
}
