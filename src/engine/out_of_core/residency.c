/* Which numbers the inner engine holds. The least recently used is evicted first, and is written
 * only if the store has no copy of it. */
#include "base/count.h"
#include "base/os/mapping.h"
#include "engine/arena.h"
#include "engine/out_of_core/state.h"

static milu_status copy_out(struct out_of_core *ooc, struct residency *where) {
    if (where->blob)
        return MILU_OK;
    uint64_t limbs = where->inner->limbs, bytes = store_pool_footprint(ooc->store, limbs);
    TRY(pool_make_room(ooc, bytes));
    if (where->file && store_pool_room(ooc->store) < bytes) {
        pool_leave(ooc, where);
        return MILU_OK;
    }
    TRY(blob_create(ooc->store, &where->blob, limbs, BLOB_ANYWHERE));
    ooc_charge_bus(ooc, limbs);
    return stream_export(ooc->store, view_all(where->blob), ooc->inner, slice_all(where->inner));
}

static struct residency *least_recently_used(struct out_of_core *ooc) {
    struct residency *oldest = NULL;
    for (struct residency *where = ooc->residency; where < ooc->residency + ENGINE_NUMBERS_MAX;
         where++)
        if (where->inner && (!oldest || where->used < oldest->used))
            oldest = where;
    return oldest;
}

static milu_status evict(struct out_of_core *ooc, struct residency *where) {
    TRY(copy_out(ooc, where));
    number_release(ooc->inner, where->inner);
    where->inner = NULL;
    return MILU_OK;
}

/* Operands that are inside already count towards `bytes`. As the most recently used, they are the
 * last to be evicted. */
static milu_status evict_for(struct out_of_core *ooc, const struct slice *operands, unsigned count,
                             uint64_t bytes) {
    for (;;) {
        uint64_t present = 0;
        for (unsigned i = 0; i < count; i++)
            if (operands[i].number && residency_of(ooc, operands[i].number)->inner)
                present += arena_footprint(operands[i].count);
        if (sub_saturating(bytes, present) <= arena_bytes_available(ooc->inner))
            return MILU_OK;
        struct residency *where = least_recently_used(ooc);
        uint64_t bytes_available = arena_bytes_available(ooc->inner);
        /* With no number left to evict, waiting frees the digits that a card has yet to stream. */
        TRY(where ? evict(ooc, where) : engine_wait(ooc->inner));
        if (!where && arena_bytes_available(ooc->inner) == bytes_available)
            return context_fail(ooc->engine.setup.context, MILU_NO_MEMORY,
                                "a step needs more than the %s that are free; allow more memory",
                                count_bytes(bytes_available).text);
    }
}

/* A whole number stays inside after the call, until it is evicted. A part of one is a temporary
 * copy. */
static milu_status bring_in(struct out_of_core *ooc, struct visit *visit, struct slice slice) {
    struct slice *inside = &visit->slices[visit->count];
    struct number **copy = &visit->copies[visit->count++];
    *inside = slice;
    *copy = NULL;
    if (!slice.number)
        return MILU_OK;
    struct residency *where = residency_of(ooc, slice.number);
    inside->number = where->inner;
    if (where->inner)
        return MILU_OK;
    *inside = slice_all(number_create(ooc->inner, slice.count));
    *(slice.count == slice.number->limbs ? &where->inner : copy) = inside->number;
    TRY(ooc->inner->status);
    ooc_charge_bus(ooc, slice.count);
    return stream_import(
        ooc->store, ooc->inner, inside->number,
        (struct view){.blob = where->blob, .first = slice.first, .count = slice.count});
}

milu_status residency_begin(struct out_of_core *ooc, const struct slice *operands, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (operands[i].number)
            TRY(residency_place(ooc, operands[i].number));
    ooc->calls++;
    for (unsigned i = 0; i < count; i++)
        if (operands[i].number)
            residency_of(ooc, operands[i].number)->used = ooc->calls;
    return MILU_OK;
}

milu_status residency_make_room(struct out_of_core *ooc, uint64_t bytes) {
    return evict_for(ooc, NULL, 0, bytes);
}

