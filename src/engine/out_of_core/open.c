/* Opening the out-of-core engine, and trading numbers with checkpoints. */
#include <stdlib.h>

#include "base/os/mapping.h"
#include "engine/out_of_core/state.h"

/* An engine falls back on slower methods as a call nears its capacity, and leaves no room for the
 * sums that wait. So bulk calls take at most this share. */
static uint64_t bulk_bytes_max(const struct out_of_core *ooc) {
    return ooc->inner_setup.capacity / 4 * 3;
}

/* The last terms are the longest. */
uint64_t ooc_fit_terms(struct engine *engine, struct term_range terms, uint64_t most) {
    struct out_of_core *ooc = (struct out_of_core *)engine;
    uint64_t units = word_max(1, word_min(most, terms.last - 1) / TERM_UNIT);
    while (units > 1 &&
           probe_sum_terms(ooc, terms_ending(terms, units * TERM_UNIT), NO_FACTOR, true).capacity >
               bulk_bytes_max(ooc))
        units = units * 3 / 4;
    return units * TERM_UNIT;
}

/* A tree's leaves have from half of leaf_digits up, so a node of this size has at most this level
 * and these leaves, or one level more and shorter ones. */
static uint64_t bulk_digits(struct out_of_core *ooc) {
    uint64_t leaf = ooc->inner->leaf_digits;
    uint64_t digits = word_min(ooc->inner->bulk_digits, ooc->inner_setup.capacity / 2);
    for (; digits > leaf; digits = digits * 3 / 4) {
        unsigned level = 0;
        while (leaf << level < digits)
            level++;
        if (probe_convert(ooc, ceil_div(digits, UINT64_C(1) << level), level).capacity <=
            bulk_bytes_max(ooc))
            break;
    }
    return digits;
}

static milu_status equip(struct out_of_core *ooc) {
    struct engine *engine = &ooc->engine;
    uint64_t state_bytes;
    TRY(ooc->config.open(&ooc->inner, &ooc->inner_setup));
    TRY(ooc->config.four_step->open(&ooc->four_step_state, &state_bytes, engine->setup.context,
                                    ooc->inner));
    const struct store *store = ooc->store;
    engine_pin(ooc->inner, store->memory, store->setup.pool_bytes);
    if (store->setup.folders.count)
        engine_pin(ooc->inner, store->chunks, store_chunks_bytes(&store->setup));
    ooc->limbs_max = ooc->inner->limbs_max ? ooc->inner->limbs_max : UINT64_MAX;
    engine->bulk_terms = word_min(ooc->inner->bulk_terms, ooc->inner_setup.capacity / 64);
    engine->bulk_digits = ooc->bulk_digits = bulk_digits(ooc);
    if (engine->setup.dry) /* so that a huge run is planned from some tens of nodes */
        engine->bulk_digits = word_max(engine->bulk_digits, engine->setup.product_limbs / 8);
    engine->leaf_digits = ooc->inner->leaf_digits;
    engine->host_bytes = ooc->inner->host_bytes + 3 * sizeof *ooc + state_bytes;
    return MILU_OK;
}

milu_status out_of_core_open(struct engine **engine, const struct engine_setup *setup,
                             const struct out_of_core_setup *config, struct store *store) {
    *engine = NULL;
    struct out_of_core *ooc = calloc(1, sizeof *ooc);
    if (!ooc)
        return memory_limit_refused(setup->context, sizeof *ooc);
    ooc->engine.table = &ooc_table;
    ooc->engine.setup = *setup;
    ooc->engine.peak = setup->capacity;
    ooc->engine.moved = &store->moved;
    ooc->inner_setup = spill_inner_setup(*setup, &config->costs);
    ooc->config = *config;
    ooc->store = store;
    milu_status status = equip(ooc);
    if (status == MILU_OK)
        *engine = &ooc->engine;
    else
        engine_close(&ooc->engine);
    return status;
}

bool out_of_core_used_four_step(const struct engine *engine) {
    return ((const struct out_of_core *)engine)->used_four_step;
}

struct engine *out_of_core_inner(struct engine *engine) {
    return engine->table == &ooc_table ? ((struct out_of_core *)engine)->inner : engine;
}

/* The engine, if it keeps its numbers in this store's files. */
static struct out_of_core *sharer(const struct store *store, struct engine *engine) {
    struct out_of_core *ooc = (struct out_of_core *)engine;
    return engine->moved && ooc->store == store ? ooc : NULL;
}

struct blob *number_to_blob(struct store *store, struct engine *engine, struct number *number) {
    struct out_of_core *ooc = sharer(store, engine);
    struct view view = {.count = number->limbs};
    if (engine->status == MILU_OK && ooc)
        engine->status = residency_file(ooc, &view.blob, number);
    else if (engine->status == MILU_OK)
        engine->status = blob_create(store, &view.blob, number->limbs, BLOB_IN_FILE);
    if (engine->status == MILU_OK && !ooc)
        engine->status = stream_export(store, view, engine, slice_all(number));
    if (engine->status == MILU_OK)
        return view.blob;
    blob_release(store, view.blob);
    return NULL;
}

struct number *number_from_blob(struct store *store, struct engine *engine, struct blob *blob) {
    struct out_of_core *ooc = sharer(store, engine);
    struct number *number = number_create(engine, blob->limbs);
    /* A number finds its place before the stream starts, since that may take a stream too. */
    if (engine->status == MILU_OK && !ooc && engine->moved)
        engine->status = residency_place((struct out_of_core *)engine, number);
    if (engine->status != MILU_OK)
        return number;
    if (ooc) {
        residency_of(ooc, number)->blob = blob;
        blob->holders++;
    } else {
        engine->status = stream_import(store, engine, number, view_all(blob));
    }
    return number;
}
