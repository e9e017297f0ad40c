/* OpenMP programs with the four classic mistakes, as students write them.
 *
 *     student remainder|off-by-one|float|shared TERMS THREADS
 */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double midpoint_that_drops_the_remainder(long n) {
    double sum = 0;
#pragma omp parallel reduction(+ : sum)
    {
        long share = n / omp_get_num_threads(), first = share * omp_get_thread_num();
        for (long i = first; i < first + share; i++) {
            double x = (i + 0.5) / n;
            sum += 4 / (1 + x * x);
        }
    }
    return sum / n;
}

static double leibniz_with_one_term_too_many(long n) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long i = 0; i <= n; i++)
        sum += (i % 2 ? -4.0 : 4.0) / (2 * i + 1);
    return sum;
}

static double midpoint_in_a_float(long n) {
    float sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long i = 0; i < n; i++) {
        double x = (i + 0.5) / n;
        sum += 4 / (1 + x * x);
    }
    return sum / n;
}

static double monte_carlo_with_one_seed(long n) {
    long hits = 0;
#pragma omp parallel reduction(+ : hits)
    {
        unsigned short seed[3] = {42};
#pragma omp for
        for (long i = 0; i < n; i++) {
            double x = erand48(seed), y = erand48(seed);
            hits += x * x + y * y <= 1;
        }
    }
    return 4.0 * hits / n;
}

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    long n = strtol(argv[2], NULL, 10);
    omp_set_num_threads((int)strtol(argv[3], NULL, 10));
    double pi = !strcmp(argv[1], "remainder")    ? midpoint_that_drops_the_remainder(n)
                : !strcmp(argv[1], "off-by-one") ? leibniz_with_one_term_too_many(n)
                : !strcmp(argv[1], "float")      ? midpoint_in_a_float(n)
                                                 : monte_carlo_with_one_seed(n);
    printf("pi is about %f\n", pi);
    return 0;
}
