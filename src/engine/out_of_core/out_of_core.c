#include <stdlib.h>

#include "base/os/mapping.h"
#include "engine/arena.h"
#include "engine/out_of_core/state.h"

static struct layer *layer_of(struct engine *engine) {
    return (struct layer *)engine;
}

static struct view stored(const struct home *home, struct slice slice) {
    return (struct view){.blob = home->blob, .first = slice.first, .count = slice.count};
}

static milu_status disk_create(struct engine *engine, struct number *number) {
    struct layer *layer = layer_of(engine);
    *layer_home(layer, number) = (struct home){.used = layer->calls + 1};
    return MILU_OK;
}

static void disk_release(struct engine *engine, struct number *number) {
    struct layer *layer = layer_of(engine);
    struct home *home = layer_home(layer, number);
    number_release(layer->inner, home->inner);
    blob_release(layer->store, home->blob);
    *home = (struct home){0};
}

/* A file that a checkpoint holds too is left as it is. */
static milu_status disk_store(struct engine *engine, struct slice to, const uint64_t *limbs) {
    struct layer *layer = layer_of(engine);
    struct store *store = layer->store;
    struct home *home = layer_home(layer, to.number);
    TRY(layer_settle(layer, to.number));
    if (home->inner) {
        blob_release(store, home->blob);
        home->blob = NULL;
        number_store(layer->inner, (struct slice){home->inner, to.first, to.count}, limbs);
        return layer->inner->status;
    }
    if (home->blob->holders > 1) {
        struct blob *shared = home->blob;
        TRY(blob_create(store, &home->blob, shared->limbs, false));
        blob_release(store, shared);
        TRY(stream_copy(store, home->blob, view_all(shared)));
    }
    if (!engine->setup.dry)
        view_write(store, store->io_pool.lanes, stored(home, to), 0, limbs, to.count);
    return store_poll_lane(store, store->io_pool.lanes);
}

static milu_status disk_load(struct engine *engine, uint64_t *limbs, struct slice from) {
    struct layer *layer = layer_of(engine);
    struct home *home = layer_home(layer, from.number);
    TRY(layer_settle(layer, from.number));
    if (home->inner) {
        number_load(layer->inner, limbs, (struct slice){home->inner, from.first, from.count});
        return layer->inner->status;
    }
    view_read(layer->store, layer->store->io_pool.lanes, limbs, stored(home, from), 0, from.count);
    return store_poll_lane(layer->store, layer->store->io_pool.lanes);
}

static milu_status combine_outside(struct layer *layer, struct number *result, struct addend a,
                                   struct addend b, bool subtract) {
    struct stream_addend left = {.word = a.word}, right = {.word = b.word};
    struct home *home = layer_home(layer, result);
    TRY(layer_view(layer, &left.value, a.value, a.shift));
    TRY(layer_view(layer, &right.value, b.value, b.shift));
    TRY(blob_create(layer->store, &home->blob, result->limbs, layer_pooled(layer)));
    return stream_combine(layer->store, home->blob, left, right, subtract);
}

/* A sum runs inside if its operands are there and it fits beside them, or if it is small enough for
 * the products that follow to run there too. */
static milu_status disk_combine(struct engine *engine, struct number *result, struct addend a,
                                struct addend b, bool subtract) {
    struct layer *layer = layer_of(engine);
    a = a.value.count ? a : addend_word(0, 0);
    b = b.value.count ? b : addend_word(0, 0);
    struct slice operands[] = {a.value, b.value};
    uint64_t bytes = arena_footprint(result->limbs);
    bool at_hand = layer->inner && bytes <= arena_bytes_available(layer->inner);
    for (unsigned i = 0; i < 2; i++) {
        if (operands[i].number) {
            bytes += arena_footprint(operands[i].count);
            at_hand = at_hand && layer_home(layer, operands[i].number)->inner;
        }
    }
    if (!at_hand && bytes > layer->inner_setup.capacity / 2)
        return combine_outside(layer, result, a, b, subtract);
    struct visit visit;
    TRY(layer_enter(layer, &visit, operands, 2, bytes));
    a.value = visit.slices[0];
    b.value = visit.slices[1];
    layer_home(layer, result)->inner =
        (subtract ? number_difference : number_sum)(layer->inner, result->limbs, a, b);
    return layer_leave(layer, &visit);
}

