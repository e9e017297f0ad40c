#include "apps/cli/sweep/file.h"

#include <stdlib.h>
#include <string.h>

#include "apps/cli/sweep/fields.h"
#include "apps/lab/page/escape.h"

/* The members of a sweep and of a point, under their published names. */
#define SWEEP(member) .offset = offsetof(struct sweep, member)

static const struct field sweep_fields[] = {
    {"version", FIELD_TEXT, SWEEP(version)},
    {"command_line", FIELD_TEXT, SWEEP(command_line)},
    {"workload", FIELD_TEXT, SWEEP(workload)},
    {"repeat", FIELD_COUNT, SWEEP(repeat)},
    {"time_limit_seconds", FIELD_REAL, SWEEP(time_limit)},
    {0},
};

/* Those of machine_record, and two that only a lab looks for. */
static const struct field machine_fields[] = {
    {"date", FIELD_TEXT, SWEEP(date)},
    {"machine.host", FIELD_TEXT, SWEEP(machine.host)},
    {"machine.system", FIELD_TEXT, SWEEP(machine.system)},
    {"machine.cpu", FIELD_TEXT, SWEEP(machine.cpu)},
    {"machine.cpus", FIELD_COUNT, SWEEP(machine.cpus)},
    {"machine.isa", FIELD_TEXT, SWEEP(machine.isa)},
    {"machine.memory_bytes", FIELD_COUNT, SWEEP(machine.memory_bytes)},
    {"machine.gpu", FIELD_TEXT, SWEEP(machine.gpu)},
    {"machine.cuda", FIELD_TEXT, SWEEP(machine.cuda)},
    {"machine.opencl", FIELD_TEXT, SWEEP(machine.opencl)},
    {"machine.mpi", FIELD_TEXT, SWEEP(machine.mpi)},
    {"machine.compiler", FIELD_TEXT, SWEEP(machine.compiler)},
    {0},
};

/* This is also the order of the CSV columns. */
static const struct field point_fields[] = {
    {"device", FIELD_TEXT, POINT(device)},
    {"size", FIELD_COUNT, POINT(size)},
    {"threads", FIELD_COUNT, POINT(threads)},
    {"ranks", FIELD_COUNT, POINT(ranks)},
    {"grid", FIELD_COUNT, POINT(grid)},
    {"block", FIELD_COUNT, POINT(block)},
    {"median_seconds", FIELD_REAL, POINT(median)},
    {"speedup", FIELD_REAL, POINT(speedup)},
    {"efficiency", FIELD_REAL, POINT(efficiency)},
    {"status", FIELD_NAME, POINT(status), .name = point_status_name},
    {"repeats", FIELD_COUNT, POINT(repeats)},
    {"min_seconds", FIELD_REAL, POINT(fastest)},
    {"max_seconds", FIELD_REAL, POINT(slowest)},
    {"allocate_seconds", FIELD_REAL, POINT(stages[STAGE_ALLOCATE])},
    {"copy_in_seconds", FIELD_REAL, POINT(stages[STAGE_COPY_IN])},
    {"kernel_seconds", FIELD_REAL, POINT(stages[STAGE_KERNEL])},
    {"copy_out_seconds", FIELD_REAL, POINT(stages[STAGE_COPY_OUT])},
    {"used_grid", FIELD_COUNT, POINT(used_grid)},
    {"used_block", FIELD_COUNT, POINT(used_block)},
    {"mpi", FIELD_FLAG, POINT(mpi)},
    {"error", FIELD_REAL, POINT(error)},
    {"expected_error", FIELD_REAL, POINT(expected_error)},
    {"result", FIELD_TEXT, POINT(result)},
    {"note", FIELD_TEXT, POINT(note)},
    {0},
};

static const struct field skipped_fields[] = {
    {"device", FIELD_TEXT, POINT(device)},
    {"size", FIELD_COUNT, POINT(size)},
    {"threads", FIELD_COUNT, POINT(threads)},
    {"note", FIELD_TEXT, POINT(note)},
    {0},
};

void sweep_record_about(struct record *record, const struct sweep *sweep) {
    record_set_count(record, "format", SWEEP_FORMAT);
    fields_record(record, sweep_fields, sweep);
    fields_record(record, machine_fields, sweep);
}

void sweep_record_point(struct record *record, const struct point *point) {
    fields_record(record, point_fields, point);
}

