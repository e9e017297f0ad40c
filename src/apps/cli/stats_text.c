#include "apps/cli/stats_text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "digitfile/digit.h"

static uint64_t entry(const json_t *list, size_t index) {
    return (uint64_t)json_integer_value(json_array_get(list, index));
}

/* Counts of many digits are too alike for bars from zero, so these start at an even share. */
static void print_bar(double part) {
    static const char bar[] = "############";
    enum { CELLS = sizeof bar - 1 };
    int cells = (int)lround(fabs(part) * CELLS);
    printf("%*.*s|%-*.*s", CELLS, part < 0 ? cells : 0, bar, CELLS, part > 0 ? cells : 0, bar);
}

static void print_counts(const struct record *record) {
    const json_t *counts = record_get(record, "counts");
    size_t base = json_array_size(counts);
    uint64_t digits = record_count(record, "digits");
    double even = (double)digits / (double)base;
    double widest = 1;
    int width = (int)fmax(5, (double)strlen(count_grouped(digits).text));
    for (size_t digit = 0; digit < base; digit++)
        widest = fmax(widest, fabs((double)entry(counts, digit) - even));
    printf("%s %s digits\n\n", count_grouped(digits).text, digit_base_name((unsigned)base));
    printf("digit  %*s     share  %12s|%-12s  longest run\n", width, "count", "fewer ", " more");
    for (size_t digit = 0; digit < base; digit++) {
        uint64_t count = entry(counts, digit);
        struct record run = record_entry(record, "longest_runs", digit);
        printf("%5c  %*s  %7.3f%%  ", digit_of((unsigned)digit), width, count_grouped(count).text,
               100 * (double)count / (double)digits);
        print_bar(((double)count - even) / widest);
        printf("  %2" PRIu64, record_count(&run, "length"));
        if (count)
            printf(" at %s", record_grouped(&run, "position").text);
        putchar('\n');
    }
    printf("A full bar is %.1f from the even count of %.1f.\n\n", widest, even);
}

static void print_test(const char *name, json_t *holder) {
    const struct record test = {.object = holder};
    if (json_is_number(record_get(&test, "chi_square")))
        printf("%-14s chi-square %.2f, %" PRIu64 " degrees of freedom, p = %.4g\n", name,
               record_real(&test, "chi_square"), record_count(&test, "degrees_of_freedom"),
               record_real(&test, "p_value"));
}

void stats_text_print(const struct record *record) {
    print_counts(record);
    print_test("digits", record->object);
    print_test("pairs", record_get(record, "pairs"));
    const json_t *positions = record_get(record, "self_locating");
    fputs(json_array_size(positions) ? "self-locating " : "self-locating  none", stdout);
    for (size_t i = 0; i < json_array_size(positions); i++) {
        printf(" %" PRIu64, entry(positions, i));
        if (record_count(record, "base") == 16)
            printf(" (hex %" PRIx64 ")", entry(positions, i));
    }
    putchar('\n');
}
