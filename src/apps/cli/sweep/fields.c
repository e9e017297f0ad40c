#include "apps/cli/sweep/fields.h"

#include <math.h>
#include <string.h>

/* Bounds on the values in a file. No real measurement passes them, and ratios could overflow. */
static const double count_max = 0x1p63, real_min = 1e-30, real_max = 1e30;

static void record_field(struct record *record, const struct field *field, const void *member) {
    const char *key = field->key;
    if (field->kind == FIELD_REAL)
        record_set_real(record, key, *(const double *)member);
    else if (field->kind == FIELD_FLAG)
        record_set_flag(record, key, *(const bool *)member);
    else if (field->kind == FIELD_NAME && *field->name(*(const unsigned *)member))
        record_set_text(record, key, field->name(*(const unsigned *)member));
    else if (field->kind == FIELD_TEXT && **(const char *const *)member)
        record_set_text(record, key, *(const char *const *)member);
    else if (field->kind == FIELD_COUNT && *(const uint64_t *)member)
        record_set_count(record, key, *(const uint64_t *)member);
    else
        record_set(record, key, json_null());
}

void fields_record(struct record *record, const struct field *fields, const void *from) {
    for (const struct field *field = fields; field->key; field++)
        record_field(record, field, (const char *)from + field->offset);
}

static bool read_name(unsigned *value, const struct field *field, const char *name) {
    for (*value = 0; field->name(*value); ++*value)
        if (strcmp(name, field->name(*value)) == 0)
            return true;
    return false;
}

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
        return read_name(member, field, record_text(record, field->key));
    }
}

const char *fields_read(void *into, const struct field *fields, json_t *object) {
    for (const struct field *field = fields; field->key; field++)
        if (!read_field((char *)into + field->offset, field, &(struct record){.object = object}))
            return field->key;
    return NULL;
}
