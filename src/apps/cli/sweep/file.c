#include "apps/cli/sweep/file.h"

#include <stdlib.h>
#include <string.h>

/* The members of a sweep and of a point, under their published names. */
enum field_kind { FIELD_TEXT, FIELD_COUNT, FIELD_REAL, FIELD_FLAG, FIELD_STATUS };

struct field {
    const char *key; /* NULL closes a list */
    enum field_kind kind;
    size_t offset;
};

#define SWEEP(member) offsetof(struct sweep, member)
#define POINT(member) offsetof(struct point, member)

static const struct field sweep_fields[] = {
    {"version", FIELD_TEXT, SWEEP(version)},
    {"date", FIELD_TEXT, SWEEP(date)},
    {"command_line", FIELD_TEXT, SWEEP(command_line)},
    {"workload", FIELD_TEXT, SWEEP(workload)},
    {"repeat", FIELD_COUNT, SWEEP(repeat)},
    {"time_limit_seconds", FIELD_REAL, SWEEP(time_limit)},
    {"machine.host", FIELD_TEXT, SWEEP(machine.host)},
    {"machine.system", FIELD_TEXT, SWEEP(machine.system)},
    {"machine.cpu", FIELD_TEXT, SWEEP(machine.cpu)},
    {"machine.cpus", FIELD_COUNT, SWEEP(machine.cpus)},
    {"machine.isa", FIELD_TEXT, SWEEP(machine.isa)},
    {"machine.memory_bytes", FIELD_COUNT, SWEEP(machine.memory_bytes)},
    {"machine.gpu", FIELD_TEXT, SWEEP(machine.gpu)},
    {"machine.cuda", FIELD_TEXT, SWEEP(machine.cuda)},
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
    {"status", FIELD_STATUS, POINT(status)},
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

/* Bounds on the values in a file. No real measurement passes them, and ratios could overflow. */
static const double count_max = 0x1p63, real_min = 1e-30, real_max = 1e30;

static void record_field(struct record *record, const struct field *field, const void *member) {
    const char *key = field->key;
    if (field->kind == FIELD_REAL)
        record_set_real(record, key, *(const double *)member);
    else if (field->kind == FIELD_FLAG)
        record_set_flag(record, key, *(const bool *)member);
    else if (field->kind == FIELD_STATUS)
        record_set_text(record, key, point_status_name(*(const enum point_status *)member));
    else if (field->kind == FIELD_TEXT && **(const char *const *)member)
        record_set_text(record, key, *(const char *const *)member);
    else if (field->kind == FIELD_COUNT && *(const uint64_t *)member)
        record_set_count(record, key, *(const uint64_t *)member);
    else
        record_set(record, key, json_null());
}

static void record_fields(struct record *record, const struct field *fields, const void *from) {
    for (const struct field *field = fields; field->key; field++)
        record_field(record, field, (const char *)from + field->offset);
}

void sweep_record(struct record *record, const struct sweep *sweep) {
    record_set_count(record, "format", SWEEP_FORMAT);
    record_fields(record, sweep_fields, sweep);
    record_set(record, "runs", json_array());
    for (size_t i = 0; i < sweep->count; i++) {
        struct record run = record_new();
        record_fields(&run, point_fields, &sweep->points[i]);
        record_append_entry(record, "runs", run);
    }
}

static bool read_status(enum point_status *status, const char *name) {
    for (*status = POINT_OK; *status < POINT_STATUSES; ++*status)
        if (strcmp(name, point_status_name(*status)) == 0)
            return true;
    return false;
}

/* False if the value has the wrong type or range. Any field but the status may be absent. */
static bool read_field(void *member, const struct field *field, const struct record *record) {
    json_t *value = record_get(record, field->key);
    bool absent = !value || json_is_null(value), is_number = json_is_number(value);
    double number = json_number_value(value);
    switch (field->kind) {
    case FIELD_TEXT:
        *(const char **)member = record_text(record, field->key);
        return absent || json_is_string(value);
    case FIELD_COUNT:
        is_number = is_number && number >= 0 && number < count_max && number == floor(number);
        *(uint64_t *)member = is_number ? (uint64_t)number : 0;
        return absent || is_number;
    case FIELD_REAL:
        *(double *)member = absent ? NAN : number;
        return absent || (is_number && (number == 0 || (number >= real_min && number <= real_max)));
    case FIELD_FLAG:
        *(bool *)member = json_is_true(value);
        return absent || json_is_boolean(value);
    default:
        return read_status(member, record_text(record, field->key));
    }
}

/* Returns the key of the first field that makes no sense, or NULL. */
static const char *read_fields(void *into, const struct field *fields, json_t *object) {
    for (const struct field *field = fields; field->key; field++)
        if (!read_field((char *)into + field->offset, field, &(struct record){.object = object}))
            return field->key;
    return NULL;
}

static const char *read_point(struct point *point, json_t *object) {
    *point = point_blank();
    const char *key = read_fields(point, point_fields, object);
    if (key || point->status > POINT_OVERSUBSCRIBED)
        return key;
    return !point->device[0]        ? "device"
           : !point->size           ? "size"
           : !point_is_timed(point) ? "median_seconds"
                                    : NULL;
}

milu_status sweep_read(struct context *context, struct sweep *sweep, json_t *object,
                       const char *name) {
    const struct record record = {.object = object};
    json_t *runs = record_get(&record, "runs");
    *sweep = (struct sweep){.count = json_array_size(runs)};
    if (strcmp(record_text(&record, "command"), "sweep") != 0)
        return context_fail(context, MILU_INVALID,
                            "%.200s is not a sweep file; make one with milu sweep --json", name);
    if (record_real(&record, "format") > SWEEP_FORMAT)
        return context_fail(context, MILU_INVALID,
                            "%.200s has format %g and this milu reads %d; use a newer milu", name,
                            record_real(&record, "format"), SWEEP_FORMAT);
    if (sweep->count == 0 || sweep->count > SWEEP_POINTS_MAX)
        return context_fail(context, MILU_INVALID,
                            "%.200s has %zu runs, not 1 to %d; run the sweep again", name,
                            sweep->count, SWEEP_POINTS_MAX);
    const char *key = read_fields(sweep, sweep_fields, object);
    if (key)
        return context_fail(context, MILU_INVALID, "%.200s has a bad '%s'; run the sweep again",
                            name, key);
    sweep->points = calloc(sweep->count, sizeof *sweep->points);
    if (!sweep->points)
        return context_fail(context, MILU_NO_MEMORY, "no memory for %.200s", name);
    for (size_t i = 0; i < sweep->count; i++) {
        key = read_point(&sweep->points[i], json_array_get(runs, i));
        if (key)
            return context_fail(context, MILU_INVALID,
                                "run %zu of %.200s has a bad '%s'; run the sweep again", i + 1,
                                name, key);
    }
    sweep_compare(sweep);
    return MILU_OK;
}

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
