#include "engine/gpu/cuda/kernels.h"

#include <utility>

/* Promises that no thread needs a copy of its own of the arguments. Pascal lacks it. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define GRID_CONSTANT
#else
#define GRID_CONSTANT __grid_constant__
#endif

/* Threads that should fit a multiprocessor, which share its 65,536 registers. A pass of one round
 * keeps the address of every word that it holds. */
constexpr unsigned resident_threads(int kernel) {
    bool columns = kernel >= KERNEL_COLUMNS && kernel < PRODUCT_KERNELS;
    int levels = columns ? (kernel - KERNEL_COLUMNS) % COLUMN_LEVELS_MAX + 1 : 0;
    if (kernel == KERNEL_SERIES + SERIES_WIDE || kernel == KERNEL_SERIES + SERIES_DERIVATIVE)
        return 256;
    if (kernel >= KERNEL_ROWS + ROWS_FOLDED * SPAN_KINDS && kernel < KERNEL_COLUMNS)
        return 896;
    return kernel == KERNEL_SERIES || levels == 5 ? 512 : levels == 4 ? 768 : 1024;
}

template <int kernel>
constexpr unsigned resident_blocks = resident_threads(kernel) / KERNEL_THREADS(kernel);

template <int kernel>
__global__ void __launch_bounds__(KERNEL_THREADS(kernel), resident_blocks<kernel>)
    entry(const GRID_CONSTANT union kernel_arguments arguments) {
    extern __shared__ uint4 shared[];
    __builtin_assume(threadIdx.x < KERNEL_THREADS(kernel));
    kernel_run(kernel, &arguments, {blockIdx.x, threadIdx.x, KERNEL_THREADS(kernel), shared});
}

/* Taking the address of each kernel has it compiled. */
template <int... kernels> const void *const *entries(std::integer_sequence<int, kernels...>) {
    static const void *const addresses[] = {(const void *)entry<kernels>...};
    return addresses;
}

template const void *const *entries(std::make_integer_sequence<int, KERNELS>);
