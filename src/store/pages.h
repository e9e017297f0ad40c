/* Reading and writing any run of a blob's limbs.
 *
 * A blob in files is a row of pages, each PAGE_LIMBS little-endian limbs and a checksum of them, of
 * the page's place and of the blob's id. Only whole pages move, through a channel's aligned buffer,
 * so the same code serves direct I/O. A failure stays in the channel until store_poll. */
#ifndef MILU_STORE_PAGES_H
#define MILU_STORE_PAGES_H

#include "store/store.h"

enum { PAGE_LIMBS = PAGE_BYTES / 8 - 1 };

/* Limbs [first, first + count) of a blob, standing at positions from `shift` on. Other positions
 * read as zero and ignore writes. */
struct view {
    struct blob *blob;
    uint64_t first, count, shift;
};

static inline struct view view_all(struct blob *blob) {
    return (struct view){.blob = blob, .count = blob->limbs};
}

void view_read(struct store *store, struct io_channel *channel, uint64_t *to, struct view view,
               uint64_t at, uint64_t count);
void view_write(struct store *store, struct io_channel *channel, struct view view, uint64_t at,
                const uint64_t *from, uint64_t count);

/* Moves bytes of a blob in files as they are. False after a failure. */
bool pages_transfer(struct io_channel *channel, const struct blob *blob, void *memory,
                    uint64_t offset, uint64_t bytes, bool writing);

#endif
