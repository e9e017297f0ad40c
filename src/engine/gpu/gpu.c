#include "engine/gpu/gpu.h"

#include <stdlib.h>

#include "engine/arena.h"
#include "engine/gpu/bulk.h"
#include "mul/gpu/crt_carry.h"

/* The host waits for the queue before a product this long, so that a cancellation finds little work
 * queued. */
enum { SLOW_PRODUCT_LIMBS = 1 << 24 };

/* No product has less workspace for each coefficient: a word for each of five primes. */
enum { COEFFICIENT_BYTES_MIN = 20 };

/* From bench_gpu on an H100. */
struct gpu_tuning gpu_tuning_default(void) {
    return (struct gpu_tuning){
        .mul = {.direct_max = 20,
                .order_max = ORDER_MAX,
                .column_levels = COLUMN_LEVELS_MAX,
                .five_prime_max = UINT64_MAX},
        .leaf_pairs = SERIES_PAIRS_MAX,
        .bulk_terms = 1 << 24,
        .bulk_digits = 1 << 27,
        .leaf_digits = DIGITS_LEAF_MAX,
        .slot_bytes = 8 << 20,
        .spare_bytes = 16 << 20,
        .pin_bytes = UINT64_C(64) << 30,
    };
}

/* Scales the batches and buffers down for a small run. The spare buffer still holds the workspace
 * of the longest sum. */
static struct gpu_tuning fitted(const struct engine_setup *setup, struct gpu_tuning tuning) {
    uint64_t limbs = word_max(setup->product_limbs, 1 << 16);
    tuning.bulk_terms = word_min(tuning.bulk_terms, limbs / 12);
    tuning.bulk_digits = word_min(tuning.bulk_digits, 2 * limbs);
    tuning.slot_bytes = word_min(tuning.slot_bytes, 2 * limbs);
    uint64_t notes = gpu_combine_bytes(setup->capacity / sizeof(uint64_t));
    tuning.spare_bytes = area_bytes(word_max(word_min(tuning.spare_bytes, limbs), notes));
    return tuning;
}

static uint64_t longest_product(const struct engine_setup *setup) {
    return word_min(setup->product_limbs, setup->capacity / COEFFICIENT_BYTES_MIN);
}

uint64_t gpu_overhead_bytes(const struct engine_setup *setup, const struct gpu_tuning *tuning) {
    return ARENA_ALIGNMENT + fitted(setup, *tuning).spare_bytes +
           gpu_multiplier_table_bytes(&tuning->mul, longest_product(setup));
}

static void gpu_pin(struct engine *engine, void *memory, uint64_t bytes) {
    bus_pin(&gpu_of(engine)->bus, memory, bytes);
}

static milu_status gpu_mark(struct engine *engine) {
    return gpu_of(engine)->table->mark(gpu_of(engine)->queue);
}

static milu_status gpu_transfer(struct engine *engine, struct slice slice, uint64_t *limbs,
                                bool loads) {
    struct gpu *gpu = gpu_of(engine);
    return bus_transfer(&gpu->bus, (struct transfer){loads ? BUS_TO_HOST : BUS_TO_CARD,
                                                     gpu_limbs(gpu, slice.number) + slice.first,
                                                     limbs, slice.count * sizeof *limbs});
}

static milu_status gpu_transferred(struct engine *engine) {
    return bus_wait(&gpu_of(engine)->bus);
}

static milu_status transfer_now(struct engine *engine, struct slice slice, uint64_t *limbs,
                                bool loads) {
    TRY(gpu_mark(engine));
    TRY(gpu_transfer(engine, slice, limbs, loads));
    return gpu_transferred(engine);
}

static milu_status gpu_store(struct engine *engine, struct slice to, const uint64_t *limbs) {
    return transfer_now(engine, to, (uint64_t *)limbs, false);
}

static milu_status gpu_load(struct engine *engine, uint64_t *limbs, struct slice from) {
    return transfer_now(engine, from, limbs, true);
}

