/* An engine's numbers and workspace in its arena (store/arena.h). The address of a number holds
 * only until the next arena_find or arena_place, which give the mover the engine as its owner. */
#ifndef MILU_ENGINE_ARENA_H
#define MILU_ENGINE_ARENA_H

#include "engine/engine.h"

_Static_assert((int)ENGINE_NUMBERS_MAX <= (int)ARENA_ALLOCATIONS_MAX, "every number can be placed");

/* Bytes that no number holds. */
static inline uint64_t arena_bytes_available(const struct engine *engine) {
    return arena_free_bytes(&engine->arena, engine->setup.capacity);
}

/* Finds workspace. */
static inline milu_status arena_find(struct engine *engine, uint64_t *offset, uint64_t bytes,
                                     arena_mover *move) {
    const struct engine_setup *setup = &engine->setup;
    bytes = word_round_up(bytes, ARENA_ALIGNMENT);
    if (engine->fastest_only && bytes > arena_bytes_available(engine))
        return MILU_NO_MEMORY;
    engine->peak = word_max(engine->peak, engine->arena.held + bytes);
    struct arena_memory memory = {setup->context, setup->capacity, setup->dry, move, engine};
    return arena_find_gap(&engine->arena, offset, bytes, memory);
}

static inline milu_status arena_place(struct engine *engine, struct number *number,
                                      arena_mover *move) {
    TRY(arena_find(engine, &number->place, arena_footprint(number->limbs), move));
    arena_add(&engine->arena, &number->place, arena_footprint(number->limbs));
    return MILU_OK;
}

static inline void arena_release(struct engine *engine, struct number *number) {
    arena_remove(&engine->arena, &number->place);
}

#endif
