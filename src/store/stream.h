/* Single passes over stored limbs, a chunk at a time, with the transfers beside the arithmetic. */
#ifndef MILU_STORE_STREAM_H
#define MILU_STORE_STREAM_H

#include "store/pages.h"

/* Two sets of two inputs and an output. A buffer has the size of some transfers. */
enum { STREAM_BUFFERS = 6, STREAM_TRANSFERS = 2 };

/* value * word, where a view of no blob stands for 1 at its shift. */
struct stream_addend {
    struct view value;
    uint64_t word;
};

/* Produces or consumes limbs [at, at + count) of a view. Chunks come in order, on the thread that
 * started the pass. A dry store makes no such calls. */
typedef milu_status stream_visitor(void *self, uint64_t *limbs, uint64_t at, uint64_t count);

/* Both take a view that has no shift. A pooled one is visited in place, as one chunk. */
milu_status stream_write(struct store *store, struct view to, stream_visitor *produce, void *self);
milu_status stream_read(struct store *store, struct view from, stream_visitor *consume, void *self);

/* to = a + b or a - b, modulo B^(its limbs) */
milu_status stream_combine(struct store *store, struct blob *to, struct stream_addend a,
                           struct stream_addend b, bool subtract);

milu_status stream_copy(struct store *store, struct blob *to, struct view from);

milu_status stream_zero(struct store *store, struct view to);

milu_status stream_residue(struct store *store, uint64_t *residue, struct view of);

#endif
