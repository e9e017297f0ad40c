#include "apps/cli/record.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/libc.h"
#include "base/utf8.h"

/* Walks down to the object that holds the last part of *key, and leaves *key at that part. */
static json_t *parent_of(json_t *object, const char **key, bool create) {
    for (const char *dot = strchr(*key, '.'); dot; dot = strchr(*key, '.')) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)(dot - *key), *key);
        if (create && !json_object_get(object, name))
            json_object_set_new(object, name, json_object());
        object = json_object_get(object, name);
        *key = dot + 1;
    }
    return object;
}

void record_set(struct record *record, const char *key, json_t *value) {
    json_t *parent = parent_of(record->object, &key, true);
    record->incomplete |= json_object_set_new(parent, key, value) != 0;
}

void record_set_count(struct record *record, const char *key, uint64_t count) {
    record_set(record, key, json_integer((json_int_t)count));
}

void record_set_wide(struct record *record, const char *key, uint64_t count) {
    record_set(record, key, json_sprintf("%" PRIu64, count));
}

void record_set_real(struct record *record, const char *key, double real) {
    record_set(record, key, isfinite(real) ? json_real(real) : json_null());
}

void record_set_flag(struct record *record, const char *key, bool flag) {
    record_set(record, key, json_boolean(flag));
}

json_t *record_string(const char *text) {
    json_t *value = text ? json_string(text) : json_null();
    char *mended = value || !text ? NULL : strdup(text);
    if (mended) {
        utf8_mend(mended);
        value = json_string(mended);
        free(mended);
    }
    return value;
}

void record_set_text(struct record *record, const char *key, const char *text) {
    record_set(record, key, record_string(text));
}

void record_append(struct record *record, const char *key, json_t *value) {
    record->incomplete |= json_array_append_new(record_get(record, key), value) != 0;
}

void record_append_entry(struct record *record, const char *key, struct record entry) {
    record_append(record, key, entry.object);
    record->incomplete |= entry.incomplete;
}

json_t *record_counts_array(const uint64_t *counts, size_t length) {
    json_t *array = json_array();
    for (size_t i = 0; i < length; i++) {
        if (json_array_append_new(array, json_integer((json_int_t)counts[i])) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

json_t *record_get(const struct record *record, const char *key) {
    json_t *parent = parent_of(record->object, &key, false);
    return json_object_get(parent, key);
}

uint64_t record_count(const struct record *record, const char *key) {
    json_t *value = record_get(record, key);
    return json_is_string(value) ? strtoull(json_string_value(value), NULL, 10)
                                 : (uint64_t)json_integer_value(value);
}

double record_real(const struct record *record, const char *key) {
    return json_number_value(record_get(record, key));
}

bool record_flag(const struct record *record, const char *key) {
    json_t *value = record_get(record, key);
    return json_is_true(value);
}

const char *record_text(const struct record *record, const char *key) {
    const char *text = json_string_value(record_get(record, key));
    return text ? text : "";
}

size_t record_length(const struct record *record, const char *key) {
    return json_array_size(record_get(record, key));
}

struct record record_entry(const struct record *record, const char *key, size_t index) {
    return (struct record){.object = json_array_get(record_get(record, key), index)};
}

struct count_text record_grouped(const struct record *record, const char *key) {
    return count_grouped(record_count(record, key));
}

struct count_text record_bytes(const struct record *record, const char *key) {
    return count_bytes(record_count(record, key));
}

struct count_text record_rate(const struct record *record, const char *key) {
    return count_bytes((uint64_t)record_real(record, key));
}

struct count_text record_duration(const struct record *record, const char *key) {
    return count_duration(record_real(record, key));
}

milu_status record_save(struct context *context, struct output *output,
                        const struct record *record) {
    char *text = record->incomplete ? NULL : json_dumps(record->object, JSON_INDENT(2));
    if (!text)
        return context_fail(context, MILU_NO_MEMORY, "no memory to hold the result");
    size_t length = strlen(text);
    text[length] = '\n';
    milu_status status = output_write(context, output, text, length + 1);
    free(text);
    return status == MILU_OK ? output_commit(context, output) : status;
}
