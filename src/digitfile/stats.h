/* Statistics of a file of digits, in one pass: counts, pairs, longest runs and self-locating
 * strings, and chi-square tests of the counts. */
#ifndef MILU_DIGITFILE_STATS_H
#define MILU_DIGITFILE_STATS_H

#include "digitfile/digest.h"

enum { STATS_SELF_LOCATING_MAX = 100, STATS_SAMPLES_MAX = 4096, STATS_GROWTH_MAX = 512 };

struct run_of_digits {
    uint64_t length, position; /* the first of that length; both 0 if the digit never occurs */
};

/* The counts among the first so many digits. */
struct sample {
    uint64_t digits;
    uint64_t counts[16];
};

struct stats {
    unsigned base;
    struct digest digest;
    struct sample total;
    /* Positions 1-2, 3-4 and so on. Overlapping pairs are not independent, so their chi-square
     * would not have the usual distribution. */
    uint64_t pairs[16][16];
    struct run_of_digits longest[16];

    /* Positions whose own numeral, in the file's base, starts there. */
    uint64_t self_locating_count;
    uint64_t self_locating[STATS_SELF_LOCATING_MAX];

    size_t even_count, growing_count;
    struct sample even[STATS_SAMPLES_MAX];   /* at equal steps from 0 */
    struct sample growing[STATS_GROWTH_MAX]; /* at lengths that grow by a tenth */
};

/* Reads a fresh reader to its end. Sets *stats, even after a failure, for the caller to free. */
milu_status stats_gather(struct stats **stats, struct reader *reader);

struct chi_square {
    double value, p_value;
    unsigned freedom;
    bool reliable; /* at least 5 are expected in each cell */
};

/* Against equal frequencies. Not a number if there is nothing to count. */
struct chi_square stats_digit_test(const struct stats *stats);
struct chi_square stats_pair_test(const struct stats *stats);

/* The chance of a chi-square at least this large, for odd degrees of freedom. */
double stats_p_value(double chi_square, unsigned freedom);

#endif
