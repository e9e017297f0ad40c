#include <stdlib.h>

#include "base/hash61.h"
#include "base/os/memory_limit.h"
#include "engine/distributed/state.h"
#include "engine/out_of_core/out_of_core.h"

/* A piece is at most this share of a rank's memory. The digits of one conversion wait on the host,
 * and so are at most a piece and at most this many. */
enum {
    PIECE_SHARE = 32,
    PIECE_LIMBS_MIN = 1 << 15,
    PIECE_BYTES_MAX = 256 << 20,
    BULK_DIGITS_MAX = 32 << 20
};

static struct distributed *distributed_of(struct engine *engine) {
    return (struct distributed *)engine;
}

milu_status distributed_status(struct distributed *dist) {
    engine_charge(&dist->engine, dist->local->cost);
    dist->local->cost = (struct engine_cost){0};
    return dist->local->status;
}

static struct partition leader_partition(const struct distributed *dist, uint64_t limbs) {
    return (struct partition){{dist->engine.team.first, 1}, limbs};
}

struct slice leader_fetch(struct distributed *dist, struct slice from) {
    return part_fetch(dist, from, leader_partition(dist, from.count), 0);
}

void leader_deliver(struct distributed *dist, struct number *result, struct number *made) {
    struct engine *engine = &dist->engine;
    struct team leader = {engine->team.first, 1}, owners = partition_of(engine, result).ranks;
    if (owners.first == leader.first && owners.size == 1) {
        part_set(dist, result, made);
        return;
    }
    struct number *whole = number_create_in(engine, leader, result->limbs);
    part_set(dist, whole, made);
    number_sum_into(engine, result, addend_times(whole, 1), addend_word(0, 0));
    number_release(engine, whole);
}

static milu_status create(struct engine *engine, struct number *number) {
    (void)engine, (void)number;
    return MILU_OK;
}

static void release(struct engine *engine, struct number *number) {
    part_set(distributed_of(engine), number, NULL);
}

static struct number *part(struct engine *engine, struct number *number) {
    return part_slice(distributed_of(engine), number, (struct span){0, number->limbs}).number;
}

/* Where a rank's limbs of a slice start in it. */
static uint64_t offset_in(const struct engine *engine, struct slice slice, unsigned rank) {
    uint64_t start = partition_start(partition_of(engine, slice.number), rank);
    return word_min(sub_saturating(start, slice.first), slice.count);
}

static milu_status store(struct engine *engine, struct slice to, const uint64_t *limbs) {
    struct distributed *dist = distributed_of(engine);
    struct slice own = part_slice(dist, to.number, span_of_slice(to));
    if (own.count)
        number_store(dist->local, own, limbs + offset_in(engine, to, own_rank(dist)));
    return distributed_status(dist);
}

static milu_status load(struct engine *engine, uint64_t *limbs, struct slice from) {
    struct distributed *dist = distributed_of(engine);
    struct slice own = part_slice(dist, from.number, span_of_slice(from));
    if (own.count)
        number_load(dist->local, limbs + offset_in(engine, from, own_rank(dist)), own);
    TRY(distributed_status(dist));
    for (uint64_t done = 0, count; done < from.count && engine_is_shared(engine); done += count) {
        unsigned owner = partition_owner(partition_of(engine, from.number), from.first + done);
        count = word_min(offset_in(engine, from, owner + 1) - done, dist->piece_limbs);
        engine_broadcast(engine, limbs + done, count * sizeof *limbs, owner);
    }
    return engine->status;
}

static milu_status residue(struct engine *engine, uint64_t *result, struct slice of) {
    struct distributed *dist = distributed_of(engine);
    struct slice own = part_slice(dist, of.number, span_of_slice(of));
    *result = hash61_shift_limbs(own.count ? slice_residue(dist->local, own) : 0,
                                 (int64_t)offset_in(engine, of, own_rank(dist)));
    if (engine_is_shared(engine)) {
        exchange_gather(dist, result, sizeof *result);
        const uint64_t *all = dist->gathered->limb;
        *result = 0;
        for (unsigned i = 0; i < engine->team.size && is_live(dist); i++)
            *result = hash61_add(*result, all[i]);
    }
    return distributed_status(dist);
}

/* On the first rank, a hold on a local number with just the limbs of the number. */
static struct number *leader_fetch_whole(struct distributed *dist, struct number *number) {
    return number ? leader_fetch(dist, slice_all(number)).number : NULL;
}