static struct source source_of(const struct gpu *gpu, struct addend addend, uint64_t limbs) {
    struct slice value = addend.value;
    return (struct source){value.number ? gpu_limbs(gpu, value.number) + value.first : NULL, 0,
                           (uint32_t)word_min(value.count, sub_saturating(limbs, addend.shift)),
                           (uint32_t)addend.shift};
}

/* A dry run does not see sums and reserves nothing for them, so their workspace is the spare
 * buffer. */
static milu_status gpu_combine_addends(struct engine *engine, struct number *result,
                                       struct addend a, struct addend b, bool subtract) {
    struct gpu *gpu = gpu_of(engine);
    uint64_t limbs = result->limbs;
    struct from_addends addends = {
        {source_of(gpu, a, limbs), source_of(gpu, b, limbs)}, {a.word, b.word}, subtract};
    return gpu_combine(&gpu->multiplier, gpu_limbs(gpu, result), limbs, 1, &addends, gpu->spare);
}

static uint64_t *gpu_address(struct engine *engine, struct number *number) {
    return gpu_limbs(gpu_of(engine), number);
}

static milu_status gpu_copy(struct engine *engine, struct strided_copy copy) {
    struct gpu *gpu = gpu_of(engine);
    if (copy.from)
        return gpu->table->copy(gpu->queue, copy);
    return gpu_combine(&gpu->multiplier, copy.to, copy.bytes / sizeof(uint64_t), 1,
                       &(struct from_addends){0}, gpu->spare);
}

static milu_status gpu_reserve_beside(struct engine *engine, struct number *number,
                                      uint64_t bytes) {
    (void)number;
    return gpu_reserve(gpu_of(engine), &(struct area){0}, bytes);
}

static milu_status residue_of(struct gpu *gpu, uint64_t *residue, const uint64_t *limbs,
                              uint64_t count) {
    uint64_t partial[RESIDUE_BLOCKS];
    uint64_t blocks = word_min(RESIDUE_BLOCKS, count / RESIDUE_THREADS + 1);
    union kernel_arguments a = {.residue = {limbs, count, (uint64_t *)(void *)gpu->spare}};
    TRY(gpu_launch(gpu, KERNEL_RESIDUE, blocks, RESIDUE_THREADS * sizeof(uint64_t), &a));
    TRY(gpu->table->copy(gpu->queue,
                         strided_copy_of(partial, gpu->spare, blocks * sizeof *partial)));
    TRY(gpu->table->wait(gpu->queue));
    *residue = 0;
    for (uint64_t i = 0; i < blocks; i++)
        *residue = hash61_add(*residue, partial[i]);
    return MILU_OK;
}

static milu_status gpu_residue(struct engine *engine, uint64_t *residue, struct slice of) {
    struct gpu *gpu = gpu_of(engine);
    return residue_of(gpu, residue, gpu_limbs(gpu, of.number) + of.first, of.count);
}

static milu_status gpu_multiply(struct engine *engine, struct number *const *results,
                                uint64_t *below, const struct slice *operands,
                                const struct product_shape *shape) {
    struct gpu *gpu = gpu_of(engine);
    bool checked = shape->mode == PRODUCT_CHECKED;
    uint64_t below_limbs = checked ? gpu_window_first(shape, 0) : 0;
    uint64_t below_bytes = area_bytes(below_limbs * sizeof(uint64_t));
    uint64_t bytes_available = sub_saturating(arena_bytes_available(engine), below_bytes);
    struct gpu_product_needs needs = gpu_product_needs(&gpu->multiplier, shape, 1, bytes_available);
    struct area area;
    engine->cost.seconds += needs.seconds;
    TRY(gpu_reserve(gpu, &area, below_bytes + needs.bytes));
    if (!area.start)
        return MILU_OK;
    struct gpu_job job = {.shape = *shape, .batch = 1};
    job.below = checked ? area_take(&area, below_bytes) : NULL;
    for (unsigned i = 0; i < shape->operands; i++)
        job.operand[i].limbs = gpu_limbs(gpu, operands[i].number) + operands[i].first;
    for (unsigned i = 0; i < shape->results; i++)
        job.result[i].limbs = gpu_limbs(gpu, results[i]);
    if (cyclic_length(shape, 0) >= SLOW_PRODUCT_LIMBS)
        TRY(gpu->table->wait(gpu->queue));
    TRY(gpu_product(&gpu->multiplier, &job, area));
    return checked ? residue_of(gpu, below, job.below, below_limbs) : MILU_OK;
}

