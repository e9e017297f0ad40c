/* Search and statistics against the plainest way of getting the same answers. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/word.h"
#include "digitfile/digit.h"
#include "digitfile/search.h"
#include "digitfile/stats.h"
#include "support/folder.h"
#include "support/layouts.h"

enum { WINDOW = 128 << 10 };
static const char path[] = "digits.txt";

/* Runs and self-locating strings are planted around the places where windows meet. */
static char *make_digits(uint64_t *seed, size_t count, unsigned base) {
    char *digits = layouts_digits(seed, count, base);
    for (size_t seam = 1000; seam + 1000 < count; seam += seam < WINDOW ? WINDOW - 1000 : WINDOW) {
        size_t at = seam + random_between(seed, 0, 400) - 100;
        memset(digits + at, digit_of((unsigned)(random_word(seed) % base)),
               random_size(seed, 2, 300));
        for (at = seam - 100; at < seam + 500 && random_word(seed) % 64; at += 7) {
            char numeral[24];
            memcpy(digits + at, numeral,
                   (size_t)sprintf(numeral, base == 16 ? "%zx" : "%zu", at + 1));
        }
    }
    if (random_word(seed) % 4 == 0 && count > 1000)
        memset(digits + 500, '7', count - 500);
    layouts_write(path, seed, digits, base, (struct edit){0});
    return digits;
}

static void assert_finds_all(const char *digits, const char *pattern, size_t length) {
    struct context context;
    struct reader reader;
    struct match match;
    size_t count = strlen(digits);
    assert_int_equal(layouts_open(&context, &reader, path), MILU_OK);
    struct search search = search_start(&reader, pattern, length);
    for (size_t at = 0; at + length <= count; at++) {
        if (digits[at] != *pattern || memcmp(digits + at, pattern, length) != 0)
            continue;
        assert_int_equal(search_next(&search, &match), MILU_OK);
        assert_int_equal(match.position, at + 1);
        assert_int_equal(match.before, word_min(at, SEARCH_CONTEXT));
        assert_int_equal(match.after, word_min(count - at - length, SEARCH_CONTEXT));
        assert_true(memcmp(match.digits - match.before, digits + at - match.before,
                           match.before + length + match.after) == 0);
    }
    assert_int_equal(search_next(&search, &match), MILU_OK);
    assert_int_equal(match.position, 0);
    reader_close(&reader);
}

static void search_finds_every_match(void **state) {
    (void)state;
    for (uint64_t round = 1; round <= scaled(8, 40); round++) {
        uint64_t seed = round;
        size_t count = round % 5 ? random_size(&seed, 8, 5000) : 2 * WINDOW + 5000;
        char *digits = make_digits(&seed, count, round % 3 ? 10 : 16);
        for (int trial = 0; trial < 4; trial++) {
            size_t length = random_size(&seed, 1, word_min(count, trial ? 12 : SEARCH_PATTERN_MAX));
            size_t near_seam =
                word_min(WINDOW + random_between(&seed, 0, 200) - length, count - length);
            size_t at = trial == 1 ? count - length : trial == 2 ? 0 : near_seam;
            assert_finds_all(digits, digits + at, length);
        }
        free(digits);
    }
}

static void assert_sample(const struct sample *sample, const char *digits) {
    uint64_t counts[16] = {0};
    for (size_t i = 0; i < sample->digits; i++)
        counts[digit_value(digits[i])]++;
    assert_memory_equal(sample->counts, counts, sizeof counts);
}

static void assert_stats(const struct stats *stats, const char *digits, size_t count) {
    uint64_t pairs[16][16] = {{0}};
    struct run_of_digits longest[16] = {{0}};
    uint64_t self_locating = 0;
    for (size_t i = 0, run = 0; i < count; i++) {
        unsigned digit = digit_value(digits[i]);
        if (i % 2)
            pairs[digit_value(digits[i - 1])][digit]++;
        run = i && digits[i] == digits[i - 1] ? run + 1 : 1;
        if (run > longest[digit].length)
            longest[digit] = (struct run_of_digits){run, i + 2 - run};
        uint64_t value = 0;
        for (size_t end = i; digits[i] != '0' && end < count && value <= i; end++)
            value = value * stats->base + digit_value(digits[end]);
        if (value == i + 1 && self_locating++ < STATS_SELF_LOCATING_MAX)
            assert_int_equal(stats->self_locating[self_locating - 1], value);
    }
    assert_int_equal(stats->total.digits, count);
    assert_sample(&stats->total, digits);
    assert_memory_equal(stats->pairs, pairs, sizeof pairs);
    assert_memory_equal(stats->longest, longest, sizeof longest);
    assert_int_equal(stats->self_locating_count, self_locating);

    const struct sample *last = &stats->even[stats->even_count - 1];
    assert_int_equal(last->digits, count - count % stats->even[1].digits);
    assert_sample(last, digits);
    assert_sample(&stats->even[stats->even_count / 3], digits);
    assert_sample(&stats->growing[stats->growing_count - 1], digits);
}

static void stats_agree_with_plain_counting(void **state) {
    (void)state;
    for (uint64_t round = 1; round <= scaled(20, 60); round++) {
        uint64_t seed = round << 32;
        size_t count =
            round % 5 ? random_size(&seed, 8, 20000) : random_between(&seed, WINDOW, 3 * WINDOW);
        char *digits = make_digits(&seed, count, round % 3 ? 10 : 16);
        struct context context;
        struct reader reader;
        struct stats *stats;
        assert_int_equal(layouts_open(&context, &reader, path), MILU_OK);
        assert_int_equal(stats_gather(&stats, &reader), MILU_OK);
        assert_stats(stats, digits, count);
        reader_close(&reader);
        free(stats);
        free(digits);
    }
}

static void p_values_match_the_tables(void **state) {
    (void)state;
    static const struct {
        unsigned freedom;
        double value, chance;
    } rows[] = {{9, 0, 1},          {9, 3.325, 0.95},    {9, 16.919, 0.05},   {9, 27.877, 0.001},
                {15, 24.996, 0.05}, {99, 123.225, 0.05}, {99, 134.642, 0.01}, {255, 293.248, 0.05}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        assert_true(fabs(stats_p_value(rows[i].value, rows[i].freedom) / rows[i].chance - 1) <
                    1e-3);
    assert_true(stats_p_value(1e12, 255) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(search_finds_every_match),
        test_in_folder(stats_agree_with_plain_counting),
        cmocka_unit_test(p_values_match_the_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
