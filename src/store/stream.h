/* Single passes over stored limbs, a chunk at a time, with the transfers beside the arithmetic. */
#ifndef MILU_STORE_STREAM_H
#define MILU_STORE_STREAM_H

#include "store/pages.h"

/* Two sets of two inputs and an output. A chunk moves in several parts at once. */
enum { STREAM_BUFFERS = 6, STREAM_PARTS = 2 };

/* value * word, where a view of no blob stands for 1 at its shift. */
struct stream_addend {
    struct view value;
    uint64_t word;
};

/* Fills `to`, which has no shift, from a slice of an engine's number and then with zeros. */
milu_status stream_export(struct store *store, struct view to, struct engine *engine,
                          struct slice from);

/* Fills a number of an engine from as many limbs of a view. */
milu_status stream_import(struct store *store, struct engine *engine, struct number *to,
                          struct view from);

/* to = a + b or a - b, modulo B^(its limbs) */
milu_status stream_combine(struct store *store, struct blob *to, struct stream_addend a,
                           struct stream_addend b, bool subtract);

milu_status stream_copy(struct store *store, struct blob *to, struct view from);

milu_status stream_zero(struct store *store, struct view to);

milu_status stream_residue(struct store *store, uint64_t *residue, struct view of);

#endif