static milu_status gpu_wait(struct engine *engine) {
    struct gpu *gpu = gpu_of(engine);
    TRY(gpu_drain(gpu));
    return gpu->table->wait(gpu->queue);
}

static void gpu_close(struct engine *engine) {
    struct gpu *gpu = gpu_of(engine);
    bus_close(&gpu->bus);
    if (gpu->queue)
        gpu->table->close(gpu->queue);
    free(gpu);
}

static const struct engine_table gpu_table = {
    .create = gpu_create,
    .release = arena_release,
    .store = gpu_store,
    .load = gpu_load,
    .pin = gpu_pin,
    .mark = gpu_mark,
    .transfer = gpu_transfer,
    .transferred = gpu_transferred,
    .combine = gpu_combine_addends,
    .multiply = gpu_multiply,
    .residue = gpu_residue,
    .sum_terms = gpu_sum_terms,
    .convert = gpu_convert,
    .merge_words = gpu_merge_words,
    .address = gpu_address,
    .copy = gpu_copy,
    .reserve = gpu_reserve_beside,
    .wait = gpu_wait,
    .close = gpu_close,
};

static milu_status start(struct gpu *gpu, uint64_t overhead) {
    const struct engine_setup *setup = &gpu->engine.setup;
    TRY(gpu->table->open(&gpu->queue, setup->context, setup->capacity + overhead,
                         gpu->tuning.slot_bytes));
    gpu->bus = (struct bus){.context = setup->context,
                            .table = gpu->table,
                            .queue = gpu->queue,
                            .slot_bytes = gpu->tuning.slot_bytes,
                            .pin_bytes = gpu->tuning.pin_bytes};
    gpu->spare = gpu->queue->memory + area_bytes(setup->capacity);
    TRY(gpu_multiplier_load(&gpu->multiplier, gpu->table, gpu->queue,
                            gpu->spare + gpu->tuning.spare_bytes));
    return gpu->table->wait(gpu->queue);
}

milu_status gpu_engine_open(struct engine **engine, const struct engine_setup *setup,
                            const struct queue_table *table, const struct gpu_tuning *tuning) {
    *engine = NULL;
    struct gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return context_fail(setup->context, MILU_NO_MEMORY, "out of memory; close other programs");
    gpu->table = table;
    gpu->tuning = fitted(setup, *tuning);
    gpu_multiplier_init(&gpu->multiplier, setup->context, &tuning->mul, longest_product(setup));
    gpu->engine.table = &gpu_table;
    gpu->engine.setup = *setup;
    gpu->engine.bulk_terms = gpu->tuning.bulk_terms;
    gpu->engine.bulk_digits = gpu->tuning.bulk_digits;
    gpu->engine.leaf_digits = gpu->tuning.leaf_digits;
    gpu->engine.leaf_words = 1;
    gpu->engine.limbs_max = GPU_LIMBS_MAX;
    gpu->engine.host_bytes = QUEUE_SLOTS * gpu->tuning.slot_bytes;
    milu_status status = setup->dry ? MILU_OK : start(gpu, gpu_overhead_bytes(setup, tuning));
    if (status == MILU_OK)
        *engine = &gpu->engine;
    else
        gpu_close(&gpu->engine);
    return status;
}
