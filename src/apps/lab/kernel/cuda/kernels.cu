/* The teaching kernels on a card. Each thread strides through the elements by the size of the whole
 * grid, with 64-bit indices, so that any grid and block cover any size. */
#include "apps/lab/kernel/cuda/kernels.h"

enum { BLOCK_MAX = 1024 };

static __device__ uint64_t first_of_thread(const kernel_arguments &arguments) {
    return arguments.first + (uint64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ uint64_t stride() {
    return (uint64_t)gridDim.x * blockDim.x;
}

extern "C" __global__ void __launch_bounds__(BLOCK_MAX) reduce(const kernel_arguments arguments) {
    __shared__ double sums[BLOCK_MAX], maxima[BLOCK_MAX];
    double sum = 0, maximum = 0;
    for (uint64_t i = first_of_thread(arguments); i < arguments.last; i += stride()) {
        sum += arguments.a[i];
        maximum = fmax(maximum, arguments.a[i]);
    }
    unsigned t = threadIdx.x;
    sums[t] = sum;
    maxima[t] = maximum;

    /* Fold the upper half onto the lower. Halving upwards keeps the middle of an odd count. */
    for (unsigned count = blockDim.x; count > 1;) {
        unsigned half = (count + 1) / 2;
        __syncthreads();
        if (t + half < count) {
            sums[t] += sums[t + half];
            maxima[t] = fmax(maxima[t], maxima[t + half]);
        }
        count = half;
    }
    /* Doubles that are not negative have the order of their bits. */
    if (t == 0) {
        atomicAdd(&arguments.out[0], sums[0]);
        atomicMax((long long *)&arguments.out[1], __double_as_longlong(maxima[0]));
    }
}

extern "C" __global__ void __launch_bounds__(BLOCK_MAX) cubes(const kernel_arguments arguments) {
    for (uint64_t i = first_of_thread(arguments); i < arguments.last; i += stride()) {
        double a = arguments.a[i], b = arguments.b[i];
        arguments.out[i] = a * a * a + b * b * b;
    }
}

extern "C" __global__ void __launch_bounds__(BLOCK_MAX) distance(const kernel_arguments arguments) {
    for (uint64_t i = first_of_thread(arguments); i < arguments.last; i += stride())
        arguments.out[i] = fabs(arguments.a[i] - arguments.ref);
}

/* The threads of a warp read the same body at the same time, which the cache serves as one load. */
extern "C" __global__ void __launch_bounds__(BLOCK_MAX) nbody(const kernel_arguments arguments) {
    for (uint64_t i = first_of_thread(arguments); i < arguments.last; i += stride())
        ((body *)arguments.out)[i] = nbody_step(&arguments, i);
}
