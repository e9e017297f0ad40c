#include <stdlib.h>

#include "base/linear.h"
#include "base/os/mapping.h"
#include "engine/arena.h"
#include "engine/out_of_core/state.h"

static struct out_of_core *ooc_of(struct engine *engine) {
    return (struct out_of_core *)engine;
}

static struct view stored(const struct residency *where, struct slice slice) {
    return (struct view){.blob = where->blob, .first = slice.first, .count = slice.count};
}

static milu_status ooc_create(struct engine *engine, struct number *number) {
    struct out_of_core *ooc = ooc_of(engine);
    *residency_of(ooc, number) = (struct residency){.used = ooc->calls + 1};
    return MILU_OK;
}

static void ooc_release(struct engine *engine, struct number *number) {
    struct out_of_core *ooc = ooc_of(engine);
    struct residency *where = residency_of(ooc, number);
    number_release(ooc->inner, where->inner);
    residency_drop_blobs(ooc, where);
    *where = (struct residency){0};
}

/* A file that a checkpoint shares is copied before it is written to. */
static milu_status ooc_store(struct engine *engine, struct slice to, const uint64_t *limbs) {
    struct out_of_core *ooc = ooc_of(engine);
    struct store *store = ooc->store;
    struct residency *where = residency_of(ooc, to.number);
    TRY(residency_place(ooc, to.number));
    if (where->inner) {
        residency_drop_blobs(ooc, where);
        number_store(ooc->inner, (struct slice){where->inner, to.first, to.count}, limbs);
        return ooc->inner->status;
    }
    blob_release(store, where->file);
    where->file = NULL;
    if (where->blob->holders > 1) {
        struct blob *shared = where->blob;
        TRY(blob_create(store, &where->blob, shared->limbs, BLOB_IN_FILE));
        blob_release(store, shared);
        TRY(stream_copy(store, where->blob, view_all(shared)));
    }
    blob_count(store, where->blob, to.count, to.count, true);
    if (!engine->setup.dry)
        view_write(store, store->io_pool.channels, stored(where, to), 0, limbs, to.count);
    return store_poll_channel(store, store->io_pool.channels);
}

static milu_status ooc_load(struct engine *engine, uint64_t *limbs, struct slice from) {
    struct out_of_core *ooc = ooc_of(engine);
    struct residency *where = residency_of(ooc, from.number);
    TRY(residency_place(ooc, from.number));
    if (where->inner) {
        number_load(ooc->inner, limbs, (struct slice){where->inner, from.first, from.count});
        return ooc->inner->status;
    }
    if (where->blob->pooled) {
        linear_copy(engine->setup.context, limbs, blob_memory(ooc->store, where->blob) + from.first,
                    from.count * sizeof *limbs, engine->setup.context->threads);
        return MILU_OK;
    }
    view_read(ooc->store, ooc->store->io_pool.channels, limbs, stored(where, from), 0, from.count);
    return store_poll_channel(ooc->store, ooc->store->io_pool.channels);
}

static void ooc_pin(struct engine *engine, void *memory, uint64_t bytes) {
    engine_pin(ooc_of(engine)->inner, memory, bytes);
}

/* A number that the store has a copy of must not be written to behind its back. */
static uint64_t *ooc_address(struct engine *engine, struct number *number) {
    struct out_of_core *ooc = ooc_of(engine);
    const struct residency *where = residency_of(ooc, number);
    return where->inner && !where->blob && !where->file
               ? ooc->inner->table->address(ooc->inner, where->inner)
               : NULL;
}

static milu_status ooc_copy(struct engine *engine, struct strided_copy copy) {
    struct engine *inner = ooc_of(engine)->inner;
    return inner->table->copy(inner, copy);
}

static milu_status ooc_reserve(struct engine *engine, struct number *number, uint64_t bytes) {
    struct out_of_core *ooc = ooc_of(engine);
    struct residency *where = residency_of(ooc, number);
    TRY(residency_make_room(ooc, arena_footprint(number->limbs) + bytes));
    where->inner = number_create(ooc->inner, number->limbs);
    TRY(ooc->inner->status);
    return ooc->inner->table->reserve(ooc->inner, where->inner, bytes);
}

static milu_status combine_outside(struct out_of_core *ooc, struct number *result, struct addend a,
                                   struct addend b, bool subtract) {
    struct stream_addend left = {.word = a.word}, right = {.word = b.word};
    struct residency *where = residency_of(ooc, result);
    TRY(residency_begin(ooc, (struct slice[]){a.value, b.value}, 2));
    ooc_charge_host(ooc, result->limbs + a.value.count + b.value.count);
    TRY(residency_view(ooc, &left.value, a.value, a.shift));
    TRY(residency_view(ooc, &right.value, b.value, b.shift));
    TRY(pool_create(ooc, &where->blob, result->limbs));
    return stream_combine(ooc->store, where->blob, left, right, subtract);
}

/* A sum runs inside if its operands are there and it fits beside them, or if it is small enough for
 * the products that follow to run there too. */