static milu_status sum_terms(struct engine *engine, struct number *const *sums,
                             struct term_range terms, struct common_factor factor) {
    struct distributed *dist = distributed_of(engine);
    struct number *made[PQT_PARTS] = {0};
    factor.inverse = leader_fetch_whole(dist, factor.inverse);
    if (engine_leads(engine))
        number_sum_terms(dist->local, made, terms, factor, sums[PQT_P] != NULL);
    number_release(dist->local, factor.inverse);
    for (unsigned i = 0; i < PQT_PARTS; i++)
        if (sums[i])
            leader_deliver(dist, sums[i], made[i]);
    return distributed_status(dist);
}

/* A team cannot know what its first rank has room for. */
static uint64_t fit_terms(struct engine *engine, struct term_range terms, uint64_t most) {
    (void)most;
    return engine_is_shared(engine) ? TERM_UNIT : engine_bulk_terms(engine->local, terms);
}

static milu_status convert(struct engine *engine, const struct digit_stream *stream,
                           struct number *node, const struct radix_tree *tree, unsigned level) {
    struct distributed *dist = distributed_of(engine);
    struct radix_tree own = {.leaf_digits = tree->leaf_digits};
    for (unsigned below = 0; below < level; below++)
        own.power[below] = leader_fetch_whole(dist, tree->power[below]);
    struct number *root = leader_fetch_whole(dist, node);
    if (engine_leads(engine))
        number_convert(dist->local, stream, root, &own, level);
    number_release(dist->local, root);
    for (unsigned below = 0; below < level; below++)
        number_release(dist->local, own.power[below]);
    return distributed_status(dist);
}

static milu_status wait_for_local(struct engine *engine) {
    return engine_wait(engine->local);
}

static void close_engine(struct engine *engine) {
    struct distributed *dist = distributed_of(engine);
    if (!exchange_close(dist)) {
        for (unsigned i = 0; i < ENGINE_NUMBERS_MAX; i++) /* which removes any files */
            number_release(dist->local, dist->part[i]);
        return;
    }
    if (dist->four_step_state)
        dist->backend->four_step->close(dist->four_step_state);
    engine_close(dist->local);
    free(dist->gathered);
    free(dist);
}

static const struct engine_table table = {
    .create = create,
    .release = release,
    .store = store,
    .load = load,
    .combine = distributed_combine,
    .multiply = distributed_multiply,
    .residue = residue,
    .sum_terms = sum_terms,
    .fit_terms = fit_terms,
    .convert = convert,
    .part = part,
    .wait = wait_for_local,
    .close = close_engine,
};

static milu_status equip(struct distributed *dist) {
    struct engine *engine = &dist->engine, *local = dist->local;
    struct context *context = local->setup.context;
    uint64_t state_bytes, gathered_bytes = engine->team.size * sizeof *dist->gathered;
    dist->gathered = malloc(gathered_bytes);
    if (!dist->gathered)
        return memory_limit_refused(context, gathered_bytes);
    TRY(dist->backend->four_step->open(&dist->four_step_state, &state_bytes, context,
                                       out_of_core_inner(local)));
    uint64_t piece_bytes =
        word_min(local->setup.tuning.piece_bytes * dist->sharing.threads, PIECE_BYTES_MAX);
    dist->piece_limbs = word_max(word_min(piece_bytes, dist->sharing.bytes / PIECE_SHARE) / 8,
                                 word_min(piece_bytes / 8, PIECE_LIMBS_MIN));
    engine->bulk_terms = local->bulk_terms;
    engine->bulk_digits =
        word_min(local->bulk_digits, word_min(8 * dist->piece_limbs, BULK_DIGITS_MAX));
    engine->leaf_digits = local->leaf_digits;
    engine->moved = local->moved;
    engine->host_bytes = local->host_bytes + sizeof *dist + state_bytes + gathered_bytes;
    return MILU_OK;
}

milu_status distributed_open(struct engine **engine, struct engine *local,
                             const struct backend *backend, struct sharing_setup sharing) {
    *engine = NULL;
    struct distributed *dist = calloc(1, sizeof *dist);
    if (!dist) {
        struct context *context = local->setup.context;
        engine_close(local);
        return memory_limit_refused(context, sizeof *dist);
    }
    dist->engine.table = &table;
    dist->engine.setup = local->setup;
    dist->engine.setup.product_limbs = UINT64_MAX;
    dist->engine.link = sharing.link;
    dist->engine.team = (struct team){0, sharing.link->ranks};
    dist->engine.local = dist->local = local;
    dist->backend = backend;
    dist->sharing = sharing;
    milu_status status = equip(dist);
    if (status == MILU_OK)
        *engine = &dist->engine;
    else
        close_engine(&dist->engine);
    return status;
}
