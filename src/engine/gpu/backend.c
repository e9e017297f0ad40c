/* The GPU engine on CUDA cards, as a back end. */
#include <stdlib.h>
#include <string.h>

#include "base/card.h"
#include "engine/gpu/cuda/cuda.h"
#include "engine/gpu/four_step.h"

/* Left free on the card for the kernels' code and for the BBP check. */
#define CARD_RESERVE_BYTES (UINT64_C(128) << 20)

milu_status cuda_engine_open(struct engine **engine, const struct engine_setup *setup) {
    struct gpu_tuning tuning = gpu_tuning_default();
    const char *pinned = getenv("MILU_PINNED");
    if (pinned && strcmp(pinned, "0") == 0)
        tuning.pin_bytes = 0;
    return gpu_engine_open(engine, setup, &cuda_queue_table, &tuning);
}

uint64_t cuda_engine_overhead(const struct engine_setup *setup) {
    struct gpu_tuning tuning = gpu_tuning_default();
    return gpu_overhead_bytes(setup, &tuning);
}

static milu_status start(struct context *context, struct device_memory *memory) {
    struct device_choice workers;
    struct card card;
    TRY(card_workers(context, &workers));
    TRY(card_open(context, &card, workers.index[0]));
    *memory = (struct device_memory){sub_saturating(card.free_bytes, CARD_RESERVE_BYTES),
                                     card.integrated};
    return MILU_OK;
}

static void tune(struct tuning *tuning) {
    tuning->factor_terms_max = UINT64_MAX; /* that limit is for a CPU's caches */
    tuning->part_limbs = 1 << 20;
    tuning->piece_bytes = 256 << 20;
}

/* For pi that is 6.5 bytes a digit. Small runs may have 4 GiB. */
static uint64_t useful_bytes(uint64_t product_limbs) {
    return word_max(product_limbs / 4 * 125, UINT64_C(4) << 30);
}

const struct backend cuda_backend = {
    .device = DEVICE_GPU,
    .open = cuda_engine_open,
    .start = start,
    .overhead = cuda_engine_overhead,
    .tune = tune,
    .useful_bytes = useful_bytes,
    .reserve_bytes = CARD_RESERVE_BYTES,
    .start_seconds = CARD_START_SECONDS,
    .driver_bytes = CARD_RESIDENT_BYTES,
    .untouched_bytes = 48 << 20,
    /* A program's product_limbs is twice its longest product, which must be within GPU_LIMBS_MAX.
     */
    .product_limbs_max = UINT64_C(4000000256),
    .spill_bytes_min = 32 << 20,
    .four_step = &four_step_gpu,
    /* The bus and the threads of a host with an H100, and a solid-state disk. */
    .spill_costs = {.bus_seconds = 1 / 50e9,
                    .host_seconds = 1 / 60e9,
                    .disk_seconds = 1 / 2e9,
                    .four_step_slowdown = 2.5,
                    .limb_bytes_min = 44},
};
