#include "digitfile/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/word.h"
#include "digitfile/digit.h"
#include "digitfile/lanes.h"
#include "digitfile/search.h"

/* The low five bits of a byte tell all sixteen digits apart, so two bytes index a table of pairs,
 * and the counts of single digits follow from that at half the stores. */
#define PAIR_MASK UINT64_C(0x1f1f1f1f1f1f1f1f)
enum { PAIR_CELLS = 0x2000, NUMERAL_DIGITS_MAX = 20 };

/* The run of equal digits in which the last window ended. */
struct open_run {
    char digit;
    uint64_t length;
};

struct tally {
    struct stats stats;
    uint64_t cells[PAIR_CELLS];
    char unpaired; /* the last digit if the count is odd, else 0 */
    struct open_run run;
    uint64_t step, next_growing;
};

static size_t cell_of(char first, char second) {
    return (size_t)(first & 0x1f) | (size_t)(second & 0x1f) << 8;
}

static void count_pairs(struct tally *tally, const char *digits, size_t count) {
    const char *end = digits + count;
    uint64_t *cells = tally->cells;
    tally->stats.total.digits += count;
    if (tally->unpaired)
        cells[cell_of(tally->unpaired, *digits++)]++;
    for (; end - digits >= 8; digits += 8) {
        uint64_t eight;
        memcpy(&eight, digits, sizeof eight);
        eight &= PAIR_MASK;
        cells[(uint16_t)eight]++;
        cells[(uint32_t)eight >> 16]++;
        cells[(uint16_t)(eight >> 32)]++;
        cells[eight >> 48]++;
    }
    for (; end - digits >= 2; digits += 2)
        cells[cell_of(digits[0], digits[1])]++;
    tally->unpaired = (char)(digits < end ? *digits : 0);
}

static void add_up(struct tally *tally) {
    struct stats *stats = &tally->stats;
    uint64_t *counts = stats->total.counts;
    memset(counts, 0, sizeof stats->total.counts);
    for (unsigned first = 0; first < stats->base; first++) {
        for (unsigned second = 0; second < stats->base; second++) {
            uint64_t pairs = tally->cells[cell_of(digit_of(first), digit_of(second))];
            stats->pairs[first][second] = pairs;
            counts[first] += pairs;
            counts[second] += pairs;
        }
    }
    if (tally->unpaired)
        counts[digit_value(tally->unpaired)]++;
}

static void take_samples(struct tally *tally) {
    struct stats *stats = &tally->stats;
    uint64_t digits = stats->total.digits;
    add_up(tally);
    if (digits == tally->next_growing) { /* 1.1^STATS_GROWTH_MAX is past any count */
        stats->growing[stats->growing_count++] = stats->total;
        tally->next_growing += ceil_div(digits, 10);
    }
    if (digits != stats->even_count * tally->step)
        return;
    if (stats->even_count == STATS_SAMPLES_MAX) {
        stats->even_count /= 2;
        tally->step *= 2;
        for (size_t i = 0; i < stats->even_count; i++)
            stats->even[i] = stats->even[2 * i];
    }
    stats->even[stats->even_count++] = stats->total;
}

static void count_and_sample(struct tally *tally, const char *digits, size_t count) {
    const struct stats *stats = &tally->stats;
    while (count) {
        uint64_t next = word_min(tally->next_growing, stats->even_count * tally->step);
        size_t part = word_min(count, next - stats->total.digits);
        count_pairs(tally, digits, part);
        if (stats->total.digits == next)
            take_samples(tally);
        digits += part;
        count -= part;
    }
}

enum { SOUGHT_RUN = 4, PREFIX_DIGITS = 4 };

/* The first of `starts` places where SOUGHT_RUN equal digits start, or `starts`. */
static size_t find_equal(const char *digits, size_t starts) {
    for (size_t block = 0; block < starts; block += LANES_BLOCK) {
        lanes hits[LANES_BLOCK / LANES];
        lanes any = {0};
        for (size_t i = 0; i < LANES_BLOCK / LANES; i++) {
            const char *at = digits + block + i * LANES;
            lanes first = lanes_load(at);
            hits[i] = (lanes)((first == lanes_load(at + 1)) & (first == lanes_load(at + 2)) &
                              (first == lanes_load(at + 3)));
            any |= hits[i];
        }
        if (lanes_any(any))
            return word_min(starts, block + (size_t)__builtin_ctzll(lanes_bits(hits)));
    }
    return starts;
}

