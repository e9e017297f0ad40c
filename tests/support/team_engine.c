#include "support/team_engine.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/thread.h"
#include "base/thread_link.h"
#include "engine/team.h"
#include "support/host_card.h"
#include "support/testing.h"

enum { RANKS_MAX = 7 };

struct rank {
    struct engine *engine;
    struct store *pool;
    struct number *numbers[ENGINE_NUMBERS_MAX];
    milu_status status;
};

/* The arguments of any call. */
struct call {
    void (*make)(struct rank *rank, const struct call *call);
    struct number *number, *const *results;
    struct slice slice;
    const struct slice *operands;
    struct addend a, b;
    bool subtract;
    uint64_t *limbs;
    const struct product_shape *shape;
    struct term_range terms;
    struct common_factor factor;
    const struct digit_stream *stream;
    const struct radix_tree *tree;
    unsigned level;
};

/* There is one at a time. */
static struct director {
    struct engine engine;
    struct context context;
    struct device_choice devices;
    const struct backend *backend;
    struct sharing_setup sharing;
    uint64_t spill_capacity;
    bool in_process;
    struct thread thread;
    struct rank ranks[RANKS_MAX];

    struct mutex lock;
    struct condition changed;
    const struct call *call; /* NULL to end */
    unsigned calls, working;
} director;

static uint64_t seed = 16;

static struct number **own_handle(struct rank *rank, const struct number *number) {
    return &rank->numbers[number - director.engine.numbers];
}

static struct number *own(struct rank *rank, const struct number *number) {
    return number ? *own_handle(rank, number) : NULL;
}

static struct slice own_slice(struct rank *rank, struct slice slice) {
    return (struct slice){own(rank, slice.number), slice.first, slice.count};
}

static milu_status open_rank(struct rank *rank, struct link *link) {
    struct engine_setup setup = director.engine.setup;
    struct sharing_setup sharing = director.sharing;
    setup.context = link->context;
    link->in_process = director.in_process;
    sharing.link = link;
    if (director.spill_capacity) {
        setup.capacity = director.spill_capacity;
        TRY(store_open(&rank->pool, &(struct store_setup){.context = link->context,
                                                          .pool_bytes = 256 << 20,
                                                          .transfer_bytes = 4096}));
        TRY(backend_open_spilling(&rank->engine, director.backend, &setup,
                                  (struct spill_setup){setup.capacity, UINT64_MAX}, rank->pool));
    } else {
        TRY(director.backend->open(&rank->engine, &setup));
    }
    return backend_open_sharing(&rank->engine, director.backend, sharing);
}

static milu_status serve(struct link *link, void *self) {
    struct rank *rank = &director.ranks[link->rank];
    (void)self;
    rank->status = open_rank(rank, link);
    mutex_lock(&director.lock);
    for (unsigned done = 0;; done++) {
        director.working--;
        condition_wake(&director.changed);
        while (director.calls == done && rank->status == MILU_OK)
            condition_wait(&director.changed, &director.lock);
        const struct call *call = director.call;
        if (!call || rank->status != MILU_OK)
            break;
        mutex_unlock(&director.lock);
        call->make(rank, call);
        mutex_lock(&director.lock);
        rank->status = rank->engine->status;
    }
    if (rank->status != MILU_OK && rank->status != MILU_CANCELLED)
        context_fail(director.engine.setup.context, rank->status, "%s", link->context->message);
    mutex_unlock(&director.lock);
    engine_close(rank->engine);
    store_close(rank->pool);
    return rank->status;
}

static void *run_ranks(void *self) {
    thread_ranks_run(&director.context, &director.devices, serve, self);
    return NULL;
}

static milu_status await_ranks(void) {
    milu_status status = MILU_OK;
    while (director.working)
        condition_wait(&director.changed, &director.lock);
    for (int i = 0; i < director.devices.workers; i++)
        status = status == MILU_OK ? director.ranks[i].status : status;
    return status;
}

