/* Times each of the library's operations on integers beside GMP's, through the public interface,
 * and compares their results. Marks any point that is more than 5% and 10 ns slower.
 *
 *     bench_api_integers WHICH LEAST MOST [OPTION VALUE]...    such as: all 1 1e7 threads 1
 *
 * WHICH is `all` or one operation. LEAST and MOST count the decimal digits of each factor, of a
 * divisor and its quotient, of a root, and of the text. A range of sizes has unequal products and
 * divisions too. */
#include <gmp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "api_bench.h"
#include "base/os/clock.h"

enum { ROUNDS_MIN = 3, ROUNDS_MAX = 101, GMP = 0, MILU = 1 };
static const double batch_seconds = 1e-4, point_seconds = 0.02, repeat_seconds_max = 20;

struct bench {
    milu_context *context;
    const char *which;
    size_t least, most; /* limbs */
    uint64_t *a, *b;
    size_t m, n; /* their limbs at this point */
    uint64_t *first[2], *second[2];
    char *text[2];
    size_t length;
    int base;
    mpz_t number;
    int points, slow, wrong;
};

/* Does an operation so many times, by GMP or by milu. A failure shows as a wrong result. */
typedef void batch_function(struct bench *x, int side, long repeats);

#define BATCH(name, by_gmp, by_milu)                                                               \
    static void name(struct bench *x, int side, long repeats) {                                    \
        mp_size_t m = (mp_size_t)x->m, n = (mp_size_t)x->n;                                        \
        uint64_t *first = x->first[side], *second = x->second[side];                               \
        const mpz_t a = MPZ_ROINIT_N(x->a, (int)m);                                                \
        (void)n, (void)first, (void)second, (void)a;                                               \
        for (long i = 0; side == GMP && i < repeats; i++)                                          \
            (by_gmp);                                                                              \
        for (long i = 0; side == MILU && i < repeats; i++)                                         \
            (by_milu);                                                                             \
    }

BATCH(multiply, mpn_mul(first, x->a, m, x->b, n), milu_mul(x->context, first, x->a, m, x->b, n))
BATCH(square, mpn_sqr(first, x->a, m), milu_mul(x->context, first, x->a, m, x->a, m))
BATCH(divide, mpn_tdiv_qr(first, second, 0, x->a, m, x->b, n),
      milu_divrem(x->context, first, m - n + 1, second, x->a, m, x->b, n))
BATCH(take_root, mpn_sqrtrem(first, second, x->a, m),
      milu_sqrtrem(x->context, first, second, x->a, m))
BATCH(write_text, mpz_get_str(x->text[GMP], x->base, a),
      milu_to_text(x->context, x->text[MILU], 20 * m + 2, &x->length, x->a, m, x->base))
BATCH(read_text, mpz_set_str(x->number, x->text[GMP], x->base),
      milu_from_text(x->context, first, milu_text_limbs(x->length, x->base), x->text[GMP],
                     x->length, x->base))

static bool agree(const struct bench *x, batch_function *batch) {
    if (batch == write_text)
        return strcmp(x->text[GMP], x->text[MILU]) == 0;
    size_t limbs = batch == divide      ? x->m - x->n + 1
                   : batch == take_root ? x->m / 2
                   : batch == read_text ? x->m
                                        : x->m + x->n;
    const uint64_t *expected = batch == read_text ? mpz_limbs_read(x->number) : x->first[GMP];
    size_t remainder_limbs = batch == divide ? x->n : batch == take_root ? x->m / 2 : 0;
    return memcmp(expected, x->first[MILU], 8 * limbs) == 0 &&
           memcmp(x->second[GMP], x->second[MILU], 8 * remainder_limbs) == 0;
}

static double time_batch(struct bench *bench, batch_function *batch, int side, long repeats) {
    double start = clock_seconds();
    batch(bench, side, repeats);
    return (clock_seconds() - start) / (double)repeats;
}

static int by_ratio(const void *left, const void *right) {
    const double *x = left, *y = right;
    return (x[1] / x[0] > y[1] / y[0]) - (x[1] / x[0] < y[1] / y[0]);
}

/* Times GMP and milu in alternating rounds, and prints the round with the median ratio, which other
 * load on the machine disturbs least. milu's first call, which may open an engine, stands apart. */
