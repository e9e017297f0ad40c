#include "run/duration.h"

#include <math.h>

#include "base/card.h"
#include "base/os/clock.h"
#include "base/os/machine.h"
#include "base/os/memory_limit.h"
#include "base/word.h"
#include "engine/registry.h"
#include "store/trial_folders.h"

/* On a CPU, n digits take time in proportion to n (log n)^LOG_POWER, and twice that if so many
 * bytes for each digit go to files and back. Both are fitted, and bench/estimate tests them. */
#define LOG_POWER 2.7
#define DOUBLING_BYTES 300.0

/* What a card's host takes to copy and hash a byte of a file in the page cache. It stands in for
 * the disk that the card's model assumes. */
#define CACHED_BYTE_SECONDS (1 / 4.2e9)

/* The share of a spilled run's arithmetic that is on numbers in memory, while the disks rest. */
#define UNOVERLAPPED_SHARE 0.5

/* Linux holds a writer back once this share of the available memory is waiting to be written. */
#define DIRTY_SHARE 0.2

/* Of the calibration's time. */
#define SCRATCH_SHARE 0.2
#define OUTPUT_SHARE 0.1

enum { FIRST_TRIAL_DIGITS = 200000, TRIAL_GROWTH_MAX = 25, OUTPUT_TRANSFER_BYTES = 4 << 20 };

/* In a unit that differs from one kind of device to the other. */
static double work_of(uint64_t digits, const struct plan_needs *plan, unsigned ranks) {
    if (plan->device == DEVICE_GPU) {
        double bytes = plan->spills_to_files ? (double)traffic_bytes(plan->moved) : 0;
        return plan->model_seconds +
               bytes * (CACHED_BYTE_SECONDS - backend_of(DEVICE_GPU)->spill_costs.disk_seconds);
    }
    double n = (double)digits + 1000; /* so that the logarithm of one digit is not 0 */
    double moved = plan->spills ? (double)traffic_bytes(plan->moved) * ranks : 0;
    double sharing =
        ranks > 1 ? (1.2 + 0.1 * log2(ranks)) / ranks : 1; /* see docs/internals/distributed.md */
    return (n + moved / DOUBLING_BYTES) * pow(log(n), LOG_POWER) * sharing;
}

struct trial {
    struct context context; /* its own, so that it can be stopped alone */
    struct context *caller;
    double started, deadline;

    /* Of the largest miniature that has finished */
    uint64_t digits;
    double work, compute_seconds, other_seconds;
};

static void watch(void *self, const char *phase, double done) {
    (void)phase, (void)done;
    struct trial *trial = self;
    double now = clock_seconds();
    context_report(trial->caller, "calibrate",
                   (now - trial->started) / (trial->deadline - trial->started));
    if (context_cancelled(trial->caller) || (trial->digits && now > trial->deadline))
        context_cancel(&trial->context);
}

/* The limits of a miniature that has this share of the digits. */
static struct plan_limits shrink(const struct plan_limits *limits, const struct plan_needs *plan,
                                 double share, int threads) {
    struct plan_limits small = {
        .scratch = limits->scratch, .tuning = limits->tuning, .always_caches = true};
    bool on_card = plan->device == DEVICE_GPU;
    if (on_card && plan->spills)
        small.gpu_memory = word_max(64 << 20, (uint64_t)(share * (double)plan->gpu_memory_bytes));
    if (on_card && !plan->spills_to_files)
        return small;
    /* What a process needs whatever the digits, and a little capacity. */
    uint64_t fixed = on_card ? 96 << 20 : plan->spills ? 8 << 20 : 24 << 20;
    small.resident = machine_resident_bytes();
    small.memory = small.resident + fixed + (uint64_t)threads * (512 << 10) +
                   (uint64_t)(share * (double)plan->memory_bytes);
    return small;
}

static milu_status run_miniature(struct trial *trial, const struct digits_request *request,
                                 const struct plan_needs *plan, unsigned ranks, uint64_t digits) {
    double share = (double)digits * ranks / (double)request->digits;
    struct digits_request miniature = {
        .constant = request->constant,
        .digits = digits,
        .base = request->base,
        .unchecked = request->unchecked,
        .also_hex = request->also_hex,
        .limits = shrink(&request->limits, plan, share, trial->context.threads)};
    struct digits_result result;
    double started = clock_seconds();
    TRY(digits_compute(&trial->context, &result, &miniature, NULL));
    bool is_repeat = digits == trial->digits; /* the faster was the less disturbed */
    trial->digits = digits;
    trial->work = work_of(digits, &result.plan, 1);
    trial->compute_seconds =
        is_repeat ? fmin(trial->compute_seconds, result.seconds.compute) : result.seconds.compute;
    trial->other_seconds = clock_seconds() - started - result.seconds.compute;
    return MILU_OK;
}

/* Ever larger ones, and then the last again, while the time allows. One that runs out of time or
 * memory is done without. */