static milu_status on_all(const struct call *call) {
    mutex_lock(&director.lock);
    milu_status status = await_ranks();
    if (status == MILU_OK || !call) {
        director.call = call;
        director.calls++;
        director.working = call ? (unsigned)director.devices.workers : 0;
        condition_wake(&director.changed);
        status = await_ranks();
    }
    mutex_unlock(&director.lock);
    return status;
}

static void make_create(struct rank *rank, const struct call *call) {
    *own_handle(rank, call->number) = number_create(rank->engine, call->number->limbs);
}

static milu_status create(struct engine *engine, struct number *number) {
    (void)engine;
    return on_all(&(struct call){make_create, .number = number});
}

static void make_release(struct rank *rank, const struct call *call) {
    number_release(rank->engine, own(rank, call->number));
}

static void release(struct engine *engine, struct number *number) {
    (void)engine;
    on_all(&(struct call){make_release, .number = number});
}

static void make_store(struct rank *rank, const struct call *call) {
    number_store(rank->engine, own_slice(rank, call->slice), call->limbs);
}

static milu_status store(struct engine *engine, struct slice to, const uint64_t *limbs) {
    (void)engine;
    return on_all(&(struct call){make_store, .slice = to, .limbs = (uint64_t *)limbs});
}

/* Every rank must have been given the same values. */
static void deliver(struct rank *rank, uint64_t *to, const uint64_t *values, uint64_t count) {
    if (engine_leads(rank->engine))
        memcpy(to, values, count * sizeof *to);
    engine_broadcast(rank->engine, &(char){0}, 1, 0);
    engine_require(rank->engine, memcmp(to, values, count * sizeof *to) == 0, "ranks to agree");
}

static void make_load(struct rank *rank, const struct call *call) {
    uint64_t *limbs = malloc((call->slice.count + 1) * sizeof *limbs);
    number_load(rank->engine, limbs, own_slice(rank, call->slice));
    deliver(rank, call->limbs, limbs, call->slice.count);
    free(limbs);
}

static milu_status load(struct engine *engine, uint64_t *limbs, struct slice from) {
    (void)engine;
    return on_all(&(struct call){make_load, .slice = from, .limbs = limbs});
}

static void make_combine(struct rank *rank, const struct call *call) {
    struct addend a = call->a, b = call->b;
    a.value = own_slice(rank, a.value);
    b.value = own_slice(rank, b.value);
    number_release(rank->engine, own(rank, call->number));
    *own_handle(rank, call->number) =
        (call->subtract ? number_difference : number_sum)(rank->engine, call->number->limbs, a, b);
}

static milu_status combine(struct engine *engine, struct number *result, struct addend a,
                           struct addend b, bool subtract) {
    (void)engine;
    return on_all(
        &(struct call){make_combine, .number = result, .a = a, .b = b, .subtract = subtract});
}

static void make_multiply(struct rank *rank, const struct call *call) {
    struct slice operands[PRODUCT_OPERANDS_MAX];
    struct number *results[PRODUCT_RESULTS_MAX];
    uint64_t below;
    for (unsigned i = 0; i < call->shape->operands; i++)
        operands[i] = own_slice(rank, call->operands[i]);
    for (unsigned i = 0; i < call->shape->results; i++)
        results[i] = own(rank, call->results[i]);
    number_multiply_into(rank->engine, results, &below, operands, call->shape);
    if (call->shape->mode == PRODUCT_CHECKED)
        deliver(rank, call->limbs, &below, 1);
}

static milu_status multiply(struct engine *engine, struct number *const *results, uint64_t *below,
                            const struct slice *operands, const struct product_shape *shape) {
    (void)engine;
    return on_all(&(struct call){make_multiply, .results = results, .limbs = below,
                                 .operands = operands, .shape = shape});
}

static void make_residue(struct rank *rank, const struct call *call) {
    uint64_t found = slice_residue(rank->engine, own_slice(rank, call->slice));
    deliver(rank, call->limbs, &found, 1);
}

static milu_status residue(struct engine *engine, uint64_t *result, struct slice of) {
    (void)engine;
    return on_all(&(struct call){make_residue, .slice = of, .limbs = result});
}

