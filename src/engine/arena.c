#include "engine/arena.h"

#include <stddef.h>

#include "base/count.h"

static uint64_t footprint(const struct number *number) {
    return arena_footprint(number->limbs);
}

/* The lowest number at or above `offset`, or NULL. */
static struct number *next_number(struct engine *engine, uint64_t offset) {
    struct number *next = NULL;
    for (struct number *n = engine->numbers; n < engine->numbers + ENGINE_NUMBERS_MAX; n++)
        if (n->placed && n->place >= offset && (!next || n->place < next->place))
            next = n;
    return next;
}

static bool first_fit(struct engine *engine, uint64_t *offset, uint64_t bytes) {
    *offset = 0;
    for (struct number *n; (n = next_number(engine, *offset)); *offset = n->place + footprint(n))
        if (n->place - *offset >= bytes)
            return true;
    return engine->setup.capacity - *offset >= bytes;
}

/* Slides numbers down, lowest first, until the gap behind them is large enough. */
static milu_status make_gap(struct engine *engine, uint64_t *offset, uint64_t bytes,
                            arena_mover *move) {
    *offset = 0;
    for (struct number *n; (n = next_number(engine, *offset)) && n->place - *offset < bytes;) {
        if (n->place != *offset)
            TRY(move(engine, *offset, n->place, footprint(n)));
        n->place = *offset;
        *offset += footprint(n);
    }
    return MILU_OK;
}

uint64_t arena_bytes_available(const struct engine *engine) {
    return sub_saturating(engine->setup.capacity, engine->held) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
}

milu_status arena_find(struct engine *engine, uint64_t *offset, uint64_t bytes, arena_mover *move) {
    bytes = word_round_up(bytes, ARENA_ALIGNMENT);
    engine->peak = word_max(engine->peak, engine->held + bytes);
    *offset = 0;
    if (engine->setup.dry)
        return MILU_OK;
    if (bytes > arena_bytes_available(engine))
        return context_fail(engine->setup.context, MILU_NO_MEMORY,
                            "a step needs %s and %s are free; allow more memory",
                            count_bytes(bytes).text,
                            count_bytes(arena_bytes_available(engine)).text);
    return first_fit(engine, offset, bytes) ? MILU_OK : make_gap(engine, offset, bytes, move);
}

milu_status arena_place(struct engine *engine, struct number *number, arena_mover *move) {
    TRY(arena_find(engine, &number->place, footprint(number), move));
    engine->held += footprint(number);
    return MILU_OK;
}

void arena_release(struct engine *engine, struct number *number) {
    engine->held -= footprint(number);
}
