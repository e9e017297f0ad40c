/* Leibniz's series for pi on every core.
 *
 *     cc -O3 -march=native -ffast-math -fopenmp openmp.c -o openmp
 *     OMP_NUM_THREADS=4 ./openmp 1000000000
 */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    char *end = NULL;
    long long n = argc == 2 ? strtoll(argv[1], &end, 10) : 0;
    if (n < 1 || n > 1000000000000000 || *end) {
        fprintf(stderr, "usage: openmp TERMS, from 1 to 10^15\n");
        return 2;
    }

    double start = omp_get_wtime(); /* clock() would add up the time of all the threads */
    double sum = 0;
    /* The sign comes from i. With `sign = -sign`, each term would depend on the one before it. */
#pragma omp parallel for simd reduction(+ : sum)
    for (long long i = 0; i < n; i++)
        sum += (i % 2 ? -1.0 : 1.0) / (2 * i + 1);
    double seconds = omp_get_wtime() - start;

    printf("%.16f in %.6f s on %d threads\n", 4 * sum, seconds, omp_get_max_threads());
    return 0;
}
