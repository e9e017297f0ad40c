#include "engine/gpu/cuda/cuda.h"

milu_status cuda_engine_open(struct engine **engine, const struct engine_setup *setup) {
    struct gpu_tuning tuning = gpu_tuning_default();
    return gpu_engine_open(engine, setup, &cuda_queue_table, &tuning);
}

uint64_t cuda_engine_overhead(const struct engine_setup *setup) {
    struct gpu_tuning tuning = gpu_tuning_default();
    return gpu_overhead_bytes(setup, &tuning);
}
