/* Checkpoint manifests and marks. Each input is also tried with its checksum made right, since no
 * mutation would get past that. */
#include "fuzz.h"

#include <inttypes.h>
#include <string.h>

#include "constants/constants.h"
#include "run/checkpoint_state.h"
#include "store/digest.h"
#include "store/mark.h"

enum { TRAILER_BYTES = 26 };

static void try_mark(const void *data, size_t size) {
    struct mark mark;
    if (mark_parse(&mark, data, size) != MANIFEST_SOUND)
        return;
    uint64_t bytes = UINT64_C(1000) * PAGE_BYTES;
    struct stripe last = striping_locate(&mark.striping, mark.run, bytes, bytes - 1);
    REQUIRE(last.offset + 1 == striping_file_bytes(&mark.striping, mark.run, bytes, last.folder));
}

static void try_bytes(const void *data, size_t size) {
    try_mark(data, size);
    struct manifest manifest;
    if (manifest_parse(&manifest, data, size) != MANIFEST_SOUND)
        return;
    char text[MANIFEST_BYTES_MAX];
    REQUIRE(manifest_print(text, &manifest) == size && memcmp(text, data, size) == 0);
    REQUIRE(!manifest.job[strspn(manifest.job, "abcdefghijklmnopqrstuvwxyz0123456789_ ")]);

    struct digits_request request = {.constant = &constant_pi, .digits = 20000, .base = 10};
    struct checkpoint_job job = checkpoint_job_of(&request);
    if (job.usable(job.self, &manifest))
        REQUIRE(manifest.numbers >= 1 && manifest_get(&manifest, "limbs") > request.digits / 20);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_bytes(data, size);
    size_t body = sub_saturating(size, TRAILER_BYTES);
    char *sealed = malloc(body + TRAILER_BYTES + 1);
    REQUIRE(sealed);
    memcpy(sealed, data, body);
    sprintf(sealed + body, "checksum %016" PRIx64 "\n", digest(sealed, body));
    try_bytes(sealed, body + TRAILER_BYTES);
    free(sealed);
    return 0;
}