static void make_sum_terms(struct rank *rank, const struct call *call) {
    struct number *sums[PQT_PARTS];
    struct common_factor factor = call->factor;
    factor.inverse = own(rank, factor.inverse);
    number_sum_terms(rank->engine, sums, call->terms, factor, call->results[PQT_P] != NULL);
    for (unsigned i = 0; i < PQT_PARTS; i++) {
        if (!sums[i])
            continue;
        number_release(rank->engine, own(rank, call->results[i]));
        *own_handle(rank, call->results[i]) = sums[i];
    }
}

static milu_status sum_terms(struct engine *engine, struct number *const *sums,
                             struct term_range terms, struct common_factor factor) {
    (void)engine;
    return on_all(
        &(struct call){make_sum_terms, .results = sums, .terms = terms, .factor = factor});
}

static void make_convert(struct rank *rank, const struct call *call) {
    struct radix_tree tree = {.leaf_digits = call->tree->leaf_digits};
    for (unsigned below = 0; below < call->level; below++)
        tree.power[below] = own(rank, call->tree->power[below]);
    number_convert(rank->engine, call->stream, own(rank, call->number), &tree, call->level);
    engine_wait(rank->engine);
}

static milu_status convert(struct engine *engine, const struct digit_stream *stream,
                           struct number *node, const struct radix_tree *tree, unsigned level) {
    (void)engine;
    return on_all(&(struct call){make_convert, .stream = stream, .number = node, .tree = tree,
                                 .level = level});
}

static milu_status wait_for_nothing(struct engine *engine) {
    return engine->status;
}

static void close_ranks(struct engine *engine) {
    (void)engine;
    on_all(NULL);
    thread_join(&director.thread);
}

static const struct engine_table table = {.create = create,
                                          .release = release,
                                          .store = store,
                                          .load = load,
                                          .combine = combine,
                                          .multiply = multiply,
                                          .residue = residue,
                                          .sum_terms = sum_terms,
                                          .convert = convert,
                                          .wait = wait_for_nothing,
                                          .close = close_ranks};

milu_status team_engine_open(struct engine **engine, const struct engine_setup *setup,
                             const struct backend *backend, uint64_t spill_capacity) {
    int ranks = (int)random_between(&seed, 2, RANKS_MAX);
    director = (struct director){
        .engine = {.table = &table, .setup = *setup},
        .context = *setup->context,
        .devices = {.kind = backend->device, .workers = ranks},
        .backend = backend,
        .sharing = {NULL,
                    random_size(&seed, 1 << 16, spill_capacity ? spill_capacity : setup->capacity),
                    1},
        .spill_capacity = spill_capacity,
        .in_process = random_word(&seed) % 2,
        .working = (unsigned)ranks};
    struct tuning *tuning = &director.engine.setup.tuning;
    tuning->part_limbs = random_size(&seed, 1, setup->product_limbs / 16);
    tuning->piece_bytes =
        random_size(&seed, setup->product_limbs / 64, 16 * setup->product_limbs) + 8;
    director.engine.setup.product_limbs += 1 << 14; /* the shortest rows of a card */
    TRY(thread_start(setup->context, &director.thread, THREAD_STACK_LARGE, run_ranks, NULL));
    mutex_lock(&director.lock);
    milu_status status = await_ranks();
    mutex_unlock(&director.lock);
    *engine = &director.engine;
    if (status == MILU_OK)
        director.engine.leaf_digits = director.ranks->engine->leaf_digits;
    if (spill_capacity)
        director.engine.setup.capacity = spill_capacity;
    return status;
}

static milu_status start_host_card(struct context *context, struct device_memory *memory) {
    (void)context;
    *memory = (struct device_memory){256 << 20, false};
    return MILU_OK;
}

const struct backend *host_card_backend(void) {
    static struct backend backend;
    backend = *backend_of(DEVICE_GPU);
    backend.device = DEVICE_CPU;
    backend.open = host_card_open;
    backend.start = start_host_card;
    backend.spill_bytes_min = 1 << 20;
    return &backend;
}
