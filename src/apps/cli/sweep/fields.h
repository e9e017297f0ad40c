/* The members of a structure as the keys of a JSON object, described once for both directions. */
#ifndef MILU_APPS_CLI_SWEEP_FIELDS_H
#define MILU_APPS_CLI_SWEEP_FIELDS_H

#include "apps/cli/record.h"

/* An empty text, a count of 0 and a real of NaN are all null in the object. */
enum field_kind { FIELD_TEXT, FIELD_COUNT, FIELD_REAL, FIELD_FLAG, FIELD_NAME };

struct field {
    const char *key; /* NULL closes a list */
    enum field_kind kind;
    size_t offset;
    const char *(*name)(unsigned value); /* FIELD_NAME, an enum: NULL past the last value */
};

void fields_record(struct record *record, const struct field *fields, const void *from);

/* Returns the key of the first field that has the wrong type or range, or NULL. Any may be absent,
 * but for a name whose enum has no "". Texts stay in `object`. */
const char *fields_read(void *into, const struct field *fields, json_t *object);

#endif
