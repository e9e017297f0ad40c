/* Opening the disk engine, and trading numbers with checkpoints. */
#include <stdlib.h>

#include "base/os/mapping.h"
#include "engine/out_of_core/state.h"

/* An engine settles for slower methods as a call nears its capacity, and leaves no room for the
 * sums that wait. So bulk calls take at most this share. */
static uint64_t bulk_room(const struct layer *layer) {
    return layer->inner_setup.capacity / 4 * 3;
}

/* A term gains 47 bits, and the run's products have up to four times the limbs of pi. */
static uint64_t bulk_terms(struct layer *layer) {
    uint64_t last = word_round_up(layer->engine.setup.product_limbs / 2, TERM_UNIT);
    uint64_t most = word_min(layer->inner->bulk_terms, layer->inner_setup.capacity / 64);
    uint64_t units = word_max(1, word_min(most, last) / TERM_UNIT);
    while (units > 1 &&
           probe_sum_terms(layer, (struct term_range){last + 1 - units * TERM_UNIT, last + 1},
                           NO_FACTOR, true) > bulk_room(layer))
        units = units * 3 / 4;
    return units * TERM_UNIT;
}

/* A tree's leaves have from half of leaf_digits up, so a node of this size has at most this level
 * and these leaves, or one level more and shorter ones. */
static uint64_t bulk_digits(struct layer *layer) {
    uint64_t leaf = layer->inner->leaf_digits;
    uint64_t digits = word_min(layer->inner->bulk_digits, layer->inner_setup.capacity / 2);
    for (; digits > leaf; digits = digits * 3 / 4) {
        unsigned level = 0;
        while (leaf << level < digits)
            level++;
        if (probe_convert(layer, ceil_div(digits, UINT64_C(1) << level), level) <= bulk_room(layer))
            break;
    }
    return digits;
}

static milu_status equip(struct layer *layer) {
    struct engine *engine = &layer->engine;
    uint64_t state_bytes;
    TRY(layer->disk.open(&layer->inner, &layer->inner_setup));
    TRY(layer->disk.four_step->open(&layer->four_step_state, &state_bytes, engine->setup.context));
    engine->bulk_terms = bulk_terms(layer);
    engine->bulk_digits = layer->bulk_digits = bulk_digits(layer);
    if (engine->setup.dry) /* so that a huge run is planned from some tens of nodes */
        engine->bulk_digits = word_max(engine->bulk_digits, engine->setup.product_limbs / 8);
    engine->leaf_digits = layer->inner->leaf_digits;
    engine->host_bytes = layer->inner->host_bytes + 3 * sizeof *layer + state_bytes;
    return MILU_OK;
}

milu_status out_of_core_open(struct engine **engine, const struct engine_setup *setup,
                             const struct out_of_core_setup *disk, struct store *store) {
    *engine = NULL;
    struct layer *layer = calloc(1, sizeof *layer);
    if (!layer)
        return memory_limit_refused(setup->context, sizeof *layer);
    layer->engine.table = &layer_table;
    layer->engine.setup = layer->inner_setup = *setup;
    layer->engine.peak = setup->capacity;
    layer->engine.moved = &store->moved;
    layer->inner_setup.product_limbs =
        word_min(setup->product_limbs, setup->capacity / sizeof(uint64_t));
    layer->disk = *disk;
    layer->store = store;
    milu_status status = equip(layer);
    if (status == MILU_OK)
        *engine = &layer->engine;
    else
        engine_close(&layer->engine);
    return status;
}

bool out_of_core_used_four_step(const struct engine *engine) {
    return ((const struct layer *)engine)->tiled;
}

/* The engine, if it keeps its numbers in this store's files. */
static struct layer *sharer(const struct store *store, struct engine *engine) {
    struct layer *layer = (struct layer *)engine;
    return engine->table == &layer_table && layer->store == store && !layer_pooled(layer) ? layer
                                                                                          : NULL;
}

struct blob *disk_keep(struct store *store, struct engine *engine, struct number *number) {
    struct layer *layer = sharer(store, engine);
    struct view view = {.count = number->limbs};
    if (engine->status != MILU_OK)
        return NULL;
    if (layer) {
        engine->status = layer_view(layer, &view, slice_all(number), 0);
        if (engine->status != MILU_OK)
            return NULL;
        view.blob->holders++;
        return view.blob;
    }
    engine->status = blob_create(store, &view.blob, number->limbs, false);
    if (engine->status == MILU_OK)
        engine->status = stream_export(store, view, engine, slice_all(number));
    if (engine->status == MILU_OK)
        return view.blob;
    blob_release(store, view.blob);
    return NULL;
}

struct number *disk_adopt(struct store *store, struct engine *engine, struct blob *blob) {
    struct layer *layer = sharer(store, engine);
    struct number *number = number_create(engine, blob->limbs);
    /* A number finds its place before the stream starts, since that may take a stream too. */
    if (engine->status == MILU_OK && !layer && engine->table == &layer_table)
        engine->status = layer_settle((struct layer *)engine, number);
    if (engine->status != MILU_OK)
        return number;
    if (layer) {
        layer_home(layer, number)->blob = blob;
        blob->holders++;
    } else {
        engine->status = stream_import(store, engine, number, view_all(blob));
    }
    return number;
}
