#include "store/arena.h"

#include <string.h>

#include "base/count.h"

static bool first_fit(const struct arena *arena, uint64_t *offset, uint64_t bytes,
                      uint64_t capacity) {
    *offset = 0;
    for (unsigned i = 0; i < arena->count; i++) {
        struct allocation next = arena->allocations[i];
        if (*next.offset - *offset >= bytes)
            return true;
        *offset = *next.offset + next.bytes;
    }
    return capacity - *offset >= bytes;
}

/* Slides allocations down, lowest first, until the gap behind them is large enough. */
static milu_status compact(struct arena *arena, uint64_t *offset, uint64_t bytes,
                           struct arena_memory memory) {
    *offset = 0;
    for (unsigned i = 0; i < arena->count; i++) {
        struct allocation next = arena->allocations[i];
        if (*next.offset - *offset >= bytes)
            break;
        if (*next.offset != *offset)
            TRY(memory.move(memory.owner, *offset, *next.offset, next.bytes));
        *next.offset = *offset;
        *offset += next.bytes;
    }
    return MILU_OK;
}

milu_status arena_find_gap(struct arena *arena, uint64_t *offset, uint64_t bytes,
                           struct arena_memory memory) {
    *offset = 0;
    if (memory.dry)
        return MILU_OK;
    uint64_t free_bytes = arena_free_bytes(arena, memory.capacity);
    if (bytes > free_bytes)
        return context_fail(memory.context, MILU_NO_MEMORY,
                            "a step needs %s and %s are free; allow more memory",
                            count_bytes(bytes).text, count_bytes(free_bytes).text);
    if (first_fit(arena, offset, bytes, memory.capacity))
        return MILU_OK;
    return compact(arena, offset, bytes, memory);
}

void arena_add(struct arena *arena, uint64_t *offset, uint64_t bytes) {
    unsigned i = arena->count++;
    for (; i > 0 && *arena->allocations[i - 1].offset > *offset; i--)
        arena->allocations[i] = arena->allocations[i - 1];
    arena->allocations[i].offset = offset;
    arena->allocations[i].bytes = bytes;
    arena->held += bytes;
}

void arena_remove(struct arena *arena, const uint64_t *offset) {
    struct allocation *found = arena->allocations;
    while (found->offset != offset)
        found++;
    arena->held -= found->bytes;
    arena->count--;
    memmove(found, found + 1, (size_t)(arena->allocations + arena->count - found) * sizeof *found);
}
