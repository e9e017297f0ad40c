/* Pi by Monte Carlo on a CUDA card.
 *
 *     nvcc -O3 -arch=native cuda.cu -o cuda && ./cuda 100000000000
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCK = 256, WARP = 32 };

/* SplitMix64, by Steele, Lea and Flood. Unlike that of rand(), its state is the caller's own. */
static __device__ uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* 1 if a random point of the unit square lies in the quarter circle. */
static __device__ int hit(uint64_t *state) {
    double x = (next_random(state) >> 11) * 0x1p-53, y = (next_random(state) >> 11) * 0x1p-53;
    return x * x + y * y <= 1;
}

static __global__ void montecarlo(unsigned long long *total, long long n) {
    /* Striding by the whole grid covers any n. The casts come first, or the products overflow. */
    long long thread = (long long)blockIdx.x * BLOCK + threadIdx.x;
    long long stride = (long long)gridDim.x * BLOCK;
    /* Each thread has a seed of its own. With one for all, they would draw the same points. */
    uint64_t seed = thread, state = next_random(&seed);
    unsigned long long hits = 0;
    for (long long i = thread; i < n; i += stride)
        hits += hit(&state);

    /* A warp adds up its counts by shuffles, so that one thread in 32 touches the total. */
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        hits += __shfl_down_sync(0xffffffff, hits, distance);
    if (threadIdx.x % WARP == 0)
        atomicAdd(total, hits);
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
        fprintf(stderr, "usage: cuda SAMPLES, from 1 to 10^15\n");
        return 2;
    }

    int multiprocessors, resident; /* a full grid is as many blocks as the card holds at once */
    check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, montecarlo, BLOCK, 0));
    unsigned long long hits, *total;
    check(cudaMalloc(&total, sizeof *total));
    check(cudaMemset(total, 0, sizeof *total));

    cudaEvent_t start, stop; /* a launch returns at once, so the card keeps the time */
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
    check(cudaEventRecord(start));
    montecarlo<<<multiprocessors * resident, BLOCK>>>(total, n);
    check(cudaGetLastError());
    check(cudaEventRecord(stop));
    check(cudaMemcpy(&hits, total, sizeof hits, cudaMemcpyDeviceToHost));

    float milliseconds;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    printf("%.16f in %.6f s on %d blocks\n", 4.0 * hits / n, milliseconds / 1e3,
           multiprocessors * resident);
    check(cudaFree(total));
    return 0;
}
