/* The arena on the card. */
#include "engine/arena.h"
#include "engine/gpu/state.h"

_Static_assert(ARENA_ALIGNMENT % AREA_ALIGNMENT == 0, "workspace comes from the arena");

/* Copies may not overlap, so a short move goes in pieces through the spare buffer. Later
 * transfers must wait for the move, whatever was marked before. */
static milu_status move(void *engine, uint64_t to, uint64_t from, uint64_t bytes) {
    struct gpu *gpu = gpu_of(engine);
    char *memory = gpu->queue->memory;
    uint64_t step = word_max(from - to, gpu->tuning.spare_bytes);
    for (uint64_t done = 0; done < bytes; done += step) {
        uint64_t piece = word_min(step, bytes - done);
        const char *source = memory + from + done;
        if (piece > from - to) {
            TRY(gpu->table->copy(gpu->queue, strided_copy_of(gpu->spare, source, piece)));
            source = gpu->spare;
        }
        TRY(gpu->table->copy(gpu->queue, strided_copy_of(memory + to + done, source, piece)));
    }
    return gpu->table->mark(gpu->queue);
}

milu_status gpu_create(struct engine *engine, struct number *number) {
    if (number->limbs > GPU_LIMBS_MAX && !engine->setup.dry)
        return context_fail(engine->setup.context, MILU_NO_MEMORY,
                            "a number on a card can have 2^31 limbs; use --device cpu");
    return arena_place(engine, number, move);
}

milu_status gpu_reserve(struct gpu *gpu, struct area *area, uint64_t bytes) {
    uint64_t offset;
    TRY(arena_find(&gpu->engine, &offset, bytes, move));
    *area = (struct area){gpu->queue ? gpu->queue->memory + offset : NULL, bytes};
    return MILU_OK;
}
