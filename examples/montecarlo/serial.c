/* Pi by Monte Carlo, as 4 times the share of random points that lie in a quarter circle.
 *
 *     cc -O3 -march=native -ffast-math serial.c -o serial && ./serial 200000000
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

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
    long long n = argc == 2 ? strtoll(argv[1], &end, 10) : 0; /* an int ends at 2.1 billion */
    if (n < 1 || n > 1000000000000000 || *end) {
        fprintf(stderr, "usage: serial SAMPLES, from 1 to 10^15\n");
        return 2;
    }

    struct timespec start, stop; /* the wall clock; clock() would give processor time */
    clock_gettime(CLOCK_MONOTONIC, &start);
    uint64_t seed = 0, state = next_random(&seed);
    long long hits = 0;
    for (long long i = 0; i < n; i++)
        hits += hit(&state);
    clock_gettime(CLOCK_MONOTONIC, &stop);

    double seconds = (stop.tv_sec - start.tv_sec) + 1e-9 * (stop.tv_nsec - start.tv_nsec);
    printf("%.16f in %.6f s\n", 4.0 * hits / n, seconds); /* with 4, the division would truncate */
    return 0;
}
