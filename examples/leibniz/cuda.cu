/* Leibniz's series for pi on a CUDA card.
 *
 *     nvcc -O3 -arch=native cuda.cu -o cuda && ./cuda 100000000000
 */
#include <stdio.h>
#include <stdlib.h>

enum { BLOCK = 256 }; /* a power of two, for the halving below */

static __global__ void leibniz(double *total, long long n) {
    /* Striding by the whole grid covers any n. The casts come first, or the products overflow. */
    long long stride = (long long)gridDim.x * BLOCK;
    double sum = 0;
    for (long long i = (long long)blockIdx.x * BLOCK + threadIdx.x; i < n; i += stride)
        sum += (i % 2 ? -1.0 : 1.0) / (2 * i + 1);

    __shared__ double sums[BLOCK];
    sums[threadIdx.x] = sum;
    for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads(); /* outside the `if`: every thread must reach it */
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        atomicAdd(total, sums[0]);
}

static void check(cudaError_t error) {
    if (error != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
        exit(3);
    }
}

int main(int argc, char **argv) {
    char *end = NULL;
    long long n = argc == 2 ? strtoll(argv[1], &end, 10) : 0;
    if (n < 1 || n > 1000000000000000 || *end) {
        fprintf(stderr, "usage: cuda TERMS, from 1 to 10^15\n");
        return 2;
    }

    int multiprocessors, resident; /* a full grid is as many blocks as the card holds at once */
    check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, leibniz, BLOCK, 0));
    double sum, *total;
    check(cudaMalloc(&total, sizeof *total));
    check(cudaMemset(total, 0, sizeof *total));

    cudaEvent_t start, stop; /* a launch returns at once, so the card keeps the time */
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
    check(cudaEventRecord(start));
    leibniz<<<multiprocessors * resident, BLOCK>>>(total, n);
    check(cudaGetLastError());
    check(cudaEventRecord(stop));
    check(cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost));

    float milliseconds;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    printf("%.16f in %.6f s on %d blocks\n", 4 * sum, milliseconds / 1e3,
           multiprocessors * resident);
    check(cudaFree(total));
    return 0;
}
