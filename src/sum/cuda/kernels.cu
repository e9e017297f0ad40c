#include "sum/cuda/kernels.h"

#include "sum/gpu_thread.h"

enum { WARP = 32, BLOCK_MAX = 1024 };

/* Adds the warp's values to the column. The last warp of a block may be short. */
static __device__ void warp_add(uint64_t *column, uint64_t value) {
    unsigned lane = threadIdx.x % WARP, lanes = min(blockDim.x - (threadIdx.x - lane), +WARP);
    for (unsigned distance = WARP / 2; distance > 0; distance /= 2) {
        uint64_t other = __shfl_down_sync(~0u >> (WARP - lanes), value, distance);
        value += lane + distance < lanes ? other : 0;
    }
    if (lane == 0 && value != 0)
        atomicAdd((unsigned long long *)column, value);
}

template <sum_formula FORMULA, bool FUSED = false>
static __device__ __forceinline__ void add(uint64_t *columns, const launch_job &job) {
    uint64_t thread = (uint64_t)blockIdx.x * blockDim.x + threadIdx.x;
    uint64_t threads = (uint64_t)gridDim.x * blockDim.x;
    if (thread - threadIdx.x % WARP >= job.last - job.first)
        return;

    const unsigned words = FORMULA == SUM_BELLARD ? launch_words(&job) : +CHUNK_WORDS;
    uint64_t sum[FORMULA == SUM_BELLARD ? +LAUNCH_WORDS_MAX : +CHUNK_WORDS];
    for (unsigned i = 0; i < words; i++)
        sum[i] = 0;
    if constexpr (FUSED)
        gpu_thread_add_fused(sum, &job, thread, threads);
    else
        gpu_thread_add(sum, FORMULA, &job, thread, threads);
    for (unsigned i = 0; i < words; i++) {
        warp_add(&columns[2 * i], sum[i] & 0xffffffff);
        warp_add(&columns[2 * i + 1], sum[i] >> 32);
    }
}

#define KERNEL(name, ...)                                                                          \
    extern "C" __global__ void __launch_bounds__(BLOCK_MAX)                                        \
        name(uint64_t *columns, const launch_job job) {                                            \
        add<__VA_ARGS__>(columns, job);                                                            \
    }

KERNEL(sum_bellard_fused, SUM_BELLARD, true)
KERNEL(sum_bellard, SUM_BELLARD)
KERNEL(sum_leibniz, SUM_LEIBNIZ)
KERNEL(sum_midpoint, SUM_MIDPOINT)
KERNEL(sum_trapezoid, SUM_TRAPEZOID)
KERNEL(sum_montecarlo, SUM_MONTECARLO)
KERNEL(sum_halton, SUM_HALTON)
KERNEL(sum_integral, SUM_INTEGRAL)
