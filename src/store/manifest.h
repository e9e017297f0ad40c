/* What a checkpoint says, as text: a job, a step, named values and named number files.
 * docs/reference/checkpoint-format.md has the format. */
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

#define MANIFEST_HEADING "milu checkpoint "

/* A manifest has the second version only if it names stripes. */
enum { MANIFEST_VERSION_PLAIN = 1, MANIFEST_VERSION_STRIPED = 2 };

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
        uint64_t striped; /* 1 if each folder has a file of that id, and 0 if only the first does */
    } number[MANIFEST_NUMBERS_MAX];
};

enum manifest_verdict {
    MANIFEST_SOUND,
    MANIFEST_DAMAGED,
    MANIFEST_NEWER /* intact, but of a form that this release does not know */
};

/* Takes any bytes. */
enum manifest_verdict manifest_parse(struct manifest *manifest, const void *data, size_t bytes);

/* Returns the length. */
size_t manifest_print(char text[MANIFEST_BYTES_MAX], const struct manifest *manifest);

bool manifest_is_striped(const struct manifest *manifest);

/* What every version shares with every other, and manifests with marks: a heading and a checksum.
 */

/* Adds the checksum line to so many bytes of text, and returns the new length. */
size_t manifest_seal(char text[MANIFEST_BYTES_MAX], size_t bytes);

/* Copies intact data as a string, and returns its version. Of other data it leaves "" and 0. */
uint64_t manifest_unseal(char text[MANIFEST_BYTES_MAX], const void *data, size_t bytes);

/* Text that is intact and yet not sound was written by a later release, unless it is of version 1.
 */
static inline enum manifest_verdict manifest_verdict_of(bool is_sound, uint64_t version) {
    return is_sound                           ? MANIFEST_SOUND
           : version > MANIFEST_VERSION_PLAIN ? MANIFEST_NEWER
                                              : MANIFEST_DAMAGED;
}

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
