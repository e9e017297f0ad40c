/* The transform of one operand modulo one prime, in the store. A *segment* is the part of one row
 * that lies in one panel. A plane holds its segments row after row, each in whole pages.
 *
 * Each pass writes all of a plane and the next reads all of it, in the same segments. So it needs
 * no checksummed pages: the sum of the segments' hashes shows at the end of a pass whether it read
 * what the pass before wrote. */
#ifndef MILU_ENGINE_OUT_OF_CORE_PLANE_H
#define MILU_ENGINE_OUT_OF_CORE_PLANE_H

#include "mul/four_step.h"
#include "store/pages.h"

/* What all the planes of a product share. */
struct plane_format {
    struct store *store;
    const struct four_step_call *call;
    const struct four_step_table *packer; /* NULL if elements are stored as they are in memory */
};

struct plane {
    struct blob *blob;
    unsigned prime;
    uint64_t written, read; /* sums of hashes in the present pass */
    uint64_t expected;      /* written in the one before */
};

/* Planes are packed if the table can do that, unless they might lie in a pool, where the table
 * works on them in place. */
struct plane_format plane_format_of(struct store *store, const struct four_step_table *table,
                                    const struct four_step_call *call);

uint64_t plane_segment_bytes(const struct plane_format *format, uint64_t width);
uint64_t plane_bytes(const struct plane_format *format);

/* Reads or writes a segment of a plane in a file. The elements start on a page. */
void plane_move(const struct plane_format *format, struct io_channel *channel, struct plane *plane,
                void *elements, uint64_t row, struct four_step_panel panel, bool writing);

/* Fails if the pass read other data than was written. The plane need not have had a part in the
 * pass. */
milu_status plane_end_pass(struct store *store, struct plane *plane);

#endif
