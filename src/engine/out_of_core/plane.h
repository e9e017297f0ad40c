/* The transform of one operand modulo one prime, in the store. Each pass writes all of it and the
 * next reads all of it, in the same segments. So it needs no checksummed pages: segments move
 * straight between file and buffer, and the sum of their hashes shows at the end of a pass whether
 * it read what the pass before wrote. */
#ifndef MILU_ENGINE_OUT_OF_CORE_PLANE_H
#define MILU_ENGINE_OUT_OF_CORE_PLANE_H

#include "store/pages.h"

struct plane {
    struct blob *blob;
    uint64_t written, read; /* sums of hashes in the present pass */
    uint64_t expected;      /* written in the one before */
};

/* For a plane in a file. The memory, the offset and the length are multiples of PAGE_BYTES. */
void plane_move(struct store *store, struct io_channel *channel, struct plane *plane, void *memory,
                uint64_t offset, uint64_t bytes, bool writing);

/* Fails if the pass read other data than was written. The plane need not have had a part in the
 * pass. */
milu_status plane_end_pass(struct store *store, struct plane *plane);

#endif
