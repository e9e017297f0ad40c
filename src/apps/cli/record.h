/* The JSON object in which a command records its result. Text output is printed from it too, so
 * the two cannot disagree. A key such as "seconds.total" names a member of a nested object. */
#ifndef MILU_APPS_CLI_RECORD_H
#define MILU_APPS_CLI_RECORD_H

#include <jansson.h>

#include "base/count.h"
#include "base/output.h"

struct record {
    json_t *object;
    bool incomplete; /* memory ran out; checked once, after the command */
};

static inline struct record record_new(void) {
    return (struct record){.object = json_object()};
}

/* Takes over the caller's reference to `value`. */
void record_set(struct record *record, const char *key, json_t *value);

/* For a count that stays below 2^53. */
void record_set_count(struct record *record, const char *key, uint64_t count);

/* As a decimal string, for a count that can pass 2^53. */
void record_set_wide(struct record *record, const char *key, uint64_t count);

/* Null unless finite. */
void record_set_real(struct record *record, const char *key, double real);

void record_set_flag(struct record *record, const char *key, bool flag);

/* Null for NULL. Text that is not UTF-8, as a file name can be, goes through utf8_mend. */
json_t *record_string(const char *text);
void record_set_text(struct record *record, const char *key, const char *text);

/* Add to the array at `key`, which must have been set. Both take over the caller's reference. */
void record_append(struct record *record, const char *key, json_t *value);
void record_append_entry(struct record *record, const char *key, struct record entry);

/* An array to set or append, or NULL if memory ran out. */
json_t *record_counts_array(const uint64_t *counts, size_t length);

/* A missing key gives NULL, 0, false or "". */
json_t *record_get(const struct record *record, const char *key);
uint64_t record_count(const struct record *record, const char *key); /* wide or not */
double record_real(const struct record *record, const char *key);
bool record_flag(const struct record *record, const char *key);
const char *record_text(const struct record *record, const char *key);

/* The array of objects at `key`. An entry is borrowed from the record. */
size_t record_length(const struct record *record, const char *key);
struct record record_entry(const struct record *record, const char *key, size_t index);

/* A value as count_grouped, count_bytes or count_duration writes it. */
struct count_text record_grouped(const struct record *record, const char *key);
struct count_text record_bytes(const struct record *record, const char *key);
struct count_text record_rate(const struct record *record, const char *key); /* a real, as bytes */
struct count_text record_duration(const struct record *record, const char *key);

/* Writes the record as JSON, and commits the output. */
milu_status record_save(struct context *context, struct output *output,
                        const struct record *record);

#endif
