/* A sweep as CSV and as a table for the terminal. */
#include <string.h>

#include "apps/cli/sweep/fields.h"
#include "apps/cli/sweep/file.h"

/* Every row repeats these, so that the files of several machines can be joined. */
static const char *const shared_keys[] = {"workload", "machine.host", "machine.cpu", "machine.gpu"};
enum { SHARED_KEYS = sizeof shared_keys / sizeof *shared_keys };

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
static void write_text(FILE *stream, const char *text) {
    char first = text[strspn(text, " \t\r\n")];
    bool formula = first && strchr("=+-@", first), quoted = formula || strpbrk(text, ",;\"\t\r\n");
    fputs(formula ? "\"'" : quoted ? "\"" : "", stream);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputs(quoted ? "\"" : "", stream);
}

static void write_cell(FILE *stream, const json_t *value, char separator) {
    if (json_is_string(value))
        write_text(stream, json_string_value(value));
    else if (!json_is_null(value))
        json_dumpf(value, stream, JSON_ENCODE_ANY);
    fputc(separator, stream);
}

void sweep_write_csv(FILE *stream, const struct record *record) {
    for (const struct field *field = point_fields; field->key; field++)
        fprintf(stream, "%s,", field->key);
    fputs("workload,host,cpu,gpu\n", stream);
    size_t i;
    json_t *run;
    json_array_foreach(record_get(record, "runs"), i, run) {
        for (const struct field *field = point_fields; field->key; field++)
            write_cell(stream, json_object_get(run, field->key), ',');
        for (int key = 0; key < SHARED_KEYS; key++)
            write_cell(stream, record_get(record, shared_keys[key]),
                       key + 1 < SHARED_KEYS ? ',' : '\n');
    }
}

static struct count_text shape_text(const struct point *point, uint64_t count) {
    return count || point_is_on_cpu(point) ? sweep_count_text(count) : (struct count_text){"auto"};
}

void sweep_write_table(FILE *stream, const struct sweep *sweep) {
    int width = (int)strlen("device");
    for (size_t i = 0; i < sweep->count; i++)
        width = (int)fmax(width, (double)strlen(sweep->points[i].device));
#define ROW "%-*s %9s %7s %5s %6s %5s %11s %6s %8s %10s  %s"
    fprintf(stream, ROW "\n", width, "device", "size", "threads", "ranks", "grid", "block",
            "median", "spread", "speed-up", "efficiency", "status");
    for (const struct point *point = sweep->points; point < sweep->points + sweep->count; point++) {
        fprintf(stream, ROW, width, point->device, count_short(point->size).text,
                sweep_count_text(point->threads).text,
                sweep_count_text(point->mpi ? point->ranks : 0).text,
                shape_text(point, point->grid).text, shape_text(point, point->block).text,
                sweep_time_text(point->median).text, point_spread_text(point).text,
                sweep_ratio_text(point->speedup).text, sweep_percent_text(point->efficiency).text,
                point_status_name(point->status));
        fprintf(stream, "%s%s\n", point->note[0] ? ": " : "", point->note);
    }
}
