/* Pi by Leibniz's series, 4 (1 - 1/3 + 1/5 - ...), on one thread.
 *
 *     cc -O3 -march=native -ffast-math serial.c -o serial && ./serial 1000000000
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv) {
    char *end = NULL;
    long long n = argc == 2 ? strtoll(argv[1], &end, 10) : 0; /* an int ends at 2.1 billion */
    if (n < 1 || n > 1000000000000000 || *end) {
        fprintf(stderr, "usage: serial TERMS, from 1 to 10^15\n");
        return 2;
    }

    struct timespec start, stop; /* the wall clock; clock() would give processor time */
    clock_gettime(CLOCK_MONOTONIC, &start);
    double sum = 0; /* a float would stop changing after some ten million terms */
    for (long long i = 0; i < n; i++)
        sum += (i % 2 ? -1.0 : 1.0) / (2 * i + 1);
    clock_gettime(CLOCK_MONOTONIC, &stop);

    double seconds = (stop.tv_sec - start.tv_sec) + 1e-9 * (stop.tv_nsec - start.tv_nsec);
    printf("%.16f in %.6f s\n", 4 * sum, seconds);
    return 0;
}
