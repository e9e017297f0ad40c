/* The members of a sweep under their published names, for the sweep file and for CSV. */
#ifndef MILU_APPS_CLI_SWEEP_FIELDS_H
#define MILU_APPS_CLI_SWEEP_FIELDS_H

#include <stddef.h>

enum field_kind { FIELD_TEXT, FIELD_COUNT, FIELD_REAL, FIELD_FLAG, FIELD_STATUS };

struct field {
    const char *key; /* NULL closes a list */
    enum field_kind kind;
    size_t offset;
};

extern const struct field sweep_fields[]; /* of struct sweep */
extern const struct field point_fields[]; /* of struct point */

#endif
