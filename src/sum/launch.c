#include "sum/launch.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/os/clock.h"
#include "base/tasks.h"
#include "base/thread_pool.h"
#include "sum/bellard.h"

_Static_assert((int)LAUNCH_WORDS_MAX == (int)ACCUMULATOR_WORDS, "a launch holds any sum");

/* How long a launch should take: too short for a display's watchdog to stop it or for Ctrl-C to
 * lag, and long beside the 30 microseconds that starting it costs. */
static const double launch_seconds = 0.04;
enum { FIRST_ROUNDS = 8, GROWTH_MAX = 64 };

struct slice_queue {
    struct context *context;
    const struct launcher *launcher;
    const struct sum_job *job;
    struct launch_worker *worker;
    uint64_t workers, first, last;
    uint64_t next; /* the first unit that no worker has taken */
    bool failed;
};

struct launch_job launch_job_of(const struct sum_job *job) {
    struct launch_job launch = {.precision = job->precision};
    if (job->formula == SUM_BELLARD)
        launch.top = bellard_top(job->bit, job->precision);
    else
        launch.chunks = sum_chunk_job(job);
    return launch;
}

milu_status launch_check_block(struct context *context, const char *device, uint64_t most) {
    if (context->device.block <= most)
        return MILU_OK;
    return context_fail(context, MILU_INVALID,
                        "--block %" PRIu64 " is too large; %s takes at most %" PRIu64
                        " threads in a block",
                        context->device.block, device, most);
}

/* Takes up to `wanted` units, but leaves the other workers their share of what remains, unless that
 * share is below `least`. False if none remain. */
static bool take(struct slice_queue *queue, struct launch_job *launch, uint64_t wanted,
                 uint64_t least) {
    uint64_t left = sub_saturating(queue->last, __atomic_load_n(&queue->next, __ATOMIC_RELAXED));
    least = word_min(least, ceil_div(queue->last - queue->first, queue->workers));
    uint64_t share = word_max(ceil_div(left, queue->workers), least);
    uint64_t count = word_min(word_min(wanted, share), LAUNCH_UNITS_MAX);
    launch->first = __atomic_fetch_add(&queue->next, count, __ATOMIC_RELAXED);
    launch->last = word_min(launch->first + count, queue->last);
    return launch->first < launch->last;
}

/* Launches slices until none is left. A slice is whole rounds of one unit for each thread, and is
 * sized from the time that the last one took. */
static milu_status drain(struct slice_queue *queue, struct launch_worker *worker, bool reports) {
    struct launch_job launch = launch_job_of(queue->job);
    uint64_t round = word_min(worker->seconds.grid * worker->seconds.block, LAUNCH_UNITS_MAX);
    uint64_t rounds = worker->context.device.grid ? 1 : FIRST_ROUNDS;
    while (!context_cancelled(queue->context) &&
           !__atomic_load_n(&queue->failed, __ATOMIC_RELAXED) &&
           take(queue, &launch, rounds * round, round)) {
        if (reports)
            context_report(queue->context, sum_phase(queue->job),
                           (double)(launch.first - queue->first) /
                               (double)(queue->last - queue->first));
        uint64_t words[LAUNCH_WORDS_MAX];
        double started = clock_seconds();
        TRY(queue->launcher->launch(worker, words, &launch));
        double growth = fmin(launch_seconds / (clock_seconds() - started), GROWTH_MAX);
        rounds = ceil_div(launch.last - launch.first, round);
        rounds = word_max((uint64_t)(growth * (double)rounds), 1);
        accumulator_add_words(&worker->sum, words, launch_words(&launch),
                              ACCUMULATOR_BITS - queue->job->precision);
    }
    return MILU_OK;
}

static void open_worker(const void *work, uint64_t index, void *scratch) {
    (void)scratch;
    const struct slice_queue *queue = work;
    struct launch_worker *worker = &queue->worker[index];
    worker->status = queue->launcher->open(worker, queue->job);
}

static void run_worker(void *self, int thread) {
    struct slice_queue *queue = self;
    struct launch_worker *worker = &queue->worker[thread];
    if (worker->status == MILU_OK)
        worker->status = drain(queue, worker, thread == 0 && !queue->job->silent);
    if (worker->status != MILU_OK)
        __atomic_store_n(&queue->failed, true, __ATOMIC_RELAXED);
}

/* Every worker opens its device before any launches, so that start-up is timed apart. The first
 * is closed last, which leaves its card the calling thread's current one. */
static void run_workers(struct slice_queue *queue) {
    int count = (int)queue->workers;
    tasks_run_all(queue->context, count, queue->workers, open_worker, queue);
    for (int i = 0; i < count; i++)
        queue->failed |= queue->worker[i].status != MILU_OK;
    thread_pool_run(queue->context, count, run_worker, queue);
    double lap = clock_seconds();
    while (count > 0)
        queue->launcher->close(&queue->worker[--count]);
    queue->worker->seconds.start += sum_lap(&lap); /* NVIDIA's OpenCL takes 55 ms to close */
}

static void keep_longest(struct sum_seconds *seconds, const struct sum_seconds *other) {
    seconds->start = fmax(seconds->start, other->start);
    seconds->allocate = fmax(seconds->allocate, other->allocate);
    seconds->copy_in = fmax(seconds->copy_in, other->copy_in);
    seconds->kernel = fmax(seconds->kernel, other->kernel);
    seconds->copy_out = fmax(seconds->copy_out, other->copy_out);
}

milu_status launch_range(struct context *context, struct accumulator *sum,
                         struct sum_seconds *seconds, const struct launcher *launcher,
                         const struct device_choice *devices, const struct sum_job *job,
                         uint64_t first, uint64_t last) {
    int count = devices->workers;
    struct launch_worker *workers = calloc((size_t)count, sizeof *workers);
    if (!workers)
        return context_fail(context, MILU_NO_MEMORY, "no memory for %d workers", count);
    for (int i = 0; i < count; i++)
        workers[i] = (struct launch_worker){.context.device = *devices, .index = devices->index[i]};
    struct slice_queue queue = {.context = context,
                                .launcher = launcher,
                                .job = job,
                                .worker = workers,
                                .workers = (uint64_t)count,
                                .first = first,
                                .last = last,
                                .next = first};
    run_workers(&queue);

    milu_status status = context_poll(context);
    struct accumulator total = {0};
    *seconds = workers[0].seconds;
    for (int i = 0; i < count && status == MILU_OK; i++) {
        if (workers[i].status != MILU_OK)
            status = context_fail(context, workers[i].status, "%s", workers[i].context.message);
        accumulator_add(&total, &workers[i].sum);
        keep_longest(seconds, &workers[i].seconds);
    }
    free(workers);
    if (status == MILU_OK)
        accumulator_add(sum, &total);
    return status;
}