milu_status residency_enter(struct out_of_core *ooc, struct visit *visit,
                            const struct slice *operands, unsigned count,
                            struct engine_needs needs) {
    engine_charge(&ooc->engine, needs.cost);
    TRY(residency_begin(ooc, operands, count));
    TRY(evict_for(ooc, operands, count, needs.capacity));
    visit->count = 0;
    for (unsigned i = 0; i < count; i++)
        TRY(bring_in(ooc, visit, operands[i]));
    return MILU_OK;
}

milu_status residency_leave(struct out_of_core *ooc, struct visit *visit) {
    for (unsigned i = 0; i < visit->count; i++)
        number_release(ooc->inner, visit->copies[i]);
    return ooc->inner->status;
}

milu_status residency_place(struct out_of_core *ooc, struct number *number) {
    struct residency *where = residency_of(ooc, number);
    if (where->inner || where->blob)
        return MILU_OK;
    if (number->limbs > ooc->limbs_max ||
        arena_footprint(number->limbs) > ooc->inner_setup.capacity / 2)
        return pool_create(ooc, &where->blob, number->limbs);
    TRY(residency_make_room(ooc, arena_footprint(number->limbs)));
    where->inner = number_create(ooc->inner, number->limbs);
    return ooc->inner->status;
}

milu_status residency_view(struct out_of_core *ooc, struct view *view, struct slice slice,
                           uint64_t shift) {
    *view = (struct view){.first = slice.first, .count = slice.count, .shift = shift};
    if (!slice.number)
        return MILU_OK;
    struct residency *where = residency_of(ooc, slice.number);
    TRY(copy_out(ooc, where));
    view->blob = where->blob;
    return MILU_OK;
}

/* The pool stays as it is, so that a plan holds whichever checkpoints are saved. */
milu_status residency_file(struct out_of_core *ooc, struct blob **file, struct number *number) {
    struct residency *where = residency_of(ooc, number);
    TRY(residency_place(ooc, number));
    if (!ooc->store->setup.pool_bytes) {
        TRY(copy_out(ooc, where));
    } else if (!where->blob && !where->file) {
        TRY(blob_create(ooc->store, &where->file, number->limbs, BLOB_IN_FILE));
        TRY(stream_export(ooc->store, view_all(where->file), ooc->inner, slice_all(where->inner)));
    } else if (where->blob && where->blob->pooled) {
        TRY(pool_write_back(ooc, where));
    }
    *file = where->file ? where->file : where->blob;
    (*file)->holders++;
    return MILU_OK;
}

void residency_drop_blobs(struct out_of_core *ooc, struct residency *where) {
    blob_release(ooc->store, where->blob);
    blob_release(ooc->store, where->file);
    where->blob = where->file = NULL;
}

/* All other numbers leave, so that this one starts where the inner engine's pages do. */
static milu_status borrow_memory(struct out_of_core *ooc, struct four_step_memory *memory) {
    TRY(residency_make_room(ooc, ooc->inner_setup.capacity));
    memory->borrowed = number_create(ooc->inner, ooc->config.four_step_bytes / sizeof(uint64_t));
    if (engine_live(ooc->inner))
        memory->start = ooc->inner->table->address(ooc->inner, memory->borrowed);
    return ooc->inner->status;
}

milu_status residency_ready_four_step(struct out_of_core *ooc, struct four_step_memory *memory,
                                      const struct four_step_layout *layout) {
    uint64_t bytes = ooc->config.four_step_bytes;
    ooc->used_four_step = true;
    *memory = (struct four_step_memory){0};
    if (ooc->config.shares_memory && bytes <= ooc->inner_setup.capacity)
        return borrow_memory(ooc, memory);
    TRY(residency_make_room(ooc, layout->device_bytes));
    if (!ooc->four_step_mapping && !ooc->engine.setup.dry) {
        TRY(host_map(ooc->engine.setup.context, &ooc->four_step_mapping, bytes));
        engine_pin(ooc->inner, ooc->four_step_mapping, bytes);
    }
    memory->start = ooc->four_step_mapping;
    return MILU_OK;
}
