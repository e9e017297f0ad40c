/* Times milu_mul beside GMP's mpn_mul, through the public interface, on balanced, squared and
 * unbalanced operands. Marks any point that is more than 10% and 20 ns slower.
 *
 *     bench_api_mul [MOST_LIMBS [OPTION VALUE]...]      such as: bench_api_mul 1000000 device gpu
 */
#include <gmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "api_bench.h"
#include "base/os/clock.h"

enum { ROUNDS_MIN = 3, ROUNDS_MAX = 101 };
static const double batch_seconds = 1e-4, point_seconds = 0.02;

struct bench {
    milu_context *context;
    uint64_t *a, *b, *ours, *theirs;
    int slow, wrong;
};

/* Seconds a product. A failure shows as a wrong product. */
static double time_batch(struct bench *bench, int ours, size_t m, const uint64_t *b, size_t n,
                         long repeats) {
    double start = clock_seconds();
    if (ours)
        for (long i = 0; i < repeats; i++)
            milu_mul(bench->context, bench->ours, bench->a, m, b, n);
    else
        for (long i = 0; i < repeats; i++)
            mpn_mul(bench->theirs, bench->a, (mp_size_t)m, b, (mp_size_t)n);
    return (clock_seconds() - start) / (double)repeats;
}

static int by_ratio(const void *left, const void *right) {
    const double *x = left, *y = right;
    return (x[1] / x[0] > y[1] / y[0]) - (x[1] / x[0] < y[1] / y[0]);
}

/* Times GMP and milu in alternating rounds, and prints the round with the median ratio, which other
 * load on the machine disturbs least. */
static void compare(struct bench *bench, size_t m, size_t n, int square) {
    const uint64_t *b = square ? bench->a : bench->b;
    double seconds[ROUNDS_MAX][2];
    long repeats = 1 + (long)(batch_seconds / (1e-9 * (double)m * (double)n + 1e-8));
    double end = clock_seconds() + point_seconds;
    size_t rounds = 0;
    for (; rounds < ROUNDS_MIN || (rounds < ROUNDS_MAX && clock_seconds() < end); rounds++)
        for (int ours = 0; ours < 2; ours++)
            seconds[rounds][ours] = time_batch(bench, ours, m, b, n, repeats);
    qsort(seconds, rounds, sizeof *seconds, by_ratio);
    const double *median = seconds[rounds / 2];
    int wrong = mpn_cmp(bench->ours, bench->theirs, (mp_size_t)(m + n)) != 0;
    int slow = median[1] > 1.1 * median[0] + 20e-9;
    printf("%10zu %10zu %6s %14.1f %14.1f %8.2f%s%s%s\n", m, n, square ? "square" : "",
           1e9 * median[0], 1e9 * median[1], median[0] / median[1], slow ? "  SLOW" : "",
           wrong ? "  WRONG " : "", wrong ? milu_message(bench->context) : "");
    bench->slow += slow;
    bench->wrong += wrong;
}

/* Steps of 25% up to 1000 limbs, where the algorithms change, and then powers of ten. */
static size_t next_size(size_t n) {
    size_t close = n + n / 4 + 1;
    return n >= 1000 ? 10 * n : close < 1000 ? close : 1000;
}

static void compare_all(struct bench *bench, size_t most) {
    printf("%10s %10s %6s %14s %14s %8s\n", "limbs", "limbs", "", "GMP, ns", "milu, ns",
           "GMP/milu");
    for (size_t n = 1; n <= most; n = next_size(n)) {
        compare(bench, n, n, 0);
        compare(bench, n, n, 1);
        for (size_t ratio = 3; ratio * n <= most; ratio *= ratio)
            compare(bench, ratio * n, n, 0);
    }
    printf("%d slow, %d wrong\n", bench->slow, bench->wrong);
}

static milu_status run(milu_context *context, void *most_limbs) {
    size_t most = *(size_t *)most_limbs;
    uint64_t *limbs = calloc(6 * most, sizeof *limbs);
    if (!limbs)
        return MILU_NO_MEMORY;
    struct bench bench = {context, limbs, limbs + most, limbs + 2 * most, limbs + 4 * most, 0, 0};
    mpn_random(limbs, (mp_size_t)(2 * most));
    compare_all(&bench, most);
    free(limbs);
    return bench.wrong ? MILU_WRONG : MILU_OK;
}

int main(int argc, char **argv) {
    size_t most = argc > 1 ? strtoull(argv[1], NULL, 10) : 1000000;
    if (most < 1 || most > UINT32_MAX || (argc > 1 && argc % 2)) {
        fputs("usage: bench_api_mul [MOST_LIMBS [OPTION VALUE]...]\n", stderr);
        return 2;
    }
    return api_bench_main(run, &most, argc, argv, 2);
}
