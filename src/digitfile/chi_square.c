#include <math.h>

#include "digitfile/stats.h"

enum { EXPECTED_MIN = 5 };

/* With h half the value, Q(1/2, h) = erfc(sqrt h) and Q(a + 1, h) = Q(a, h) + h^a e^-h / a!, where
 * Q is the regularised upper incomplete gamma function. Terms are kept as logarithms, since e^-h
 * underflows long before the sum does. */
double stats_p_value(double chi_square, unsigned freedom) {
    double half = chi_square / 2;
    double chance = erfc(sqrt(half));
    double log_term = -half - 0.5 * log(M_PI * half);
    for (unsigned twice = 1; half > 0 && twice < freedom; twice += 2) {
        log_term += log(2 * half / twice);
        chance += exp(log_term);
    }
    return chance > 1 ? 1 : chance;
}

static struct chi_square test(const uint64_t rows[][16], unsigned row_count, unsigned columns) {
    unsigned cells = row_count * columns;
    uint64_t total = 0;
    for (unsigned row = 0; row < row_count; row++)
        for (unsigned column = 0; column < columns; column++)
            total += rows[row][column];
    if (total == 0)
        return (struct chi_square){NAN, NAN, cells - 1, false};
    double expected = (double)total / cells;
    double squares = 0;
    for (unsigned row = 0; row < row_count; row++)
        for (unsigned column = 0; column < columns; column++)
            squares += pow((double)rows[row][column] - expected, 2);
    double value = squares / expected;
    return (struct chi_square){value, stats_p_value(value, cells - 1), cells - 1,
                               expected >= EXPECTED_MIN};
}

struct chi_square stats_digit_test(const struct stats *stats) {
    return test(&stats->total.counts, 1, stats->base);
}

struct chi_square stats_pair_test(const struct stats *stats) {
    return test(stats->pairs, stats->base, stats->base);
}
