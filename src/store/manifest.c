/* The parser reads loosely and then prints what it read: only the one spelling is accepted. */
#include "store/manifest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/libc.h"
#include "store/store.h"

#define TRAILER "checksum %016" PRIx64 "\n"
#define WORD "%23[a-z0-9_]"
#define COUNT "%20[0-9]"

enum { TRAILER_BYTES = 26 };
#define LIMBS_MAX (UINT64_C(1) << 48)

_Static_assert(MANIFEST_BYTES_MAX > 256 + 52 * MANIFEST_VALUES_MAX + 124 * MANIFEST_NUMBERS_MAX,
               "the longest manifest fits");

bool manifest_is_striped(const struct manifest *manifest) {
    bool found = false;
    for (unsigned i = 0; i < manifest->numbers; i++)
        found |= manifest->number[i].striped != 0;
    return found;
}

size_t manifest_seal(char text[MANIFEST_BYTES_MAX], size_t bytes) {
    return bytes + (size_t)sprintf(text + bytes, TRAILER, digest(text, bytes));
}

size_t manifest_print(char text[MANIFEST_BYTES_MAX], const struct manifest *manifest) {
    int version = manifest_is_striped(manifest) ? MANIFEST_VERSION_STRIPED : MANIFEST_VERSION_PLAIN;
    char *end = text;
    end += sprintf(end, MANIFEST_HEADING "%d\njob %s\nstep %s\n", version, manifest->job,
                   manifest->step);
    for (unsigned i = 0; i < manifest->values; i++)
        end += sprintf(end, "value %s %" PRIu64 "\n", manifest->value[i].name,
                       manifest->value[i].value);
    for (unsigned i = 0; i < manifest->numbers; i++) {
        const struct manifest_number *number = &manifest->number[i];
        end += sprintf(end, "number %s limbs %" PRIu64 " residue %" PRIu64 " %s %s\n", number->name,
                       number->limbs, number->residue, number->striped ? "stripes" : "file",
                       store_name(number->file).text);
    }
    return manifest_seal(text, (size_t)(end - text));
}

static void read_line(struct manifest *manifest, const char *line) {
    struct manifest_value value = {0};
    struct manifest_number number = {0};
    char first[21], second[21], kind[8], file[32];
    if (sscanf(line, "job %127[a-z0-9_ ]", manifest->job) == 1 ||
        sscanf(line, "step " WORD, manifest->step) == 1)
        return;
    if (sscanf(line, "value " WORD " " COUNT, value.name, first) == 2 &&
        manifest->values < MANIFEST_VALUES_MAX) {
        value.value = strtoull(first, NULL, 10);
        manifest->value[manifest->values++] = value;
    } else if (sscanf(line, "number " WORD " limbs " COUNT " residue " COUNT " %7s %31s",
                      number.name, first, second, kind, file) == 5 &&
               store_parse_name(&number.file, file) && manifest->numbers < MANIFEST_NUMBERS_MAX) {
        number.limbs = strtoull(first, NULL, 10);
        number.residue = strtoull(second, NULL, 10);
        number.striped = strcmp(kind, "stripes") == 0;
        if (number.limbs >= 1 && number.limbs <= LIMBS_MAX)
            manifest->number[manifest->numbers++] = number;
    }
}

/* Every version starts with the heading and ends with the trailer. */
static bool intact(const char *data, size_t bytes) {
    if (bytes < sizeof MANIFEST_HEADING + TRAILER_BYTES ||
        memcmp(data, MANIFEST_HEADING, sizeof MANIFEST_HEADING - 1) != 0)
        return false;
    char trailer[TRAILER_BYTES + 1];
    sprintf(trailer, TRAILER, digest(data, bytes - TRAILER_BYTES));
    return memcmp(data + bytes - TRAILER_BYTES, trailer, TRAILER_BYTES) == 0;
}

uint64_t manifest_unseal(char text[MANIFEST_BYTES_MAX], const void *data, size_t bytes) {
    memset(text, 0, MANIFEST_BYTES_MAX);
    if (!intact(data, bytes))
        return 0;
    memcpy(text, data, word_min(bytes, MANIFEST_BYTES_MAX - 1));
    return strtoull(text + sizeof MANIFEST_HEADING - 1, NULL, 10);
}

enum manifest_verdict manifest_parse(struct manifest *manifest, const void *data, size_t bytes) {
    *manifest = (struct manifest){0};
    char text[MANIFEST_BYTES_MAX], *rest;
    uint64_t version = manifest_unseal(text, data, bytes);
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        read_line(manifest, line);
    return manifest_verdict_of(
        manifest_print(text, manifest) == bytes && memcmp(text, data, bytes) == 0, version);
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
