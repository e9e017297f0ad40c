/* What every computation is handed: where to run, how to report, and when to stop. */
#ifndef MILU_BASE_CONTEXT_H
#define MILU_BASE_CONTEXT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/isa.h"
#include "base/os/printf_like.h"
#include "milu.h"

/* Returns a failed status from the calling function. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        milu_status tried = (call);                                                                \
        if (tried != MILU_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

enum device_kind { DEVICE_AUTO, DEVICE_CPU, DEVICE_GPU, DEVICE_OPENCL };
enum { DEVICE_WORKERS_MAX = 64, CONTEXT_MESSAGE_BYTES = 1024 };

struct device_choice {
    enum device_kind kind;
    int workers; /* entries of `index`; 0 means every card, or any OpenCL device */
    int index[DEVICE_WORKERS_MAX]; /* a card may appear twice */
    uint64_t grid, block;          /* launch shape; 0 leaves it to the runner */
};

/* Takes one line for each event of a long run, such as a checkpoint or a fault, from any thread. */
struct event_log {
    void (*write)(void *self, const char *text); /* may be NULL */
    void *self;
};

struct context {
    struct device_choice device;
    int threads;  /* 1 or more */
    enum isa isa; /* one that this CPU runs */

    /* Where the threads come from: base/thread_pool.h. NULL stands for the process's own pool. */
    struct thread_pool *pool;
    /* If set, sums on the CPU run their parallel region through this, and not on the pool. */
    void (*openmp_region)(int threads, void (*function)(void *work, int thread), void *work);

    /* Called on the thread that started the work. `done` is the share of the whole job, 0 to 1. */
    void (*progress)(void *listener, const char *phase, double done);
    void *listener;
    struct event_log log;

    int cancelled;                       /* only through context_cancel and context_cancelled */
    char message[CONTEXT_MESSAGE_BYTES]; /* the last failure: one line, "cause; what to do" */
};

/* As --device spells it. */
const char *device_kind_name(enum device_kind kind);

/* One thread of the best instruction set on the CPU, with no listener. */
void context_init(struct context *context);

/* Records the message and returns `status`. Not for use inside a parallel region. */
milu_status context_fail(struct context *context, milu_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);

#ifdef __clang_analyzer__ /* which reads one file at a time, and would think success possible */
static inline milu_status context_failed(milu_status returned, milu_status status) {
    (void)returned;
    return status;
}
#define context_fail(context, status, ...)                                                         \
    context_failed(context_fail(context, status, __VA_ARGS__), status)
#endif

void context_report(struct context *context, const char *phase, double done);

void context_log(const struct context *context, const char *format, ...) PRINTF_LIKE(2, 3);

/* MILU_CANCELLED, with its message, once a stop has been asked for. */
milu_status context_poll(struct context *context);

/* Safe from any thread and from a signal handler. */
static inline void context_cancel(struct context *context) {
    __atomic_store_n(&context->cancelled, 1, __ATOMIC_SEQ_CST);
}

static inline bool context_cancelled(const struct context *context) {
    return __atomic_load_n(&context->cancelled, __ATOMIC_RELAXED) != 0;
}

#endif