static bool short_runs_matter(const struct stats *stats) {
    for (unsigned digit = 0; digit < stats->base; digit++)
        if (stats->longest[digit].length < SOUGHT_RUN - 1)
            return true;
    return false;
}

/* `digits` are the `count` that follow the first `before`. Once every digit has had a short run,
 * only runs of SOUGHT_RUN or more can set a record, and the search skips to those. */
static void find_runs(struct stats *stats, struct open_run *open, const char *digits, size_t count,
                      uint64_t before) {
    bool every_run = short_runs_matter(stats);
    for (size_t at = 0; at < count;) {
        if (digits[at] != open->digit)
            *open = (struct open_run){digits[at], 0};
        for (; at < count && digits[at] == open->digit; at++)
            open->length++;
        struct run_of_digits *longest = &stats->longest[digit_value(open->digit)];
        if (open->length > longest->length)
            *longest = (struct run_of_digits){open->length, before + at - open->length + 1};
        /* The last few digits are never skipped, as they may start a run that the next window
         * ends. */
        size_t skipped =
            every_run ? 0 : find_equal(digits + at, sub_saturating(count, at + SOUGHT_RUN - 1));
        if (skipped)
            open->digit = 0;
        at += skipped;
    }
}

static size_t spell(char numeral[NUMERAL_DIGITS_MAX], uint64_t value, unsigned base) {
    size_t length = 0;
    for (uint64_t rest = value; rest; rest /= base)
        length++;
    for (size_t i = length; i-- > 0; value /= base)
        numeral[i] = digit_of((unsigned)(value % base));
    return length;
}

/* Positions that share their leading digits can only be self-locating where those digits occur.
 * `known` digits can be read: all that are left, or NUMERAL_DIGITS_MAX more than `count`. */
static void find_self_locating(struct stats *stats, const char *digits, size_t count, size_t known,
                               uint64_t before) {
    char numeral[NUMERAL_DIGITS_MAX];
    for (size_t at = 0; at < count;) {
        uint64_t position = before + at + 1;
        size_t length = spell(numeral, position, stats->base);
        size_t prefix = length > PREFIX_DIGITS ? PREFIX_DIGITS : 1;
        uint64_t sharing = 1;
        for (size_t i = prefix; i < length; i++)
            sharing *= stats->base;
        if (at + length > known)
            return;
        size_t starts =
            word_min(word_min(count, known - length + 1) - at, sharing - position % sharing);
        size_t found = search_in(digits + at, starts, numeral, prefix);
        at += found;
        if (found == starts)
            continue;
        spell(numeral, position + found, stats->base);
        if (memcmp(digits + at++, numeral, length) != 0)
            continue;
        if (stats->self_locating_count < STATS_SELF_LOCATING_MAX)
            stats->self_locating[stats->self_locating_count] = position + found;
        stats->self_locating_count++;
    }
}

milu_status stats_gather(struct stats **stats, struct reader *reader) {
    struct tally *tally = calloc(1, sizeof *tally);
    *stats = (struct stats *)tally;
    if (!tally)
        return context_fail(reader->context, MILU_NO_MEMORY, "no memory for the statistics");
    tally->stats.base = reader->base;
    tally->stats.digest = digest_start(reader);
    tally->stats.even_count = tally->step = tally->next_growing = 1;
    while (!reader->ended) {
        TRY(reader_advance(reader, NUMERAL_DIGITS_MAX));
        size_t count = sub_saturating(reader->length, reader->ended ? 0 : NUMERAL_DIGITS_MAX);
        TRY(digest_add(&tally->stats.digest, reader, reader->digits, count));
        count_and_sample(tally, reader->digits, count);
        find_runs(*stats, &tally->run, reader->digits, count, reader->before);
        find_self_locating(*stats, reader->digits, count, reader->length, reader->before);
    }
    add_up(tally);
    return MILU_OK;
}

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

static struct chi_square test_uniform(const uint64_t rows[][16], unsigned row_count,
                                      unsigned columns) {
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
    return test_uniform(&stats->total.counts, 1, stats->base);
}

struct chi_square stats_pair_test(const struct stats *stats) {
    return test_uniform(stats->pairs, stats->base, stats->base);
}
