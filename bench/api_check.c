/* Times milu_mul with and without its residue check, in alternating rounds. The linker sends the
 * check through this file, which can answer it with zeros. Marks a cost of more than 10%.
 *
 *     bench_api_check [MOST_LIMBS [OPTION VALUE]...]    such as: bench_api_check 1000000 isa avx2
 */
#include <gmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api_bench.h"
#include "base/os/clock.h"
#include "mul/cpu/residue54.h"

enum { LIMBS_MIN = 1000, SHORT_LIMBS = 200, ROUNDS_MIN = 9, ROUNDS_MAX = 1001 };
static const double point_seconds = 0.2;

static bool checking;

__typeof__(residue54_take) real_take __asm__("__real_residue54_take");
__typeof__(residue54_take) wrap_take __asm__("__wrap_residue54_take");

void wrap_take(const struct residue54 *tables, uint64_t *residues, const struct limb_span *spans,
               unsigned count, const struct workers *workers) {
    if (checking) {
        real_take(tables, residues, spans, count, workers);
        return;
    }
    memset(residues, 0, count * sizeof *residues);
}

struct round {
    double unchecked, checked; /* seconds */
};

static double cost_of(const struct round *round) {
    return round->checked / round->unchecked - 1;
}

static int by_cost(const void *left, const void *right) {
    return (cost_of(left) > cost_of(right)) - (cost_of(left) < cost_of(right));
}

/* Shows the round with the median cost. Rounds take turns in which product comes first. */
static milu_status compare(milu_context *context, uint64_t *product, const uint64_t *a, size_t m,
                           const uint64_t *b, size_t n) {
    struct round rounds[ROUNDS_MAX];
    double end = clock_seconds() + point_seconds;
    size_t count = 0;
    for (; count < ROUNDS_MIN || (count < ROUNDS_MAX && clock_seconds() < end); count++)
        for (size_t turn = 0; turn < 2; turn++) {
            checking = (count + turn) % 2;
            double start = clock_seconds();
            TRY(milu_mul(context, product, a, m, b, n));
            *(checking ? &rounds[count].checked : &rounds[count].unchecked) =
                clock_seconds() - start;
        }
    qsort(rounds, count, sizeof *rounds, by_cost);
    const struct round *median = &rounds[count / 2];
    printf("%10zu %10zu %6s %14.1f %14.1f %6.1f%%%s\n", m, n, a == b ? "square" : "",
           1e6 * median->unchecked, 1e6 * median->checked, 100 * cost_of(median),
           cost_of(median) > 0.1 ? "  COSTLY" : "");
    return MILU_OK;
}

/* `limbs` has room for two operands and a product. */
static milu_status compare_all(milu_context *context, uint64_t *limbs, size_t most) {
    const uint64_t *a = limbs;
    const uint64_t *b = limbs + most;
    uint64_t *product = limbs + 2 * most;
    mpn_random(limbs, (mp_size_t)(2 * most));
    printf("%10s %10s %6s %14s %14s %7s\n", "limbs", "limbs", "", "unchecked, us", "checked, us",
           "cost");
    TRY(compare(context, product, a, LIMBS_MIN, b, SHORT_LIMBS));
    TRY(compare(context, product, a, most, b, SHORT_LIMBS));
    for (size_t n = LIMBS_MIN; n <= most; n *= 10) {
        TRY(compare(context, product, a, n, b, n));
        TRY(compare(context, product, a, n, a, n));
        if (3 * n <= most)
            TRY(compare(context, product, a, 3 * n, b, 3 * n));
        if (n < most)
            TRY(compare(context, product, a, most, b, n));
    }
    return MILU_OK;
}

static milu_status run(milu_context *context, void *most_limbs) {
    size_t most = *(size_t *)most_limbs;
    uint64_t *limbs = malloc(4 * most * sizeof *limbs);
    milu_status status = limbs ? compare_all(context, limbs, most) : MILU_NO_MEMORY;
    free(limbs);
    return status;
}

int main(int argc, char **argv) {
    size_t most = argc > 1 ? strtoull(argv[1], NULL, 10) : 1000000;
    if (most < LIMBS_MIN || most > UINT32_MAX || (argc > 1 && argc % 2)) {
        fputs("usage: bench_api_check [MOST_LIMBS [OPTION VALUE]...], from 1000 limbs\n", stderr);
        return 2;
    }
    return api_bench_main(run, &most, argc, argv, 2);
}
