/* What a checkpoint says, as text: a job, a step, named values and named number files.
 * docs/checkpoints.md has the format. */
#ifndef MILU_STORE_MANIFEST_H
#define MILU_STORE_MANIFEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MANIFEST_VALUES_MAX = 32,
    MANIFEST_NUMBERS_MAX = 48,
    MANIFEST_NAME_BYTES = 24,
    MANIFEST_JOB_BYTES = 128,
    MANIFEST_BYTES_MAX = 8192
};

/* Names and steps are words of a-z, 0-9 and _. A job is such words with spaces between. */
struct manifest {
    char job[MANIFEST_JOB_BYTES];
    char step[MANIFEST_NAME_BYTES];
    unsigned values, numbers;
    struct manifest_value {
        char name[MANIFEST_NAME_BYTES];
        uint64_t value;
    } value[MANIFEST_VALUES_MAX];
    struct manifest_number {
        char name[MANIFEST_NAME_BYTES];
        uint64_t limbs, residue, file;
    } number[MANIFEST_NUMBERS_MAX];
};

enum manifest_verdict {
    MANIFEST_SOUND,
    MANIFEST_DAMAGED,
    MANIFEST_NEWER /* intact, but of a version that this release does not know */
};

/* Takes any bytes. */
enum manifest_verdict manifest_parse(struct manifest *manifest, const void *data, size_t bytes);

/* Returns the length. */
size_t manifest_print(char text[MANIFEST_BYTES_MAX], const struct manifest *manifest);

/* The caller keeps within MANIFEST_VALUES_MAX. */
void manifest_add(struct manifest *manifest, const char *name, uint64_t value);

/* 0 if there is no such value. */
uint64_t manifest_get(const struct manifest *manifest, const char *name);

/* NULL if there is no such number. */
const struct manifest_number *manifest_find(const struct manifest *manifest, const char *name);

/* Whether there is such a number, of so many limbs. */
static inline bool manifest_holds(const struct manifest *manifest, const char *name,
                                  uint64_t limbs) {
    const struct manifest_number *number = manifest_find(manifest, name);
    return number && number->limbs == limbs;
}

#endif
