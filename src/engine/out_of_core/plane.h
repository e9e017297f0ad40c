/* A transform in the store. Each pass writes all of it and the next reads all of it, in the same
 * shares. So it needs no pages: shares move straight between file and buffer, and one sum of their
 * hashes for each direction shows at the end of a pass whether it got back what was written. */
#ifndef MILU_ENGINE_OUT_OF_CORE_PLANE_H
#define MILU_ENGINE_OUT_OF_CORE_PLANE_H

#include "store/pages.h"

struct plane {
    struct blob *blob;
    uint64_t written, read; /* in the present pass */
    uint64_t expected;      /* written in the one before */
};

/* The memory, the offset and the length are multiples of PAGE_BYTES. */
void plane_move(struct store *store, struct io_channel *channel, struct plane *plane, void *memory,
                uint64_t offset, uint64_t bytes, bool writing);

/* Ends a pass. Takes a plane that had no part in it. */
milu_status plane_end_pass(struct store *store, struct plane *plane);

#endif