static void compare(struct bench *bench, const char *name, batch_function *batch, size_t m,
                    size_t n) {
    if (strcmp(bench->which, "all") != 0 && strcmp(bench->which, name) != 0)
        return;
    bench->m = m;
    bench->n = n;
    if (batch == read_text) {
        write_text(bench, MILU, 1);
        memcpy(bench->text[GMP], bench->text[MILU], bench->length + 1);
    }
    double seconds[ROUNDS_MAX][2];
    double once = time_batch(bench, batch, GMP, 1), first = time_batch(bench, batch, MILU, 1);
    long repeats = 1 + (long)(batch_seconds / once);
    double end = clock_seconds() + point_seconds;
    size_t rounds = 0;
    for (; rounds < ROUNDS_MIN || (rounds < ROUNDS_MAX && clock_seconds() < end); rounds++)
        for (int side = GMP; side <= MILU; side++)
            seconds[rounds][side] = side == GMP && once > repeat_seconds_max
                                        ? once
                                        : time_batch(bench, batch, side, repeats);
    qsort(seconds, rounds, sizeof *seconds, by_ratio);
    const double *median = seconds[rounds / 2];
    bool wrong = !agree(bench, batch), slow = median[MILU] > 1.05 * median[GMP] + 10e-9;
    printf("%-12s %10zu %10zu %15.1f %15.1f %8.2f %15.1f%s%s%s\n", name, m, n, 1e9 * median[GMP],
           1e9 * median[MILU], median[GMP] / median[MILU], 1e9 * first, slow ? "  SLOW" : "",
           wrong ? "  WRONG " : "", wrong ? milu_message(bench->context) : "");
    fflush(stdout);
    bench->points++;
    bench->slow += slow;
    bench->wrong += wrong;
}

static void compare_size(struct bench *bench, size_t n) {
    compare(bench, "product", multiply, n, n);
    compare(bench, "square", square, n, n);
    compare(bench, "division", divide, 2 * n, n);
    compare(bench, "root", take_root, 2 * n, 0);
    for (bench->base = 10; bench->base <= 16; bench->base += 6) {
        compare(bench, bench->base == 10 ? "to-decimal" : "to-hex", write_text, n, 0);
        compare(bench, bench->base == 10 ? "from-decimal" : "from-hex", read_text, n, 0);
    }
    for (size_t ratio = 3; ratio * n <= bench->most; ratio *= ratio) {
        compare(bench, "product", multiply, ratio * n, n);
        compare(bench, "division", divide, (ratio + 1) * n, n);
        compare(bench, "division", divide, (ratio + 1) * n, ratio * n);
    }
}

/* Steps of 25% up to 5,000 limbs, where the methods change, and then of ten times. */
static size_t next_size(size_t n, size_t most) {
    size_t next = n < 5000 ? n + n / 4 + 1 : 10 * n;
    return n < most && next > most ? most : next;
}

static milu_status run(milu_context *context, void *self) {
    struct bench *bench = self;
    size_t each = 2 * bench->most;
    uint64_t *limbs = calloc(6 * each, sizeof *limbs);
    char *text = calloc(2, 10 * each + 2);
    if (limbs && text) {
        *bench = (struct bench){context,
                                bench->which,
                                bench->least,
                                bench->most,
                                limbs,
                                limbs + each,
                                .first = {limbs + 2 * each, limbs + 3 * each},
                                .second = {limbs + 4 * each, limbs + 5 * each},
                                .text = {text, text + 10 * each + 2}};
        mpz_init(bench->number);
        mpn_random(limbs, (mp_size_t)(3 * bench->most));
        printf("%-12s %10s %10s %15s %15s %8s %15s\n", "", "limbs", "limbs", "GMP, ns", "milu, ns",
               "GMP/milu", "first call, ns");
        for (size_t n = bench->least; n <= bench->most; n = next_size(n, bench->most))
            compare_size(bench, n);
        printf("%d points, %d slow, %d wrong\n", bench->points, bench->slow, bench->wrong);
        mpz_clear(bench->number);
    }
    milu_status status = !limbs || !text ? MILU_NO_MEMORY : bench->wrong ? MILU_WRONG : MILU_OK;
    free(limbs);
    free(text);
    return status;
}

int main(int argc, char **argv) {
    static const double digits_per_limb = 19.265919722494797;
    double least = argc > 3 ? strtod(argv[2], NULL) : 0,
           most = argc > 3 ? strtod(argv[3], NULL) : 0;
    if (!(least >= 1 && least <= most && most <= 1e10) || argc % 2) {
        fputs("usage: bench_api_integers WHICH LEAST_DIGITS MOST_DIGITS [OPTION VALUE]...\n",
              stderr);
        return 2;
    }
    struct bench bench = {.which = argv[1],
                          .least = (size_t)(least / digits_per_limb) + 1,
                          .most = (size_t)(most / digits_per_limb) + 1};
    return api_bench_main(run, &bench, argc, argv, 4);
}
