/* Starts the workers, watches them until the time is up, and gives the verdict. */
#include "apps/stress/stress.h"

#include <stdio.h>
#include <stdlib.h>

#include "apps/stress/temperature.h"
#include "apps/stress/worker.h"
#include "base/count.h"
#include "base/os/clock.h"
#include "base/run_clock.h"

static const double tick_seconds = 0.02;

/* A worker that has not stopped this long after being asked to has hung. */
static const double patience_seconds = 10;

bool stress_log_due(double *logged, double seconds, double duration) {
    double interval = duration <= 30 ? 1 : duration <= 300 ? 5 : duration <= 3600 ? 10 : 60;
    if (floor(seconds / interval) <= floor(*logged / interval))
        return false;
    *logged = seconds;
    return true;
}

/* Returns how many workers are still at work. */
static int collect(struct stress_result *result, struct worker *workers) {
    int working = 0;
    for (int i = 0; i < result->workers; i++) {
        mutex_lock(&workers[i].lock);
        result->tallies[i] = workers[i].tally;
        mutex_unlock(&workers[i].lock);
        working += result->tallies[i].status == MILU_OK;
    }
    return working;
}

static bool has_problem(const struct stress_result *result) {
    for (int i = 0; i < result->workers; i++)
        if (result->tallies[i].problem[0])
            return true;
    return false;
}

static void take_temperatures(struct stress_result *result) {
    result->cpu_celsius = machine_cpu_celsius("");
    result->gpu_celsius = NAN;
    for (int i = 0; i < result->workers; i++)
        if (result->tallies[i].device == DEVICE_GPU)
            result->gpu_celsius =
                fmax(result->gpu_celsius, temperature_of_card(result->tallies[i].index));
    result->cpu_celsius_max = fmax(result->cpu_celsius_max, result->cpu_celsius);
    result->gpu_celsius_max = fmax(result->gpu_celsius_max, result->gpu_celsius);
}

static void watch(struct context *context, struct stress_result *result, struct worker *workers,
                  const struct stress_request *request) {
    double logged = 0;
    for (int working = result->workers; working > 0 && result->seconds < request->seconds &&
                                        !result->stopped_on_error && !context_cancelled(context);) {
        clock_sleep(fmin(tick_seconds, request->seconds - result->seconds));
        result->seconds = run_clock_seconds() - workers->started;
        working = collect(result, workers);
        result->stopped_on_error = request->stop_on_error && has_problem(result);
        if (stress_log_due(&logged, result->seconds, request->seconds)) {
            take_temperatures(result);
            if (request->log)
                request->log(request->listener, result);
        }
        if (request->tick)
            request->tick(request->listener, result);
    }
}

/* False if one has hung. Its thread then keeps running, and needs `workers` to stay. */
static bool stop(struct worker *workers, int count) {
    for (int i = 0; i < count; i++)
        context_cancel(&workers[i].context);
    double deadline = run_clock_seconds() + patience_seconds;
    bool all_stopped = true;
    for (struct worker *worker = workers; worker < workers + count; worker++) {
        bool busy;
        while ((busy = !thread_try_join(&worker->thread)) && run_clock_seconds() < deadline)
            clock_sleep(tick_seconds / 10);
        if (busy) {
            worker_fault(worker, "it stopped responding");
            thread_detach(&worker->thread);
            all_stopped = false;
        }
    }
    return all_stopped;
}

static milu_status blame(struct context *context, milu_status status,
                         const struct stress_tally *tally, const char *advice) {
    return context_fail(context, status, "%s %d: %s%s", stress_part(tally), tally->index,
                        tally->problem, advice);
}

milu_status stress_fail_slow(struct context *context, double rate, uint64_t min_rate) {
    return context_fail(context, MILU_WRONG,
                        "the machine's rate of %s product digits/s is below --min-rate %s; check "
                        "clocks, cooling and other load",
                        count_grouped((uint64_t)rate).text, count_grouped(min_rate).text);
}

static milu_status give_verdict(struct context *context, struct stress_result *result,
                                uint64_t min_rate) {
    const struct stress_tally *faulty = NULL, *broken = NULL, *idle = NULL;
    for (int i = result->workers - 1; i >= 0; i--) {
        struct stress_tally *tally = &result->tallies[i];
        result->rate += tally->mean_rate;
        if (tally->faults) {
            faulty = tally;
        } else if (tally->status != MILU_OK) {
            broken = tally;
        } else if (tally->rounds == 0 && !result->stopped_on_error) {
            idle = tally;
            snprintf(tally->problem, sizeof tally->problem, "no round was completed in %s",
                     count_duration(result->seconds).text);
        }
    }
    result->too_slow = !result->stopped_on_error && result->rate < (double)min_rate;
    if (faulty)
        return blame(context, MILU_WRONG, faulty, "; check clocks, cooling and memory");
    if (broken)
        return blame(context, broken->status, broken, "");
    TRY(context_poll(context));
    if (idle)
        return blame(context, MILU_WRONG, idle, "; raise --for");
    return result->too_slow ? stress_fail_slow(context, result->rate, min_rate) : MILU_OK;
}

static milu_status start(struct context *context, struct worker *workers, int count, int *started) {
    for (double now = run_clock_seconds(); *started < count; ++*started) {
        struct worker *worker = &workers[*started];
        worker->started = now;
        TRY(thread_start(context, &worker->thread, THREAD_STACK_LARGE, worker_main, worker));
    }
    return MILU_OK;
}

/* Frees the workers, unless one has hung. */
static milu_status run_workers(struct context *context, struct stress_result *result,
                               struct worker *workers, int count,
                               const struct stress_request *request) {
    int started = 0;
    milu_status status = start(context, workers, count, &started);
    result->workers = status == MILU_OK ? count : 0;
    watch(context, result, workers, request);
    bool all_stopped = stop(workers, started);
    collect(result, workers);
    if (all_stopped)
        free(workers);
    return status == MILU_OK ? give_verdict(context, result, request->min_rate) : status;
}

static milu_status plan_and_run(struct context *context, struct stress_result *result,
                                const struct stress_request *request) {
    struct worker *workers;
    int count = 0;
    milu_status status = workers_plan(context, &workers, &count, request);
    if (status == MILU_OK)
        result->tallies = calloc((size_t)count, sizeof *result->tallies);
    if (result->tallies)
        return run_workers(context, result, workers, count, request);
    free(workers);
    return status == MILU_OK ? context_fail(context, MILU_NO_MEMORY, "no memory for the tallies")
                             : status;
}

/* The watching thread cannot be the clock's heartbeat, since sensors and the log may block it. */
milu_status stress_run(struct context *context, struct stress_result *result,
                       const struct stress_request *request) {
    *result = (struct stress_result){
        .cpu_celsius = NAN, .gpu_celsius = NAN, .cpu_celsius_max = NAN, .gpu_celsius_max = NAN};
    struct ticker heartbeat = run_clock_heartbeat();
    TRY(ticker_start(context, &heartbeat));
    milu_status status = plan_and_run(context, result, request);
    ticker_stop(&heartbeat);
    return status;
}

void stress_clear(struct stress_result *result) {
    free(result->tallies);
}