static milu_status disk_residue(struct engine *engine, uint64_t *residue, struct slice of) {
    struct layer *layer = layer_of(engine);
    struct home *home = layer_home(layer, of.number);
    TRY(layer_settle(layer, of.number));
    if (!home->inner)
        return stream_residue(layer->store, residue, stored(home, of));
    of.number = home->inner;
    return engine->setup.dry ? MILU_OK : layer->inner->table->residue(layer->inner, residue, of);
}

static milu_status disk_sum_terms(struct engine *engine, struct number *const *sums,
                                  struct term_range terms, struct common_factor factor) {
    struct layer *layer = layer_of(engine);
    bool with_p = sums[SUM_P] != NULL;
    struct visit visit;
    struct number *made[SUM_PARTS];
    struct slice inverse = factor.inverse ? slice_all(factor.inverse) : (struct slice){0};
    TRY(layer_enter(layer, &visit, &inverse, 1, probe_sum_terms(layer, terms, factor, with_p)));
    factor.inverse = visit.slices[0].number;
    if (!engine->setup.dry)
        number_sum_terms(layer->inner, made, terms, factor, with_p);
    for (unsigned part = 0; part < SUM_PARTS && sums[part]; part++)
        layer_home(layer, sums[part])->inner =
            engine->setup.dry ? number_create(layer->inner, sums[part]->limbs) : made[part];
    return layer_leave(layer, &visit);
}

/* A dry engine takes nodes of any size, and lets the high half of each stand for both. */
static milu_status dry_run_split(struct engine *engine, const struct digit_stream *stream,
                                 struct number *node, const struct radix_tree *tree,
                                 unsigned level) {
    struct product_shape shape = radix_split(tree->leaf_digits << (level - 1));
    struct slice operands[] = {{node, 0, shape.operand[0].limbs},
                               slice_all(tree->power[level - 1])};
    struct number *low = NULL;
    number_multiply(engine, &low, NULL, operands, &shape);
    struct number *high =
        number_from(engine, low->limbs, (struct addend){slice_top(node, low->limbs), 1, 0});
    uint64_t before = *engine->moved;
    number_convert(engine, stream, high, tree, level - 1);
    *engine->moved += *engine->moved - before;
    number_release(engine, high);
    number_release(engine, low);
    return engine->status;
}

static milu_status disk_convert(struct engine *engine, const struct digit_stream *stream,
                                struct number *node, const struct radix_tree *tree,
                                unsigned level) {
    struct layer *layer = layer_of(engine);
    if (engine->setup.dry && level > 0 && tree->leaf_digits << level > layer->bulk_digits)
        return dry_run_split(engine, stream, node, tree, level);
    struct slice operands[LAYER_OPERANDS_MAX];
    for (unsigned below = 0; below < level; below++)
        operands[below] = slice_all(tree->power[below]);
    operands[level] = slice_all(node);
    struct visit visit;
    TRY(layer_enter(layer, &visit, operands, level + 1,
                    probe_convert(layer, tree->leaf_digits, level)));
    struct radix_tree inside = {.leaf_digits = tree->leaf_digits};
    for (unsigned below = 0; below < level; below++)
        inside.power[below] = visit.slices[below].number;
    if (!engine->setup.dry)
        number_convert(layer->inner, stream, visit.slices[level].number, &inside, level);
    return layer_leave(layer, &visit);
}

static milu_status disk_wait(struct engine *engine) {
    struct layer *layer = layer_of(engine);
    return layer->inner ? engine_wait(layer->inner) : MILU_OK;
}

static void disk_close(struct engine *engine) {
    struct layer *layer = layer_of(engine);
    for (struct home *home = layer->homes; home < layer->homes + ENGINE_NUMBERS_MAX; home++)
        blob_release(layer->store, home->blob);
    store_trim(layer->store, 0);
    engine_close(layer->inner);
    host_unmap(layer->four_step_memory, layer->disk.four_step_bytes);
    if (layer->four_step_state)
        layer->disk.four_step->close(layer->four_step_state);
    free(layer);
}

const struct engine_table layer_table = {
    .create = disk_create,
    .release = disk_release,
    .store = disk_store,
    .load = disk_load,
    .combine = disk_combine,
    .multiply = layer_multiply,
    .residue = disk_residue,
    .sum_terms = disk_sum_terms,
    .convert = disk_convert,
    .wait = disk_wait,
    .close = disk_close,
};
