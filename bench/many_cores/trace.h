/* What a run did, as the times of its serial stretches and of each task of its parallel regions. */
#ifndef MILU_BENCH_MANY_CORES_TRACE_H
#define MILU_BENCH_MANY_CORES_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* OUTSIDE is planning, tables, and mapping and unmapping the memory. */
enum trace_phase { SERIES, DIVIDE, CHECK, CONVERT, OUTSIDE, PHASES };

/* Zeroed, it is empty. */
struct trace {
    struct step *steps;
    size_t count, capacity;
};

/* A serial stretch, and then a region unless it has no tasks. */
struct step {
    const void *function; /* of the tasks; for a stretch alone, of what it ran or led up to */
    enum trace_phase phase;
    double serial_seconds;

    uint64_t tasks;
    int threads, team_threads; /* as for tasks_run_teams */
    bool singly;               /* the tasks come one at a time from one counter */
    float *task_seconds;       /* if team_threads is 1 */
    struct trace *task_traces; /* otherwise */
};

/* Zeroed memory. Ends the program if there is none. */
void *allocate(size_t count, size_t bytes);

/* Appends the step, with room for its tasks. The pointer holds until the next call. */
struct step *trace_add(struct trace *trace, struct step step);

/* Keeps the lesser of each pair of times from two recordings of one run, which drops most of what
 * other programs added. False if they differ in more than their times. */
bool trace_keep_least(struct trace *trace, const struct trace *other);

/* Adds the seconds of each phase's stretches and tasks to `seconds`. */
void trace_sum(const struct trace *trace, double seconds[PHASES]);

void trace_scale(struct trace *trace, const double factors[PHASES]);

void trace_clear(struct trace *trace);

#endif
