/* How the bytes of a blob are spread over folders, each of which has one file for it.
 *
 * A blob is a row of rounds. A round has one stripe for each folder, of that folder's `pages`, and
 * the folder's file is its stripes end to end. A last, shorter round is cut in the same proportion,
 * so even a small blob gives each folder its share, to within a page.
 *
 * A pass over columns reads at a fixed stride, which a fixed order of the stripes could send to one
 * folder every time. So each round starts with the folder that a hash of its number picks.
 *
 *     round      0             1             2
 *     blob     | a a a b b  |  b b a a a  |  b a |      pages = {3, 2}
 */
#ifndef MILU_STORE_STRIPING_H
#define MILU_STORE_STRIPING_H

#include "base/folders.h"

/* Stripes are whole pages, which keeps direct I/O aligned. */
enum { PAGE_BYTES = 4096, STRIPE_PAGES_MAX = 1 << 16 };

struct striping {
    unsigned count;
    uint64_t pages[FOLDERS_MAX]; /* some may be 0, but not all */
};

/* Everything in the first folder. */
extern const struct striping striping_none;

/* In proportion to each folder's room, or equal if all have none. A round is about two transfers,
 * which is what a pass has under way at once. */
struct striping striping_for(const uint64_t *room, unsigned count, uint64_t transfer_bytes);

uint64_t striping_round_pages(const struct striping *striping);

/* Where a byte of a blob lies, and how many more follow it there. */
struct stripe {
    unsigned folder;
    uint64_t offset, bytes;
};

/* Both are for the blob `id`, of `blob_bytes` in whole pages. */
struct stripe striping_locate(const struct striping *striping, uint64_t id, uint64_t blob_bytes,
                              uint64_t offset);
uint64_t striping_file_bytes(const struct striping *striping, uint64_t id, uint64_t blob_bytes,
                             unsigned folder);

#endif
