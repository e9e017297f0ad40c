#include "base/os/thread.h"

#include <link.h>
#include <signal.h>
#include <string.h>

#include "base/os/machine.h"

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

/* All but the faults, which belong to the thread that causes them. */
static sigset_t blocked_signals(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    return blocked;
}

int thread_try_start(pthread_t *thread, enum thread_stack stack, thread_function *run, void *self) {
    struct cpu_mask cpus = machine_affinity();
    sigset_t blocked = blocked_signals(), before;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes(stack));
    if (machine_has_places())
        pthread_attr_setaffinity_np(&attributes, sizeof cpus.sets, cpus.sets);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int error = pthread_create(thread, &attributes, run, self);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return error;
}

milu_status thread_start(struct context *context, pthread_t *thread, enum thread_stack stack,
                         thread_function *run, void *self) {
    int error = thread_try_start(thread, stack, run, self);
    if (error)
        return context_fail(context, MILU_NO_MEMORY,
                            "cannot start a thread: %s; raise 'ulimit -u' or 'ulimit -v', or lower "
                            "--threads",
                            strerror(error));
    return MILU_OK;
}

uint64_t thread_address_space(int threads) {
    return (uint64_t)threads * (stack_bytes(THREAD_STACK_SMALL) + THREAD_GUARD_BYTES);
}
