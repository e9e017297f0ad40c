#include "engine/out_of_core/plane.h"

#include <errno.h>

/* Transfers are short enough to be hashed while they are in the cache. Direct I/O bypasses that,
 * and gains from longer ones. */
enum { CACHED_PIECE_BYTES = 256 << 10, DIRECT_PIECE_BYTES = 8 << 20 };

void plane_move(struct store *store, struct io_channel *channel, struct plane *plane, void *memory,
                uint64_t offset, uint64_t bytes, bool writing) {
    uint64_t most = store->setup.direct ? DIRECT_PIECE_BYTES : CACHED_PIECE_BYTES;
    for (uint64_t done = 0; done < bytes && !channel->error; done += most) {
        char *piece = (char *)memory + done;
        uint64_t length = word_min(most, bytes - done);
        pages_transfer(channel, plane->blob, piece, offset + done, length, writing);
        uint64_t parts[] = {store->hash(piece, length), offset + done};
        __atomic_fetch_add(writing ? &plane->written : &plane->read, digest(parts, sizeof parts),
                           __ATOMIC_RELAXED);
    }
}

milu_status plane_end_pass(struct store *store, struct plane *plane) {
    if (plane->read && plane->read != plane->expected)
        return store_check(store, EBADMSG, "read", store_name(plane->blob->id).text);
    *plane = (struct plane){.blob = plane->blob,
                            .expected = plane->written ? plane->written : plane->expected};
    return MILU_OK;
}
