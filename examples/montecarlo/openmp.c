/* Pi by Monte Carlo on every core.
 *
 *     cc -O3 -march=native -ffast-math -fopenmp openmp.c -o openmp
 *     OMP_NUM_THREADS=4 ./openmp 200000000
 */
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* SplitMix64, by Steele, Lea and Flood. Unlike that of rand(), its state is the caller's own. */
static uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* 1 if a random point of the unit square lies in the quarter circle. */
static int hit(uint64_t *state) {
    double x = (next_random(state) >> 11) * 0x1p-53, y = (next_random(state) >> 11) * 0x1p-53;
    return x * x + y * y <= 1;
}

int main(int argc, char **argv) {
    char *end = NULL;
    long long n = argc == 2 ? strtoll(argv[1], &end, 10) : 0;
    if (n < 1 || n > 1000000000000000 || *end) {
        fprintf(stderr, "usage: openmp SAMPLES, from 1 to 10^15\n");
        return 2;
    }

    double start = omp_get_wtime(); /* clock() would add up the time of all the threads */
    long long hits = 0;
#pragma omp parallel reduction(+ : hits)
    {
        /* Each thread has a seed of its own. With one for all, they would draw the same points. */
        uint64_t seed = omp_get_thread_num(), state = next_random(&seed);
#pragma omp for
        for (long long i = 0; i < n; i++)
            hits += hit(&state);
    }
    double seconds = omp_get_wtime() - start;

    printf("%.16f in %.6f s on %d threads\n", 4.0 * hits / n, seconds, omp_get_max_threads());
    return 0;
}
