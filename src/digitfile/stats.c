#include "digitfile/stats.h"

#include <stdlib.h>
#include <string.h>

#include "base/word.h"
#include "digitfile/digit.h"
#include "digitfile/stats_patterns.h"

/* The low five bits of a byte tell all sixteen digits apart, so two bytes index a table of pairs,
 * and the counts of single digits follow from that at half the stores. */
#define PAIR_MASK UINT64_C(0x1f1f1f1f1f1f1f1f)
enum { PAIR_CELLS = 0x2000 };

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

milu_status stats_gather(struct stats **stats, struct reader *reader) {
    struct tally *tally = calloc(1, sizeof *tally);
    *stats = (struct stats *)tally;
    if (!tally)
        return context_fail(reader->context, MILU_NO_MEMORY, "no memory for the statistics");
    tally->stats.base = reader->base;
    tally->stats.even_count = tally->step = tally->next_growing = 1;
    while (!reader->ended) {
        TRY(reader_advance(reader, NUMERAL_DIGITS_MAX));
        size_t count = sub_saturating(reader->length, reader->ended ? 0 : NUMERAL_DIGITS_MAX);
        count_and_sample(tally, reader->digits, count);
        stats_find_runs(*stats, &tally->run, reader->digits, count, reader->before);
        stats_find_self_locating(*stats, reader->digits, count, reader->length, reader->before);
    }
    add_up(tally);
    return MILU_OK;
}
