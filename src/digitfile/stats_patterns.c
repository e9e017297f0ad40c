#include "digitfile/stats_patterns.h"

#include "base/word.h"
#include "digitfile/digit.h"
#include "digitfile/lanes.h"
#include "digitfile/search.h"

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

void stats_find_runs(struct stats *stats, struct open_run *open, const char *digits, size_t count,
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
        /* The last few digits are never skipped, as they may start a run that the next stretch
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

/* Positions that share their leading digits can only be self-locating where those digits occur. */
void stats_find_self_locating(struct stats *stats, const char *digits, size_t count, size_t known,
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
