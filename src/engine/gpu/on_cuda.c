/* Compiled with or without CUDA, so that planning works and errors are clear in every build. */
#include "base/card.h"
#include "engine/gpu/cuda/cuda.h"

milu_status cuda_engine_open(struct engine **engine, const struct engine_setup *setup) {
    struct gpu_tuning tuning = gpu_tuning_default();
#ifdef MILU_HAVE_CUDA
    return gpu_engine_open(engine, setup, &cuda_queue_table, &tuning);
#else
    int cards;
    *engine = NULL;
    return setup->dry ? gpu_engine_open(engine, setup, NULL, &tuning)
                      : card_count(setup->context, &cards);
#endif
}

uint64_t cuda_engine_overhead(const struct engine_setup *setup) {
    struct gpu_tuning tuning = gpu_tuning_default();
    return gpu_overhead_bytes(setup, &tuning);
}