void sweep_record(struct record *record, const struct sweep *sweep) {
    sweep_record_about(record, sweep);
    record_set(record, "runs", json_array());
    EACH_POINT(point, sweep) {
        struct record run = record_new();
        sweep_record_point(&run, point);
        record_append_entry(record, "runs", run);
    }
    if (!sweep->is_bench)
        return;
    record_set_text(record, "preset", "bench");
    record_set(record, "skipped", json_array());
    EACH_SKIPPED_POINT(point, sweep) {
        struct record entry = record_new();
        fields_record(&entry, skipped_fields, point);
        record_append_entry(record, "skipped", entry);
    }
}

const char *sweep_read_point(struct point *point, json_t *object) {
    *point = point_blank();
    const char *key = fields_read(point, point_fields, object);
    if (key || point->status > POINT_OVERSUBSCRIBED)
        return key;
    return !point->device[0]        ? "device"
           : !point->size           ? "size"
           : !point_is_timed(point) ? "median_seconds"
                                    : NULL;
}

const char *sweep_read_machine(struct sweep *sweep, json_t *object) {
    return fields_read(sweep, machine_fields, object);
}

milu_status sweep_read_about(struct context *context, struct sweep *sweep, json_t *object,
                             const char *points_key, const char *name) {
    const struct record record = {.object = object};
    const char *command = record_text(&record, "command");
    size_t count = record_length(&record, points_key);
    if (record_real(&record, "format") > SWEEP_FORMAT)
        return context_fail(context, MILU_INVALID,
                            "%.200s has format %g and this milu reads %d; use a newer milu", name,
                            record_real(&record, "format"), SWEEP_FORMAT);
    if (count == 0 || count > SWEEP_POINTS_MAX)
        return context_fail(context, MILU_INVALID,
                            "%.200s has %zu %s, not 1 to %d; run the %s again", name, count,
                            points_key, SWEEP_POINTS_MAX, command);
    const char *key = fields_read(sweep, sweep_fields, object);
    key = key ? key : sweep_read_machine(sweep, object);
    if (key)
        return context_fail(context, MILU_INVALID, "%.200s has a bad '%s'; run the %s again", name,
                            key, command);
    return MILU_OK;
}

static milu_status read_skipped(struct context *context, struct sweep *sweep,
                                const struct record *record, const char *name) {
    for (size_t i = 0; i < sweep->skipped; i++) {
        struct point *point = &sweep->points[sweep->count + i];
        *point = point_blank();
        const char *key =
            fields_read(point, skipped_fields, record_entry(record, "skipped", i).object);
        if (key)
            return context_fail(context, MILU_INVALID,
                                "skipped point %zu of %.200s has a bad '%s'; run the bench again",
                                i + 1, name, key);
    }
    return MILU_OK;
}

milu_status sweep_read(struct context *context, struct sweep *sweep, json_t *object,
                       const char *name) {
    const struct record record = {.object = object};
    json_t *runs = record_get(&record, "runs");
    const char *command = record_text(&record, "command");
    *sweep = (struct sweep){.count = json_array_size(runs),
                            .is_bench = strcmp(record_text(&record, "preset"), "bench") == 0,
                            .skipped = record_length(&record, "skipped")};
    if (strcmp(command, "sweep") != 0 && strcmp(command, "bench") != 0)
        return context_fail(context, MILU_INVALID,
                            "%.200s is not a sweep file; make one with milu sweep --json", name);
    TRY(sweep_read_about(context, sweep, object, "runs", name));
    sweep->points = calloc(sweep->count + sweep->skipped, sizeof *sweep->points);
    if (!sweep->points)
        return context_fail(context, MILU_NO_MEMORY, "no memory for %.200s", name);
    for (size_t i = 0; i < sweep->count; i++) {
        const char *key = sweep_read_point(&sweep->points[i], json_array_get(runs, i));
        if (key)
            return context_fail(context, MILU_INVALID,
                                "run %zu of %.200s has a bad '%s'; run the sweep again", i + 1,
                                name, key);
    }
    sweep_compare(sweep);
    return read_skipped(context, sweep, &record, name);
}

/* Every row repeats these, so that the files of several machines can be joined. */
static const char *const shared_keys[] = {"workload", "machine.host", "machine.cpu", "machine.gpu"};
enum { SHARED_KEYS = sizeof shared_keys / sizeof *shared_keys };

static void write_cell(FILE *stream, const json_t *value, char separator) {
    if (json_is_string(value))
        escape_csv(stream, json_string_value(value));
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