static milu_status run_miniatures(struct trial *trial, const struct digits_request *request,
                                  const struct plan_needs *plan, unsigned ranks) {
    for (uint64_t digits = word_min(FIRST_TRIAL_DIGITS, request->digits);;) {
        milu_status status = run_miniature(trial, request, plan, ranks, digits);
        TRY(context_poll(trial->caller));
        if (trial->digits && (status == MILU_CANCELLED || status == MILU_NO_MEMORY))
            return MILU_OK;
        if (status != MILU_OK)
            return context_fail(trial->caller, status, "the calibration failed: %.900s",
                                trial->context.message);
        /* The time for each digit grows too, and the machine may slow down. */
        double left = trial->deadline - clock_seconds() - trial->other_seconds;
        double growth = fmin(TRIAL_GROWTH_MAX, 0.5 * left / trial->compute_seconds);
        if (digits == request->digits || left < trial->compute_seconds)
            return MILU_OK;
        if (growth >= 1.5)
            digits = word_min(request->digits, (uint64_t)(growth * (double)digits));
    }
}

static bool has_card(const struct context *context) {
    struct context probe = {.device = context->device};
    return card_workers(&probe, &(struct device_choice){0}) == MILU_OK;
}

static milu_status time_arithmetic(struct context *context, struct duration *duration,
                                   struct digits_request request, const struct plan_needs *plan,
                                   unsigned ranks, double deadline) {
    bool on_card = plan->device == DEVICE_GPU;
    double work = work_of(request.digits, plan, ranks);
    if (on_card && request.limits.as_if && !has_card(context)) {
        duration->arithmetic = work;
        return MILU_OK;
    }
    struct trial trial = {.context = {.device = context->device,
                                      .threads = context->threads,
                                      .isa = context->isa,
                                      .pool = context->pool,
                                      .progress = watch,
                                      .listener = &trial},
                          .caller = context,
                          .started = clock_seconds(),
                          .deadline = deadline};
    trial.context.device.kind = plan->device;
    if (request.limits.as_if && context->threads > machine_cpus())
        trial.context.threads = machine_cpus();

    struct trial_folders folders;
    milu_status status = trial_folders_make(context, &folders, &request.limits.scratch);
    request.limits.scratch = folders.folders;
    if (status == MILU_OK)
        status = run_miniatures(&trial, &request, plan, ranks);
    trial_folders_remove(&folders);
    TRY(status);
    double cores = on_card ? 1 : (double)trial.context.threads / context->threads;
    duration->trial_digits = trial.digits;
    duration->trial_threads = trial.context.threads;
    duration->arithmetic = trial.compute_seconds * cores * work / trial.work + trial.other_seconds +
                           (on_card ? CARD_START_SECONDS : 0);
    return MILU_OK;
}

/* Memory that the run leaves free holds part of its files. On another machine it takes all. */
static double cache_bytes(const struct plan_limits *limits, const struct plan_needs *plan) {
    if (plan->bypasses_cache || (limits->as_if && limits->memory))
        return 0;
    return (double)sub_saturating(memory_limit_physical(0).bytes, plan->memory_bytes);
}

static milu_status time_scratch(struct context *context, struct duration *duration,
                                const struct plan_limits *limits, const struct plan_needs *plan,
                                double seconds) {
    struct disk_speed *speed = &duration->disk_speed;
    TRY(disk_speed_measure(context, speed, &limits->scratch, plan->folder_bytes,
                           traffic_bytes(plan->moved) / word_max(1, plan->moved.transfers),
                           seconds));
    double cached = cache_bytes(limits, plan) / (double)plan->disk_bytes;
    duration->disk = fmax(0, 1 - cached) * (double)plan->moved.read / speed->read +
                     fmax(0, 1 - DIRTY_SHARE * cached) * (double)plan->moved.written / speed->write;
    return MILU_OK;
}

/* A pipe or a device takes no time, as far as can be told. */
static milu_status time_output(struct context *context, struct duration *duration,
                               const struct plan_limits *limits, double seconds) {
    if (!limits->output || strcmp(limits->output, "-") == 0 ||
        output_claim(limits->output, limits->output_bytes).bytes < 16 * OUTPUT_TRANSFER_BYTES)
        return MILU_OK;
    struct path folder = path_folder(limits->output);
    struct folders folders = folders_one(folder.text);
    struct disk_speed speed;
    TRY(disk_speed_measure(context, &speed, &folders, NULL, OUTPUT_TRANSFER_BYTES, seconds));
    duration->output = (double)limits->output_bytes / speed.write;
    return MILU_OK;
}

milu_status duration_estimate(struct context *context, struct duration *duration,
                              const struct digits_request *request, const struct plan_needs *plan,
                              unsigned ranks, double seconds) {
    double deadline = clock_seconds() + seconds;
    *duration = (struct duration){0};
    if (plan->spills_to_files)
        TRY(time_scratch(context, duration, &request->limits, plan, SCRATCH_SHARE * seconds));
    TRY(time_output(context, duration, &request->limits, OUTPUT_SHARE * seconds));
    TRY(time_arithmetic(context, duration, *request, plan, ranks, deadline));
    duration->seconds =
        fmax(duration->arithmetic, UNOVERLAPPED_SHARE * duration->arithmetic + duration->disk) +
        duration->output;
    return MILU_OK;
}
