/* Numbers and workspace in one block of memory, by byte offset.
 *
 * When no gap is large enough, the numbers slide down to close the gaps. A move costs far less than
 * a product, and it makes the memory that a run needs exactly the peak that a dry run counts. So
 * the address of a number holds only until the next call here. */
#ifndef MILU_ENGINE_ARENA_H
#define MILU_ENGINE_ARENA_H

#include "engine/engine.h"

enum { ARENA_ALIGNMENT = 256 };

/* Copies downwards, to < from. The ranges may overlap. */
typedef milu_status arena_mover(struct engine *engine, uint64_t to, uint64_t from, uint64_t bytes);

static inline uint64_t arena_footprint(uint64_t limbs) {
    return word_round_up(limbs * sizeof(uint64_t), ARENA_ALIGNMENT);
}

/* Bytes that no number holds. */
uint64_t arena_bytes_available(const struct engine *engine);

/* Finds `bytes` free bytes, which stay free until the next call here. */
milu_status arena_find(struct engine *engine, uint64_t *offset, uint64_t bytes, arena_mover *move);

milu_status arena_place(struct engine *engine, struct number *number, arena_mover *move);
void arena_release(struct engine *engine, struct number *number);

#endif
