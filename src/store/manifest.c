/* The parser reads loosely and then prints what it read: only the one spelling is accepted. */
#include "store/manifest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/libc.h"
#include "store/store.h"

#define HEADING "milu checkpoint "
#define TRAILER "checksum %016" PRIx64 "\n"
#define WORD "%23[a-z0-9_]"
#define COUNT "%20[0-9]"

enum { VERSION = 1, TRAILER_BYTES = 26 };
#define LIMBS_MAX (UINT64_C(1) << 48)

_Static_assert(MANIFEST_BYTES_MAX > 256 + 52 * MANIFEST_VALUES_MAX + 120 * MANIFEST_NUMBERS_MAX,
               "the longest manifest fits");

size_t manifest_print(char text[MANIFEST_BYTES_MAX], const struct manifest *manifest) {
    char *end = text;
    end += sprintf(end, HEADING "%d\njob %s\nstep %s\n", VERSION, manifest->job, manifest->step);
    for (unsigned i = 0; i < manifest->values; i++)
        end += sprintf(end, "value %s %" PRIu64 "\n", manifest->value[i].name,
                       manifest->value[i].value);
    for (unsigned i = 0; i < manifest->numbers; i++) {
        const struct manifest_number *number = &manifest->number[i];
        end += sprintf(end, "number %s limbs %" PRIu64 " residue %" PRIu64 " file %s\n",
                       number->name, number->limbs, number->residue, store_name(number->file).text);
    }
    end += sprintf(end, TRAILER, digest(text, (uint64_t)(end - text)));
    return (size_t)(end - text);
}

static void read_line(struct manifest *manifest, const char *line) {
    struct manifest_value value = {0};
    struct manifest_number number = {0};
    char first[21], second[21], file[32];
    if (sscanf(line, "job %127[a-z0-9_ ]", manifest->job) == 1 ||
        sscanf(line, "step " WORD, manifest->step) == 1)
        return;
    if (sscanf(line, "value " WORD " " COUNT, value.name, first) == 2 &&
        manifest->values < MANIFEST_VALUES_MAX) {
        value.value = strtoull(first, NULL, 10);
        manifest->value[manifest->values++] = value;
    } else if (sscanf(line, "number " WORD " limbs " COUNT " residue " COUNT " file %31s",
                      number.name, first, second, file) == 4 &&
               store_parse_name(&number.file, file) && manifest->numbers < MANIFEST_NUMBERS_MAX) {
        number.limbs = strtoull(first, NULL, 10);
        number.residue = strtoull(second, NULL, 10);
        if (number.limbs >= 1 && number.limbs <= LIMBS_MAX)
            manifest->number[manifest->numbers++] = number;
    }
}

/* Every version starts with the heading and ends with the trailer. */
static bool intact(const char *data, size_t bytes) {
    if (bytes < sizeof HEADING + TRAILER_BYTES || memcmp(data, HEADING, sizeof HEADING - 1) != 0)
        return false;
    char trailer[TRAILER_BYTES + 1];
    sprintf(trailer, TRAILER, digest(data, bytes - TRAILER_BYTES));
    return memcmp(data + bytes - TRAILER_BYTES, trailer, TRAILER_BYTES) == 0;
}

enum manifest_verdict manifest_parse(struct manifest *manifest, const void *data, size_t bytes) {
    *manifest = (struct manifest){0};
    if (!intact(data, bytes))
        return MANIFEST_DAMAGED;
    char text[MANIFEST_BYTES_MAX] = {0};
    memcpy(text, data, word_min(bytes, sizeof text - 1));
    if (strtoull(text + sizeof HEADING - 1, NULL, 10) > VERSION)
        return MANIFEST_NEWER;
    char *rest;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        read_line(manifest, line);
    return manifest_print(text, manifest) == bytes && memcmp(text, data, bytes) == 0
               ? MANIFEST_SOUND
               : MANIFEST_DAMAGED;
}

void manifest_add(struct manifest *manifest, const char *name, uint64_t value) {
    struct manifest_value *added = &manifest->value[manifest->values++];
    snprintf(added->name, sizeof added->name, "%s", name);
    added->value = value;
}

uint64_t manifest_get(const struct manifest *manifest, const char *name) {
    for (unsigned i = 0; i < manifest->values; i++)
        if (strcmp(manifest->value[i].name, name) == 0)
            return manifest->value[i].value;
    return 0;
}

const struct manifest_number *manifest_find(const struct manifest *manifest, const char *name) {
    for (unsigned i = 0; i < manifest->numbers; i++)
        if (strcmp(manifest->number[i].name, name) == 0)
            return &manifest->number[i];
    return NULL;
}
