#include "apps/cli/estimate_polygon.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/os/clock.h"
#include "estimate/polygon.h"

enum { DEFAULT_DOUBLINGS = 12 };

static void record_polygon(struct record *record, const struct polygon *polygon,
                           uint64_t doublings) {
    record_set_count(record, "doublings", doublings);
    record_set_text(record, "sides", polygon->sides);
    record_set_text(record, "lower", polygon->lower);
    record_set_text(record, "upper", polygon->upper);
    record_set_count(record, "proved_decimals", polygon->proved_decimals);
}

static void record_polygons(struct record *record, const struct polygons *polygons,
                            uint64_t doublings) {
    record_polygon(record, &polygons->last, doublings);
    long double lower = strtold(polygons->last.lower, NULL);
    record_set_real(record, "value", (double)((lower + strtold(polygons->last.upper, NULL)) / 2));
    record_set(record, "table", json_array());
    for (int i = 0; i < polygons->rows; i++) {
        struct record row = record_new();
        record_polygon(&row, &polygons->table[i], (uint64_t)i);
        record_append_entry(record, "table", row);
    }
}

milu_status polygon_run(struct session *session) {
    struct context *context = session->context;
    const struct option_values *options = &session->arguments.options;
    if (options->given[OPTION_TERMS] || options->given[OPTION_SEED])
        return context_fail(context, MILU_INVALID,
                            "polygon takes no --terms or --seed; use --doublings");
    if (context->device.kind != DEVICE_AUTO && context->device.kind != DEVICE_CPU)
        return context_fail(context, MILU_DEVICE,
                            "polygon is a chain of steps for one CPU thread; use --device cpu");
    uint64_t doublings = options->given[OPTION_DOUBLINGS] ? options->doublings : DEFAULT_DOUBLINGS;
    record_set_text(&session->record, "method", "polygon");

    struct polygons polygons;
    double started = clock_seconds();
    milu_status status = polygons_init(context, &polygons, doublings);
    double seconds = clock_seconds() - started;
    if (status == MILU_OK)
        record_polygons(&session->record, &polygons, doublings);
    polygons_clear(&polygons);
    context->threads = 1;
    session_record_run(session, DEVICE_CPU, seconds);
    return status;
}

static const char *who_stopped_at(size_t doublings) {
    switch (doublings) {
    case 4:
        return "  Archimedes";
    case 9:
        return "  Liu Hui";
    case 12:
        return "  Zu Chongzhi";
    default:
        return "";
    }
}

void polygon_print(const struct record *record) {
    const int width = POLYGON_TABLE_DECIMALS + 2;
    printf(" K %13s  %-*s  %s\n", "sides", width, "lower", "upper");
    for (size_t i = 0; i < record_length(record, "table"); i++) {
        struct record row = record_entry(record, "table", i);
        printf("%2zu %13s  %s  %s%s\n", i, record_grouped(&row, "sides").text,
               record_text(&row, "lower"), record_text(&row, "upper"), who_stopped_at(i));
    }
    printf("\nsides  %s\nlower  %s\nupper  %s\n", record_text(record, "sides"),
           record_text(record, "lower"), record_text(record, "upper"));
}

void polygon_summarize(const struct record *record) {
    fprintf(stderr, "polygon, doublings: %s, decimals proved: %s, in %s\n",
            record_grouped(record, "doublings").text,
            record_grouped(record, "proved_decimals").text,
            record_duration(record, "seconds.total").text);
}
