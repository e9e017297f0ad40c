/* Plays a trace on many threads, by the library's own queue and tree of offers. */
#ifndef MILU_BENCH_MANY_CORES_SCHEDULE_H
#define MILU_BENCH_MANY_CORES_SCHEDULE_H

#include "trace.h"

/* Seconds that threads spend on each other. */
struct sharing_costs {
    double line;      /* to fetch a cache line that another core has written */
    double notice;    /* until a polling thread sees a change */
    double wake_call; /* for the thread that wakes a sleeper */
    double wake;      /* until that sleeper runs */
    double start;     /* for the thread that starts a helper */
};

/* What a thread may be doing at any moment. */
enum use {
    USE_WORK,
    USE_SERIAL,    /* idle while one thread works between regions */
    USE_FEW_TASKS, /* idle through a region that has no task or no place for it */
    USE_IMBALANCE, /* idle while others end their tasks */
    USE_BARRIERS,  /* starting, waking, taking tasks and being awaited */
    USES
};

struct account {
    const void *function;
    enum trace_phase phase;
    uint64_t regions, tasks;
    double thread_seconds[USES];
};

enum { ACCOUNTS_MAX = 256 };

/* A phase's accounts add up to its seconds times the threads. */
struct ledger {
    double seconds[PHASES];
    struct account accounts[ACCOUNTS_MAX];
    size_t count;
};

void schedule_trace(struct ledger *ledger, const struct trace *trace, int threads,
                    struct sharing_costs costs);

#endif
