#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/commands.h"
#include "apps/cli/digit_input.h"
#include "apps/cli/file_ending.h"
#include "apps/cli/input_guard.h"
#include "apps/lab/stats_page.h"
#include "digitfile/digit.h"

static void record_stats(struct session *session, const struct stats *stats) {
    struct record *record = &session->record;
    struct chi_square singles = stats_digit_test(stats);
    struct chi_square pairs = stats_pair_test(stats);
    record_set_count(record, "digits", stats->total.digits);
    record_set_wide(record, "hash61", stats->digest.hash);
    record_set(record, "counts", record_counts_array(stats->total.counts, stats->base));
    record_set_real(record, "chi_square", singles.value);
    record_set_count(record, "degrees_of_freedom", singles.freedom);
    record_set_real(record, "p_value", singles.p_value);

    record_set(record, "pairs.counts", json_array());
    record_set(record, "longest_runs", json_array());
    for (unsigned digit = 0; digit < stats->base; digit++) {
        struct run_of_digits run = stats->longest[digit];
        record_append(record, "pairs.counts",
                      record_counts_array(stats->pairs[digit], stats->base));
        record_append(record, "longest_runs",
                      json_pack("{s:I,s:o}", "length", (json_int_t)run.length, "position",
                                run.length ? json_integer((json_int_t)run.position) : json_null()));
    }
    record_set_real(record, "pairs.chi_square", pairs.value);
    record_set_count(record, "pairs.degrees_of_freedom", pairs.freedom);
    record_set_real(record, "pairs.p_value", pairs.p_value);
    bool cut = stats->self_locating_count > STATS_SELF_LOCATING_MAX;
    record_set(record, "self_locating",
               record_counts_array(stats->self_locating,
                                   cut ? STATS_SELF_LOCATING_MAX : stats->self_locating_count));
    if (cut)
        input_note(session, "only the first 100 self-locating strings are listed");
    if (!pairs.reliable)
        input_note(session, singles.reliable ? "too few digits for a sound p-value of the pairs"
                                             : "too few digits for sound p-values");
}

static milu_status analyze(struct session *session, struct reader *reader, void *page) {
    struct stats *stats;
    milu_status status = stats_gather(&stats, reader);
    if (status == MILU_OK)
        record_stats(session, stats);
    if (status == MILU_OK && page) {
        struct layout layout;
        layout_describe(&layout, reader);
        status = stats_page_write(
            page, stats, reader->set.length > 1 ? reader->set.blocks[0].path : reader->source.name,
            &layout);
    }
    free(stats);
    return status;
}

static milu_status check_report(const struct session *session) {
    const char *path = session->arguments.options.report;
    if (option_names_stdout(path))
        return context_fail(session->context, MILU_INVALID,
                            "the statistics need standard output; give --report a file");
    struct input_guard guard;
    TRY(input_guard_init(&guard, session));
    milu_status status = input_guard_check(&guard, path);
    input_guard_clear(&guard);
    return status;
}

static milu_status run(struct session *session) {
    const char *report = session->arguments.options.report;
    if (!report)
        return input_run(session, 0, INPUT_ONCE, analyze, NULL);
    struct page page;
    TRY(check_report(session));
    file_ending_warn(session, OPTION_REPORT, report, "HTML");
    TRY(page_init(
        session->context, &page,
        (struct page_request){.path = report, .language = session->arguments.options.lang}));
    milu_status status = input_run(session, 0, INPUT_ONCE, analyze, &page);
    if (status == MILU_OK && page.lacks_gnuplot)
        input_note(session, "the report has no charts; install gnuplot (" ADVICE_GNUPLOT ")");
    page_clear(&page);
    return status;
}

static uint64_t entry(const json_t *list, size_t index) {
    return (uint64_t)json_integer_value(json_array_get(list, index));
}

/* Draws a count's deviation from the mean, -1 to 1. Bars from zero would all look alike. */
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

static void print(const struct session *session) {
    const struct record *record = &session->record;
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
    printf("\nhash61         %s\n", record_text(record, "hash61"));
}

static void summarize(const struct session *session) {
    const char *report = session->arguments.options.report;
    fprintf(stderr, "counted %s digits%s\n", record_grouped(&session->record, "digits").text,
            report ? ", and wrote the report" : "");
    input_summarize(session);
}

const struct command stats_command = {
    .name = "stats",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = OPERANDS_ANY,
    .summary = "Count the digits in a file, and test how even they are",
    .description =
        "Gives the count and the longest run of each digit, chi-square tests of single\n"
        "digits and of pairs, the strings that spell their own position, and the hash\n"
        "that 'verify --hash61' takes. --report adds charts of frequency against length,\n"
        "and a random walk. - is standard input.",
    .options = {OPTION_REPORT, OPTION_LANG, OPTION_CONSTANT, OPTION_FILE_BASE},
    .examples = {{"milu stats pi.txt", "counts, tests and runs"},
                 {"milu stats *.ycd --report pi.html", "with charts"}},
    .run = run,
    .print = print,
    .summarize = summarize,
};
