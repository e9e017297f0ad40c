#include "apps/cli/bench/table.h"

#include <stdlib.h>
#include <string.h>

#include "apps/cli/bench/references.h"
#include "apps/lab/sweep/comparison.h"

static struct record row_record(const struct comparison *comparison,
                                const struct comparison_row *row) {
    struct record record = record_new();
    record_set_text(&record, "machine", row->setup->origin);
    record_set_flag(&record, "reference", row->source != comparison->rows->source);
    record_set_text(&record, "setup", point_setup_text(row->setup).text);
    record_set_text(&record, "version", row->source->version);
    record_set_text(&record, "date", row->source->date);
    record_set(&record, "median_seconds", json_array());
    for (size_t i = 0; i < comparison->size_count; i++) {
        double seconds = comparison_seconds(comparison, row, comparison->sizes[i]);
        record_append(&record, "median_seconds", isnan(seconds) ? json_null() : json_real(seconds));
    }
    record_set_real(&record, "speed", row->speed);
    record_set(&record, "speed_size",
               row->speed_size ? json_integer((json_int_t)row->speed_size) : json_null());
    return record;
}

milu_status bench_record_comparison(struct session *session, const struct sweep *bench) {
    struct record *record = &session->record;
    struct results *references;
    struct comparison *comparison = NULL;
    milu_status status = references_load(session->context, &references);
    if (status == MILU_OK)
        status = comparison_new(session->context, &comparison, bench, "this machine",
                                results_sweeps(references));
    if (status == MILU_OK) {
        record_set(record, "comparison.sizes",
                   record_counts_array(comparison->sizes, comparison->size_count));
        record_set(record, "comparison.rows", json_array());
        for (size_t i = 0; i < comparison->row_count; i++)
            record_append_entry(record, "comparison.rows",
                                row_record(comparison, &comparison->rows[i]));
    }
    free(comparison);
    results_free(references);
    return status;
}

static int column_width(const struct record *record, const char *key) {
    size_t width = strlen(key);
    for (size_t i = 0; i < record_length(record, "comparison.rows"); i++) {
        struct record row = record_entry(record, "comparison.rows", i);
        size_t length = strlen(record_text(&row, key));
        width = length > width ? length : width;
    }
    return (int)width;
}

static void print_figures(const struct record *row) {
    size_t i;
    json_t *seconds;
    json_array_foreach(record_get(row, "median_seconds"), i, seconds) {
        printf(" %9s",
               sweep_time_text(json_is_null(seconds) ? NAN : json_real_value(seconds)).text);
    }
    uint64_t size = record_count(row, "speed_size");
    if (size)
        printf("  %6s at %s\n", sweep_ratio_text(record_real(row, "speed")).text,
               count_short(size).text);
    else
        printf("  %6s\n", "-");
}

/* Names each version and day once, where its rows stand together. */
static void print_sources(const struct record *record) {
    struct label last = {""};
    for (size_t i = 0; i < record_length(record, "comparison.rows"); i++) {
        struct record row = record_entry(record, "comparison.rows", i);
        struct label source =
            label_of("milu %s on %.10s", record_text(&row, "version"), record_text(&row, "date"));
        if (!record_flag(&row, "reference") || strcmp(source.text, last.text) == 0)
            continue;
        printf("%s%s", *last.text ? ", " : " The references ran ", source.text);
        last = source;
    }
    puts(*last.text ? "." : "");
}

void bench_print_comparison(const struct record *record) {
    size_t rows = record_length(record, "comparison.rows"), i;
    if (rows == 0)
        return;
    int machine = column_width(record, "machine"), setup = column_width(record, "setup");
    printf("\n%-*s  %-*s", machine, "machine", setup, "setup");
    json_t *size;
    json_array_foreach(record_get(record, "comparison.sizes"), i, size) {
        printf(" %9s", count_short((uint64_t)json_integer_value(size)).text);
    }
    printf("  %6s\n", "speed");
    for (i = 0; i < rows; i++) {
        struct record row = record_entry(record, "comparison.rows", i);
        printf("%-*s  %-*s", machine, record_text(&row, "machine"), setup,
               record_text(&row, "setup"));
        print_figures(&row);
    }
    printf("Speed is against the first row.");
    print_sources(record);
}
