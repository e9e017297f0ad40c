#include "record.h"

#include <math.h>
#include <string.h>

#include "base/os/clock.h"
#include "base/tasks.h"
#include "base/thread_pool.h"
#include "base/word.h"
#include "sum/cpu/kernel.h"
#include "sum/cpu/runner.h"
#include "support/wrap.h"

static struct {
    enum recording_kind kind;
    bool no_faults;
    struct recording *recording;
    enum trace_phase phase;
    struct trace *trace; /* NULL within a task of one thread, which is timed as a whole */
    const void *running; /* the tasks that the leader is running alone, or NULL */
    double (*clock)(void);
    double last_reading, reading_seconds;
} recorder;

/* The time since the last call, less what reading the clock takes. */
static double lap(void) {
    double before = recorder.last_reading;
    recorder.last_reading = recorder.clock();
    return fmax(0, recorder.last_reading - before - recorder.reading_seconds);
}

static void calibrate(void) {
    double least = INFINITY;
    recorder.reading_seconds = 0;
    for (int i = 0; i < 1000; i++)
        least = fmin(least, lap());
    recorder.reading_seconds = least;
}

/* Ends a serial stretch. The recorder's own time goes to no step. */
static struct step *add_step(struct step step) {
    step.serial_seconds = lap();
    step.phase = recorder.phase;
    struct step *added = trace_add(recorder.trace, step);
    lap();
    return added;
}

static void end_stretch(const void *next) {
    add_step((struct step){.function = recorder.running ? recorder.running : next});
}

struct call {
    struct workers workers;
    int team_threads;
    uint64_t count;
    task_function *task;
    const void *work;
};

static void run_alone(const struct call *call) {
    for (uint64_t i = 0; i < call->count; i++)
        call->task(call->work, i, call->workers.scratch);
}

/* The regions within these tasks still have all the leader's threads. */
static void record_alone(const struct call *call) {
    const void *outer = recorder.running;
    end_stretch((const void *)call->task);
    recorder.running = (const void *)call->task;
    run_alone(call);
    end_stretch(NULL);
    recorder.running = outer;
}

static void record_shared(const struct call *call) {
    struct trace *outer = recorder.trace;
    const void *running = recorder.running;
    struct step *step = add_step((struct step){.function = (const void *)call->task,
                                               .tasks = call->count,
                                               .threads = call->workers.threads,
                                               .team_threads = call->team_threads});
    recorder.running = step->function;
    for (uint64_t i = 0; i < call->count; i++) {
        recorder.trace = step->task_traces ? &step->task_traces[i] : NULL;
        call->task(call->work, i, call->workers.scratch);
        if (recorder.trace)
            end_stretch(NULL);
        else
            step->task_seconds[i] = (float)lap();
    }
    recorder.trace = outer;
    recorder.running = running;
}

static void record_call(struct call call) {
    if (!recorder.trace)
        run_alone(&call);
    else if (call.workers.threads == 1 || call.count <= 1)
        record_alone(&call);
    else
        record_shared(&call);
}

WRAP(void, tasks_run,
     (const struct workers *workers, uint64_t count, task_function *task, const void *work)) {
    if (recorder.kind == RECORD_TASKS)
        record_call((struct call){*workers, 1, count, task, work});
    else
        real_tasks_run(workers, count, task, work);
}

WRAP(void, tasks_run_teams,
     (const struct workers *workers, int team_threads, uint64_t count, task_function *task,
      const void *work)) {
    if (recorder.kind == RECORD_TASKS)
        record_call((struct call){*workers, team_threads, count, task, work});
    else
        real_tasks_run_teams(workers, team_threads, count, task, work);
}

WRAP(void, tasks_run_all,
     (const struct context *context, int threads, uint64_t count, task_function *task,
      const void *work)) {
    if (recorder.kind == RECORD_TASKS)
        record_call((struct call){{context, threads, NULL, 0}, 1, count, task, work});
    else
        real_tasks_run_all(context, threads, count, task, work);
}

/* The BBP check has a queue of its own, which hands out slices of terms singly. */
WRAP(milu_status, sum_range_cpu,
     (struct context * context, struct accumulator *sum, const struct sum_job *job, uint64_t first,
      uint64_t last)) {
    if (recorder.kind != RECORD_TASKS)
        return real_sum_range_cpu(context, sum, job, first, last);
    struct step *step = add_step((struct step){.function = (const void *)real_sum_range_cpu,
                                               .tasks = ceil_div(last - first, BELLARD_SLICE),
                                               .threads = context->threads,
                                               .team_threads = 1,
                                               .singly = true});
    struct context alone = *context;
    alone.threads = 1;
    alone.progress = NULL;
    for (uint64_t i = 0; i < step->tasks; i++, first += BELLARD_SLICE) {
        TRY(real_sum_range_cpu(&alone, sum, job, first, word_min(first + BELLARD_SLICE, last)));
        step->task_seconds[i] = (float)lap();
    }
    return MILU_OK;
}

WRAP(void *, host_try_map, (uint64_t bytes)) {
    void *memory = real_host_try_map(bytes);
    if (memory && recorder.no_faults) {
        end_stretch(NULL);
        memset(memory, 0, bytes);
        lap();
    }
    return memory;
}

void record_bytes(double bytes) {
    if (recorder.kind == RECORD_TASKS)
        recorder.recording->bytes[recorder.phase] += bytes;
}

static void switch_phase(enum trace_phase phase) {
    end_stretch(NULL);
    recorder.phase = phase;
}

static void follow_progress(void *listener, const char *phase, double done) {
    static const char *const names[] = {"series", "divide", "check", "convert"};
    (void)listener, (void)done;
    for (enum trace_phase each = SERIES; each < OUTSIDE; each++)
        if (each != recorder.phase && strcmp(phase, names[each]) == 0)
            switch_phase(each);
}

static milu_status discard(void *self, const char *digits, uint64_t count, uint64_t hash) {
    (void)self, (void)digits, (void)count, (void)hash;
    return MILU_OK;
}

static milu_status finish(void *self, const struct digits_result *result) {
    (void)self, (void)result;
    switch_phase(OUTSIDE);
    return MILU_OK;
}

milu_status record(struct context *context, struct recording *recording,
                   const struct digits_request *request, enum recording_kind kind, bool no_faults) {
    struct thread_pool pool = {0};
    *recording = (struct recording){0};
    context->pool = &pool;
    context->progress = follow_progress;
    recorder.kind = kind;
    recorder.no_faults = no_faults;
    recorder.recording = recording;
    recorder.phase = OUTSIDE;
    recorder.trace = &recording->trace;
    recorder.clock = kind == RECORD_REAL ? clock_seconds : clock_thread_seconds;
    calibrate();
    milu_status status = digits_compute(context, &recording->result, request,
                                        &(struct digit_sink){.put = discard, .finish = finish});
    end_stretch(NULL);
    thread_pool_clear(&pool);
    context->pool = NULL;
    return status;
}
