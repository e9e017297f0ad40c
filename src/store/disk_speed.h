/* How fast scratch folders are for the out-of-core engine.
 *
 * Its four-step product sees a file as a matrix. One pass writes it column by column, so that
 * neighbouring transfers lie a whole row apart, and the next reads it row by row. The measurement
 * makes those two passes, on a file of a store and by the store's own I/O threads. */
#ifndef MILU_STORE_DISK_SPEED_H
#define MILU_STORE_DISK_SPEED_H

#include "base/folders.h"

struct disk_speed {
    double read, write;      /* bytes a second; the write includes a sync */
    uint64_t transfer_bytes; /* of each read and write */
    uint64_t file_bytes;
    bool is_direct; /* past the page cache, which some file systems do not allow */
};

/* Measures the folders together, striped in proportion to their `shares`, which may be NULL for one
 * folder. The transfers are of about that size. It takes at most about that time, and up to 2 GiB
 * of them, and leaves nothing behind. */
milu_status disk_speed_measure(struct context *context, struct disk_speed *speed,
                               const struct folders *folders, const uint64_t *shares,
                               uint64_t transfer_bytes, double seconds);

#endif
