#include "apps/cli/lab/file.h"

#include <stdlib.h>

#include "apps/cli/sweep/fields.h"
#include "apps/cli/sweep/file.h"
#include "apps/lab/coursework/methods.h"

static const char *const part_keys[PARTS] = {"rows", "launches", "convergence"};

/* What a row has beyond the keys of a sweep's run, and what that of a user's program adds. */
static const struct field row_fields[] = {
    {"model", FIELD_NAME, POINT(model), .name = model_name},
    {"value", FIELD_REAL, POINT(value)},
    {0},
};

static const struct field program_fields[] = {
    {"program", FIELD_TEXT, POINT(program.command)},
    {"program_number", FIELD_COUNT, POINT(program.number)},
    {"output", FIELD_TEXT, POINT(program.output)},
    {"decimals", FIELD_COUNT, POINT(program.decimals)},
    {"exit_code", FIELD_COUNT, POINT(program.exit_code)},
    {"start_seconds", FIELD_REAL, POINT(program.start_seconds)},
    {"diagnosis", FIELD_NAME, POINT(program.verdict.diagnosis), .name = diagnosis_name},
    {"evidence.terms", FIELD_COUNT, POINT(program.verdict.terms)},
    {"evidence.value", FIELD_REAL, POINT(program.verdict.value)},
    {"evidence.expected", FIELD_REAL, POINT(program.verdict.expected)},
    {0},
};

void lab_record_about(struct record *record, const struct sweep *sweep, const char *title,
                      const char *author) {
    sweep_record_about(record, sweep);
    json_object_del(record->object, "workload"); /* each row has its method */
    record_set_text(record, "title", title);
    record_set_text(record, "author", author);
    for (enum coursework_part part = 0; part < PARTS; part++)
        record_set(record, part_keys[part], json_array());
}

static json_t *workers_of(const struct point *point) {
    uint64_t workers = point_shown_workers(point);
    if (point->model == MODEL_PROGRAM && !workers)
        workers = 1;
    return workers ? json_integer((json_int_t)workers) : json_null();
}

void lab_record_rows(struct record *record, enum coursework_part part, const struct sweep *sweep) {
    EACH_POINT(point, sweep) {
        struct record row = record_new();
        record_set_text(&row, "method", method_name(sweep));
        fields_record(&row, row_fields, point);
        record_set(&row, "workers", workers_of(point));
        sweep_record_point(&row, point);
        if (point->model == MODEL_PROGRAM)
            fields_record(&row, program_fields, point);
        record_append_entry(record, part_keys[part], row);
    }
}

static const char *read_row(struct point *point, json_t *object) {
    const char *key = sweep_read_point(point, object);
    key = key ? key : fields_read(point, row_fields, object);
    if (!key && point->model == MODEL_PROGRAM)
        key = fields_read(point, program_fields, object);
    return key ? key : !point->model ? "model" : NULL;
}

/* The sweep of that method among those of the part being read, which is new if there is none. */
static struct sweep *sweep_of(struct coursework *coursework, enum coursework_part part,
                              const struct sweep *about, const struct method *method, size_t rows) {
    struct sweep *end = coursework->sweeps + coursework->count;
    for (struct sweep *sweep = end - coursework->part_counts[part]; sweep < end; sweep++)
        if (sweep->workload == method->workload)
            return sweep;
    *end = *about;
    end->workload = method->workload;
    end->repeat = part == PART_CONVERGENCE ? 1 : about->repeat;
    end->points = calloc(rows, sizeof *end->points);
    coursework->count++;
    coursework->part_counts[part]++;
    return end;
}

static milu_status read_part(struct context *context, struct coursework *coursework,
                             enum coursework_part part, const struct sweep *about,
                             const struct record *record, const char *name) {
    size_t rows = record_length(record, part_keys[part]);
    if (rows > SWEEP_POINTS_MAX)
        return context_fail(context, MILU_INVALID, "%.200s has more than %d rows in '%s'", name,
                            SWEEP_POINTS_MAX, part_keys[part]);
    for (size_t i = 0; i < rows; i++) {
        struct record row = record_entry(record, part_keys[part], i);
        const struct method *method = method_named(record_text(&row, "method"));
        struct point point;
        const char *key = method ? read_row(&point, row.object) : "method";
        if (key)
            return context_fail(context, MILU_INVALID,
                                "entry %zu of '%s' in %.200s has a bad '%s'; run the lab again",
                                i + 1, part_keys[part], name, key);
        struct sweep *sweep = sweep_of(coursework, part, about, method, rows);
        if (!sweep->points)
            return context_fail(context, MILU_NO_MEMORY, "no memory for %.200s", name);
        sweep->points[sweep->count++] = point;
    }
    return MILU_OK;
}

milu_status lab_read(struct context *context, struct coursework *coursework, json_t *object,
                     const char *name) {
    const struct record record = {.object = object};
    *coursework = (struct coursework){.title = record_text(&record, "title"),
                                      .author = record_text(&record, "author")};
    struct sweep about = {0};
    TRY(sweep_read_about(context, &about, object, part_keys[PART_MODELS], name));
    for (enum coursework_part part = 0; part < PARTS; part++)
        TRY(read_part(context, coursework, part, &about, &record, name));
    for (size_t i = 0; i < coursework->count; i++)
        sweep_compare(&coursework->sweeps[i]);
    return MILU_OK;
}

void lab_clear_read(struct coursework *coursework) {
    while (coursework->count > 0)
        free(coursework->sweeps[--coursework->count].points);
}
