/* A compacting allocator for one block of memory, on the host or on a card. It works in byte
 * offsets, and never touches the memory itself.
 *
 * When no gap is large enough, the allocations slide down to close the gaps. A move costs far less
 * than a product, and it makes the memory that a run needs exactly the peak that a dry run counts.
 * So an offset holds only until the next arena_find_gap. */
#ifndef MILU_STORE_ARENA_H
#define MILU_STORE_ARENA_H

#include "base/context.h"
#include "base/word.h"

enum { ARENA_ALIGNMENT = 256, ARENA_ALLOCATIONS_MAX = 256 };

/* Zeroed, it is empty. */
struct arena {
    uint64_t held; /* bytes of all allocations */
    unsigned count;
    struct allocation {
        uint64_t *offset; /* the holder's own variable, which a move updates */
        uint64_t bytes;
    } allocations[ARENA_ALLOCATIONS_MAX]; /* by rising offset */
};

/* Copies downwards, to < from. The ranges may overlap. */
typedef milu_status arena_mover(void *owner, uint64_t to, uint64_t from, uint64_t bytes);

/* The memory that an arena divides up. */
struct arena_memory {
    struct context *context;
    uint64_t capacity;
    bool dry; /* there is none: every offset is 0, and the capacity may be passed */
    arena_mover *move;
    void *owner;
};

static inline uint64_t arena_footprint(uint64_t limbs) {
    return word_round_up(limbs * sizeof(uint64_t), ARENA_ALIGNMENT);
}

static inline uint64_t arena_free_bytes(const struct arena *arena, uint64_t capacity) {
    return sub_saturating(capacity, arena->held) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
}

/* Finds or makes a gap of `bytes`, a multiple of ARENA_ALIGNMENT. It stays free until the next
 * call, and so can serve as workspace. */
milu_status arena_find_gap(struct arena *arena, uint64_t *offset, uint64_t bytes,
                           struct arena_memory memory);

/* Allocates the gap that was just found. `offset` must stay at its address until arena_remove. */
void arena_add(struct arena *arena, uint64_t *offset, uint64_t bytes);
void arena_remove(struct arena *arena, const uint64_t *offset);

#endif