static milu_status ooc_combine(struct engine *engine, struct number *result, struct addend a,
                               struct addend b, bool subtract) {
    struct out_of_core *ooc = ooc_of(engine);
    a = a.value.count ? a : addend_word(0, 0);
    b = b.value.count ? b : addend_word(0, 0);
    struct slice operands[] = {a.value, b.value};
    uint64_t bytes = arena_footprint(result->limbs);
    uint64_t longest = word_max(result->limbs, word_max(a.value.count, b.value.count));
    bool at_hand = bytes <= arena_bytes_available(ooc->inner);
    for (unsigned i = 0; i < 2; i++) {
        if (operands[i].number) {
            bytes += arena_footprint(operands[i].count);
            at_hand = at_hand && residency_of(ooc, operands[i].number)->inner;
        }
    }
    if (longest > ooc->limbs_max || (!at_hand && bytes > ooc->inner_setup.capacity / 2))
        return combine_outside(ooc, result, a, b, subtract);
    struct visit visit;
    TRY(residency_enter(ooc, &visit, operands, 2, (struct engine_needs){.capacity = bytes}));
    a.value = visit.slices[0];
    b.value = visit.slices[1];
    residency_of(ooc, result)->inner =
        (subtract ? number_difference : number_sum)(ooc->inner, result->limbs, a, b);
    return residency_leave(ooc, &visit);
}

static milu_status ooc_residue(struct engine *engine, uint64_t *residue, struct slice of) {
    struct out_of_core *ooc = ooc_of(engine);
    struct residency *where = residency_of(ooc, of.number);
    TRY(residency_place(ooc, of.number));
    if (!where->inner) {
        ooc_charge_host(ooc, of.count);
        return stream_residue(ooc->store, residue, stored(where, of));
    }
    of.number = where->inner;
    return engine->setup.dry ? MILU_OK : ooc->inner->table->residue(ooc->inner, residue, of);
}

static milu_status ooc_sum_terms(struct engine *engine, struct number *const *sums,
                                 struct term_range terms, struct common_factor factor) {
    struct out_of_core *ooc = ooc_of(engine);
    bool with_p = sums[PQT_P] != NULL;
    struct visit visit;
    struct number *made[PQT_PARTS];
    struct slice inverse = factor.inverse ? slice_all(factor.inverse) : (struct slice){0};
    TRY(residency_enter(ooc, &visit, &inverse, 1, probe_sum_terms(ooc, terms, factor, with_p)));
    factor.inverse = visit.slices[0].number;
    if (!engine->setup.dry)
        number_sum_terms(ooc->inner, made, terms, factor, with_p);
    for (unsigned part = 0; part < PQT_PARTS; part++)
        if (sums[part])
            residency_of(ooc, sums[part])->inner =
                engine->setup.dry ? number_create(ooc->inner, sums[part]->limbs) : made[part];
    return residency_leave(ooc, &visit);
}

/* So that planning stays fast, a dry engine converts nodes of any size. It counts one split and the
 * high half, and doubles that half's costs to stand for the low one. */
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
    struct engine_tally before = engine_tally(engine);
    number_convert(engine, stream, high, tree, level - 1);
    engine_count_twice(engine, before);
    number_release(engine, high);
    number_release(engine, low);
    return engine->status;
}

static milu_status ooc_convert(struct engine *engine, const struct digit_stream *stream,
                               struct number *node, const struct radix_tree *tree, unsigned level) {
    struct out_of_core *ooc = ooc_of(engine);
    if (engine->setup.dry && level > 0 && tree->leaf_digits << level > ooc->bulk_digits)
        return dry_run_split(engine, stream, node, tree, level);
    struct slice operands[VISIT_OPERANDS_MAX];
    for (unsigned below = 0; below < level; below++)
        operands[below] = slice_all(tree->power[below]);
    operands[level] = slice_all(node);
    struct visit visit;
    TRY(residency_enter(ooc, &visit, operands, level + 1,
                        probe_convert(ooc, tree->leaf_digits, level)));
    struct radix_tree inside = {.leaf_digits = tree->leaf_digits};
    for (unsigned below = 0; below < level; below++)
        inside.power[below] = visit.slices[below].number;
    if (!engine->setup.dry)
        number_convert(ooc->inner, stream, visit.slices[level].number, &inside, level);
    return residency_leave(ooc, &visit);
}

static milu_status ooc_wait(struct engine *engine) {
    struct out_of_core *ooc = ooc_of(engine);
    return ooc->inner->table->wait(ooc->inner);
}

static void ooc_close(struct engine *engine) {
    struct out_of_core *ooc = ooc_of(engine);
    for (struct residency *where = ooc->residency; where < ooc->residency + ENGINE_NUMBERS_MAX;
         where++)
        residency_drop_blobs(ooc, where);
    store_trim(ooc->store, 0);
    if (ooc->four_step_state)
        ooc->config.four_step->close(ooc->four_step_state);
    engine_close(ooc->inner);
    host_unmap(ooc->four_step_mapping, ooc->config.four_step_bytes);
    free(ooc);
}

const struct engine_table ooc_table = {
    .create = ooc_create,
    .release = ooc_release,
    .store = ooc_store,
    .load = ooc_load,
    .pin = ooc_pin,
    .combine = ooc_combine,
    .multiply = ooc_multiply,
    .residue = ooc_residue,
    .sum_terms = ooc_sum_terms,
    .fit_terms = ooc_fit_terms,
    .convert = ooc_convert,
    .address = ooc_address,
    .copy = ooc_copy,
    .reserve = ooc_reserve,
    .wait = ooc_wait,
    .close = ooc_close,
};
