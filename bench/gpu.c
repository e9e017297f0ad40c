/* Where a run on the card spends its time:
 *
 *     bench_gpu DIGITS [DIRECT_MAX [LEAF_PAIRS [BLOCKS [FACTOR_LEVELS]]]]
 *
 * Runs once as usual, and once waiting for each kernel, which adds some microseconds to each. */
#include <stdio.h>
#include <stdlib.h>

#include "base/count.h"
#include "base/os/clock.h"
#include "base/os/machine.h"
#include "constants/constants.h"
#include "engine/gpu/cuda/cuda.h"
#include "engine/gpu/kernel/kernel.h"
#include "run/run.h"
#include "series/sum.h"

static struct tally {
    uint64_t launches;
    double seconds, bytes, butterflies;
} tallies[KERNELS];

static struct gpu_tuning tuning;
static struct queue_table table;
static uint64_t blocks, factor_levels = UINT64_MAX;

static double source_bytes(const struct transform_arguments *a) {
    double limbs = 0;
    for (unsigned i = 0; i < a->operands; i++)
        limbs += a->source[i].count;
    return 8 * limbs * a->batch;
}

/* Counts what a kernel must move to and from the card's memory. */
static void count_transform(struct tally *tally, unsigned kernel,
                            const struct transform_arguments *a) {
    double words = (double)((uint64_t)a->batch * a->degree << a->order) * a->primes.value;
    if (kernel >= KERNEL_COLUMNS) {
        bool from_limbs = kernel < KERNEL_COLUMNS + COLUMNS_FORWARD * COLUMN_LEVELS_MAX;
        words *= a->arrays.value;
        tally->bytes += 4 * words + (from_limbs ? source_bytes(a) : 4 * words);
        tally->butterflies += words / 2 * ((kernel - KERNEL_COLUMNS) % COLUMN_LEVELS_MAX + 1);
        return;
    }
    tally->bytes += 4 * words * a->results;
    tally->bytes += kernel >= KERNEL_ROWS + SPAN_KINDS ? source_bytes(a) : 4 * words * a->operands;
    if (kernel >= KERNEL_ROWS)
        tally->butterflies += words / 2 * (a->operands + a->results) * (a->order - a->above);
}

static milu_status timed_launch(struct queue *queue, struct launch launch,
                                const union kernel_arguments *a) {
    struct tally *tally = &tallies[launch.kernel];
    TRY(table.wait(queue));
    double start = clock_seconds();
    TRY(cuda_queue_table.launch(queue, launch, a));
    TRY(table.wait(queue));
    tally->seconds += clock_seconds() - start;
    tally->launches++;
    unsigned from = launch.kernel - KERNEL_CRT_CARRY;
    if (launch.kernel >= KERNEL_BASEMUL && launch.kernel < PRODUCT_KERNELS)
        count_transform(tally, launch.kernel, &a->product.transform);
    else if (from <= FROM_NARROW)
        tally->bytes += (double)launch.blocks * CARRY_CELLS *
                        (8 + 4 * (PRIMES_MIN + (from == FROM_SIX_PRIMES)));
    return MILU_OK;
}

static void print_name(unsigned kernel) {
    static const char *const singles[] = {"table",       "pad a row",     "reduce a row",
                                          "carry",       "CRT, 5 primes", "CRT, 6 primes",
                                          "CRT, narrow", "schoolbook",    "add"};
    static const char *const others[] = {"series leaves", "wide series leaves", "nudge", "digits",
                                         "residue"};
    static const char *const middles[] = {"long polynomials", "rows", "whole rows", "folded rows"};
    static const char *const passes[] = {"columns in", "narrow columns in", "columns",
                                         "columns back"};
    unsigned middle = kernel - KERNEL_BASEMUL;
    unsigned column = kernel - KERNEL_COLUMNS;
    if (kernel < KERNEL_BASEMUL)
        printf("%-18s", singles[kernel]);
    else if (kernel >= PRODUCT_KERNELS)
        printf("%-18s", others[kernel - PRODUCT_KERNELS]);
    else if (kernel < KERNEL_COLUMNS)
        printf("%-16s %u", middles[middle / SPAN_KINDS], SPAN_MIN + middle % SPAN_KINDS);
    else
        printf("%-16s %u", passes[column / COLUMN_LEVELS_MAX], column % COLUMN_LEVELS_MAX + 1);
}

static void print_tallies(void) {
    printf("%-18s %9s %9s %7s %14s\n", "kernel", "launches", "ms", "GB/s", "G butterfly/s");
    for (unsigned kernel = 0; kernel < KERNELS; kernel++) {
        struct tally tally = tallies[kernel];
        if (!tally.launches)
            continue;
        print_name(kernel);
        printf(" %9llu %9.1f %7.0f %14.0f\n", (unsigned long long)tally.launches,
               1e3 * tally.seconds, tally.bytes / tally.seconds / 1e9,
               tally.butterflies / tally.seconds / 1e9);
    }
}

static milu_status open_tuned(struct engine **engine, const struct engine_setup *setup) {
    return gpu_engine_open(engine, setup, &table, &tuning);
}

static milu_status run_once(struct context *context, const struct digits_request *request) {
    struct digits_result result = {0};
    struct run run;
    struct plan plan;
    run_init(&run, context, request, NULL, &result);
    TRY(run_plan(&plan, &run));
    struct backend tuned = *plan.backend;
    tuned.open = open_tuned;
    plan.backend = &tuned;
    plan.setup.capacity += plan.setup.capacity / 4;
    if (blocks)
        plan.setup.tuning.blocks = word_min(blocks, SERIES_BLOCKS_MAX);
    if (factor_levels < 64)
        plan.setup.tuning.factor_levels = factor_levels;
    TRY(plan_dry_run(&plan, &(uint64_t){0}));
    double start = clock_seconds();
    TRY(plan_open(&plan, &run.workplace, NULL, NULL));
    double opened = clock_seconds();
    milu_status status = run_attempt(&run);
    workplace_close(&run.workplace);
    struct digits_seconds s = result.seconds;
    printf("open %.3f, series %.3f, divide %.3f, convert %.3f, check %.3f, compute %.3f s; %d "
           "blocks, %d levels above the factors, %s\n",
           opened - start, s.series, s.divide, s.convert, s.check, s.compute,
           (int)plan.setup.tuning.blocks, (int)plan.setup.tuning.factor_levels,
           count_bytes(plan.setup.capacity).text);
    return status;
}

static milu_status bench(struct context *context, int count, char **arguments) {
    struct digits_request request = {.constant = &constant_pi, .base = 10};
    tuning = gpu_tuning_default();
    uint64_t *values[] = {&request.digits, &tuning.mul.direct_max, &tuning.leaf_pairs, &blocks,
                          &factor_levels};
    for (int i = 0; i < count && i < 5; i++)
        TRY(count_parse(context, values[i], arguments[i]));
    tuning.leaf_pairs = word_max(1, word_min(tuning.leaf_pairs, SERIES_PAIRS_MAX));
    table = cuda_queue_table;
    TRY(run_once(context, &request));
    table.launch = timed_launch;
    TRY(run_once(context, &request));
    print_tallies();
    return MILU_OK;
}

int main(int count, char **arguments) {
    struct context context;
    context_init(&context);
    context.threads = machine_threads();
    context.device.kind = DEVICE_GPU;
    if (bench(&context, count - 1, arguments + 1) == MILU_OK)
        return 0;
    fprintf(stderr, "bench_gpu: %s\n", context.message);
    return 1;
}
