#include "trace.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *allocate(size_t count, size_t bytes) {
    void *memory = calloc(count ? count : 1, bytes);
    if (!memory) {
        fputs("bench_many_cores: out of memory; try fewer digits\n", stderr);
        exit(3);
    }
    return memory;
}

struct step *trace_add(struct trace *trace, struct step step) {
    if (trace->count == trace->capacity) {
        trace->capacity = 2 * trace->capacity + 8;
        struct step *steps = allocate(trace->capacity, sizeof *steps);
        if (trace->count)
            memcpy(steps, trace->steps, trace->count * sizeof *steps);
        free(trace->steps);
        trace->steps = steps;
    }
    if (step.tasks && step.team_threads > 1)
        step.task_traces = allocate(step.tasks, sizeof *step.task_traces);
    else if (step.tasks)
        step.task_seconds = allocate(step.tasks, sizeof *step.task_seconds);
    trace->steps[trace->count] = step;
    return &trace->steps[trace->count++];
}

static bool step_keep_least(struct step *step, const struct step *other) {
    if (step->tasks != other->tasks || step->team_threads != other->team_threads)
        return false;
    step->serial_seconds = fmin(step->serial_seconds, other->serial_seconds);
    for (uint64_t i = 0; i < step->tasks; i++)
        if (step->task_seconds)
            step->task_seconds[i] = fminf(step->task_seconds[i], other->task_seconds[i]);
        else if (!trace_keep_least(&step->task_traces[i], &other->task_traces[i]))
            return false;
    return true;
}

bool trace_keep_least(struct trace *trace, const struct trace *other) {
    bool alike = trace->count == other->count;
    for (size_t i = 0; alike && i < trace->count; i++)
        alike = step_keep_least(&trace->steps[i], &other->steps[i]);
    return alike;
}

void trace_sum(const struct trace *trace, double seconds[PHASES]) {
    for (size_t i = 0; i < trace->count; i++) {
        const struct step *step = &trace->steps[i];
        seconds[step->phase] += step->serial_seconds;
        for (uint64_t task = 0; task < step->tasks; task++)
            if (step->task_seconds)
                seconds[step->phase] += step->task_seconds[task];
            else
                trace_sum(&step->task_traces[task], seconds);
    }
}

void trace_scale(struct trace *trace, const double factors[PHASES]) {
    for (size_t i = 0; i < trace->count; i++) {
        struct step *step = &trace->steps[i];
        step->serial_seconds *= factors[step->phase];
        for (uint64_t task = 0; task < step->tasks; task++)
            if (step->task_seconds)
                step->task_seconds[task] *= (float)factors[step->phase];
            else
                trace_scale(&step->task_traces[task], factors);
    }
}

void trace_clear(struct trace *trace) {
    for (size_t i = 0; i < trace->count; i++) {
        struct step *step = &trace->steps[i];
        for (uint64_t task = 0; step->task_traces && task < step->tasks; task++)
            trace_clear(&step->task_traces[task]);
        free(step->task_traces);
        free(step->task_seconds);
    }
    free(trace->steps);
    *trace = (struct trace){0};
}
