/* Which numbers the inner engine holds. Those that have waited longest leave first, and one that
 * the store already has leaves for free. */
#include "base/count.h"
#include "base/os/mapping.h"
#include "engine/arena.h"
#include "engine/out_of_core/state.h"

static milu_status copy_out(struct layer *layer, struct home *home) {
    if (home->blob)
        return MILU_OK;
    TRY(blob_create(layer->store, &home->blob, home->inner->limbs, layer_pooled(layer)));
    return stream_export(layer->store, view_all(home->blob), layer->inner, slice_all(home->inner));
}

static struct home *longest_idle(struct layer *layer) {
    struct home *oldest = NULL;
    for (struct home *home = layer->homes; home < layer->homes + ENGINE_NUMBERS_MAX; home++)
        if (home->inner && (!oldest || home->used < oldest->used))
            oldest = home;
    return oldest;
}

static milu_status evict(struct layer *layer, struct home *home) {
    TRY(copy_out(layer, home));
    number_release(layer->inner, home->inner);
    home->inner = NULL;
    return MILU_OK;
}

static milu_status open_inner(struct layer *layer) {
    if (layer->inner)
        return MILU_OK;
    host_unmap(layer->four_step_memory, layer->disk.four_step_bytes);
    layer->four_step_memory = NULL;
    return layer->disk.open(&layer->inner, &layer->inner_setup);
}

milu_status layer_lend(struct layer *layer) {
    layer->tiled = true;
    if (layer->disk.shares_memory && layer->inner) {
        for (struct home *home; (home = longest_idle(layer));)
            TRY(evict(layer, home));
        TRY(engine_wait(layer->inner));
        engine_close(layer->inner);
        layer->inner = NULL;
    }
    if (layer->four_step_memory || layer->engine.setup.dry)
        return MILU_OK;
    return host_map(layer->engine.setup.context, &layer->four_step_memory,
                    layer->disk.four_step_bytes);
}

/* Operands that are inside already need no new room. They are the last to leave. */
static milu_status make_room(struct layer *layer, const struct slice *operands, unsigned count,
                             uint64_t bytes) {
    for (;;) {
        uint64_t present = 0;
        for (unsigned i = 0; i < count; i++)
            if (operands[i].number && layer_home(layer, operands[i].number)->inner)
                present += arena_footprint(operands[i].count);
        if (sub_saturating(bytes, present) <= arena_bytes_available(layer->inner))
            return MILU_OK;
        struct home *home = longest_idle(layer);
        uint64_t room = arena_bytes_available(layer->inner);
        /* Digits that a card has yet to stream take room too. */
        TRY(home ? evict(layer, home) : engine_wait(layer->inner));
        if (!home && arena_bytes_available(layer->inner) == room)
            return context_fail(layer->engine.setup.context, MILU_NO_MEMORY,
                                "a step needs more than the %s that are free; allow more memory",
                                count_bytes(room).text);
    }
}

/* A whole number stays inside afterwards, for as long as there is room. */
static milu_status bring_in(struct layer *layer, struct visit *visit, struct slice slice) {
    struct slice *inside = &visit->slices[visit->count];
    struct number **copy = &visit->copies[visit->count++];
    *inside = slice;
    *copy = NULL;
    if (!slice.number)
        return MILU_OK;
    struct home *home = layer_home(layer, slice.number);
    inside->number = home->inner;
    if (home->inner)
        return MILU_OK;
    *inside = slice_all(number_create(layer->inner, slice.count));
    *(slice.count == slice.number->limbs ? &home->inner : copy) = inside->number;
    TRY(layer->inner->status);
    return stream_import(
        layer->store, layer->inner, inside->number,
        (struct view){.blob = home->blob, .first = slice.first, .count = slice.count});
}

milu_status layer_enter(struct layer *layer, struct visit *visit, const struct slice *operands,
                        unsigned count, uint64_t bytes) {
    for (unsigned i = 0; i < count; i++)
        if (operands[i].number)
            TRY(layer_settle(layer, operands[i].number));
    layer->calls++;
    for (unsigned i = 0; i < count; i++)
        if (operands[i].number)
            layer_home(layer, operands[i].number)->used = layer->calls;
    TRY(open_inner(layer));
    TRY(make_room(layer, operands, count, bytes));
    visit->count = 0;
    for (unsigned i = 0; i < count; i++)
        TRY(bring_in(layer, visit, operands[i]));
    return MILU_OK;
}

milu_status layer_leave(struct layer *layer, struct visit *visit) {
    for (unsigned i = 0; i < visit->count; i++)
        number_release(layer->inner, visit->copies[i]);
    return layer->inner->status;
}

milu_status layer_settle(struct layer *layer, struct number *number) {
    struct home *home = layer_home(layer, number);
    if (home->inner || home->blob)
        return MILU_OK;
    uint64_t bytes = arena_footprint(number->limbs);
    if (bytes > layer->inner_setup.capacity / 2)
        return blob_create(layer->store, &home->blob, number->limbs, layer_pooled(layer));
    TRY(open_inner(layer));
    TRY(make_room(layer, NULL, 0, bytes));
    home->inner = number_create(layer->inner, number->limbs);
    return layer->inner->status;
}

milu_status layer_view(struct layer *layer, struct view *view, struct slice slice, uint64_t shift) {
    *view = (struct view){.first = slice.first, .count = slice.count, .shift = shift};
    if (!slice.number)
        return MILU_OK;
    struct home *home = layer_home(layer, slice.number);
    TRY(layer_settle(layer, slice.number));
    TRY(copy_out(layer, home));
    view->blob = home->blob;
    return MILU_OK;
}
