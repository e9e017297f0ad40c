#include "engine/cpu/cpu.h"

#include <stdlib.h>
#include <string.h>

#include "base/linear.h"
#include "base/os/mapping.h"
#include "base/os/numa.h"
#include "engine/arena.h"
#include "engine/cpu/bulk.h"
#include "engine/number.h"
#include "mul/cpu/mul_unbalanced.h"

/* What a thread touches of its stack, with GMP's temporaries. */
enum { THREAD_BYTES = 192 << 10 };

/* One call of sum_terms or convert takes at least this fraction of a run, so that the dry run of a
 * huge one makes only some hundreds of them. */
enum { BULK_SHARES = 1024 };

enum { TOUCH_BYTES_PER_THREAD = 4 << 20 };

/* Less than this stays in the caches, wherever its pages lie. */
enum { INTERLEAVED_BYTES_MIN = 32 << 20 };

/* For one limb of one transform, on one core. Only products are priced, and only against each
 * other.
 */
#define LIMB_SECONDS 2e-8

struct cpu_engine {
    struct engine engine;
    struct multiplier multiplier;
    char *memory;
    uint64_t touched; /* no byte of the memory from here on has been used */
};

static struct cpu_engine *cpu_of(struct engine *engine) {
    return (struct cpu_engine *)engine;
}

static uint64_t *limbs_of(struct engine *engine, const struct number *number) {
    if (!number)
        return NULL;
    return number->borrowed ? number->borrowed
                            : (uint64_t *)(void *)(cpu_of(engine)->memory + number->place);
}

static int threads_for(const struct engine *engine, uint64_t limbs) {
    uint64_t useful = limbs / engine->setup.tuning.thread_limbs;
    return (int)word_max(1, word_min(useful, (uint64_t)engine->setup.context->threads));
}

static milu_status cpu_move(void *owner, uint64_t to, uint64_t from, uint64_t bytes) {
    struct engine *engine = owner;
    char *memory = cpu_of(engine)->memory;
    linear_move(engine->setup.context, memory + to, memory + from, bytes,
                engine->setup.context->threads);
    return MILU_OK;
}

static uint64_t bytes_to_count_on(const struct engine *engine) {
    return engine->fastest_only ? UINT64_MAX : arena_bytes_available(engine);
}

/* The first task of a transform reaches every page of its array, so all the threads would wait for
 * the same page faults. They share those out here, before the memory's first use. */
static void touch(struct engine *engine, uint64_t end) {
    struct cpu_engine *cpu = cpu_of(engine);
    const struct context *context = engine->setup.context;
    if (engine->setup.dry || end <= cpu->touched)
        return;
    uint64_t step = (uint64_t)context->threads * TOUCH_BYTES_PER_THREAD;
    end = word_min(word_round_up(end, step), engine->setup.capacity);
    if (context->threads > 1 && end - cpu->touched > TOUCH_BYTES_PER_THREAD)
        linear_touch(context, cpu->memory + cpu->touched, end - cpu->touched);
    cpu->touched = end;
}

/* Finds workspace in the arena. Leaves workspace->start NULL on a dry engine. */
static milu_status reserve(struct engine *engine, struct workspace *workspace, uint64_t bytes) {
    uint64_t offset;
    TRY(arena_find(engine, &offset, bytes, cpu_move));
    touch(engine, offset + bytes);
    *workspace =
        (struct workspace){engine->setup.dry ? NULL : cpu_of(engine)->memory + offset, bytes};
    return MILU_OK;
}

static milu_status cpu_create(struct engine *engine, struct number *number) {
    TRY(arena_place(engine, number, cpu_move));
    touch(engine, number->place + arena_footprint(number->limbs));
    return MILU_OK;
}

static milu_status cpu_store(struct engine *engine, struct slice to, const uint64_t *limbs) {
    memcpy(limbs_of(engine, to.number) + to.first, limbs, to.count * sizeof *limbs);
    return MILU_OK;
}

static milu_status cpu_load(struct engine *engine, uint64_t *limbs, struct slice from) {
    memcpy(limbs, limbs_of(engine, from.number) + from.first, from.count * sizeof *limbs);
    return MILU_OK;
}

static uint64_t *cpu_address(struct engine *engine, struct number *number) {
    return limbs_of(engine, number);
}

static milu_status cpu_copy(struct engine *engine, struct strided_copy copy) {
    if (copy.from)
        linear_copy_strided(engine->setup.context, copy);
    else
        memset(copy.to, 0, copy.bytes);
    return MILU_OK;
}

static milu_status cpu_reserve(struct engine *engine, struct number *number, uint64_t bytes) {
    (void)number;
    return reserve(engine, &(struct workspace){0}, bytes);
}

static struct linear_term term_of(struct engine *engine, struct addend addend) {
    static const uint64_t one = 1;
    struct slice value = addend.value;
    const uint64_t *limbs = value.number ? limbs_of(engine, value.number) + value.first : &one;
    return (struct linear_term){limbs, value.count, addend.word, addend.shift};
}

static milu_status cpu_combine(struct engine *engine, struct number *result, struct addend a,
                               struct addend b, bool subtract) {
    linear_combine(engine->setup.context, limbs_of(engine, result), result->limbs,
                   term_of(engine, a), term_of(engine, b), subtract,
                   threads_for(engine, result->limbs));
    return MILU_OK;
}

static milu_status cpu_multiply(struct engine *engine, struct number *const *results,
                                uint64_t *below, const struct slice *operands,
                                const struct product_shape *shape) {
    const struct multiplier *multiplier = &cpu_of(engine)->multiplier;
    int threads = engine->setup.context->threads;
    bool unbalanced = mul_unbalanced_applies(multiplier, shape);
    uint64_t bytes = (unbalanced ? mul_unbalanced_workspace : multiplier_workspace)(
        multiplier, shape, threads, bytes_to_count_on(engine));
    engine->cost.seconds +=
        LIMB_SECONDS * (shape->operands + shape->results) * (double)cyclic_length_max(shape);
    struct workspace workspace;
    TRY(reserve(engine, &workspace, bytes));
    if (!workspace.start)
        return MILU_OK;
    struct job job = {.shape = *shape};
    job.below = below;
    for (unsigned i = 0; i < shape->operands; i++)
        job.operand[i] = limbs_of(engine, operands[i].number) + operands[i].first;
    for (unsigned i = 0; i < shape->results; i++)
        job.result[i] = limbs_of(engine, results[i]);
    if (unbalanced)
        mul_unbalanced(multiplier, &job, workspace, threads);
    else
        multiplier_run(multiplier, &job, NULL, workspace, threads);
    return context_poll(engine->setup.context);
}

static milu_status cpu_residue(struct engine *engine, uint64_t *residue, struct slice of) {
    *residue = linear_residue(engine->setup.context, limbs_of(engine, of.number) + of.first,
                              of.count, threads_for(engine, of.count));
    return MILU_OK;
}

static milu_status cpu_sum_terms(struct engine *engine, struct number *const *sums,
                                 struct term_range terms, struct common_factor factor) {
    const struct multiplier *multiplier = &cpu_of(engine)->multiplier;
    struct workspace workspace;
    TRY(reserve(engine, &workspace,
                bulk_sum_workspace(multiplier, terms, factor, arena_bytes_available(engine))));
    if (!workspace.start)
        return MILU_OK;
    uint64_t *limbs[PQT_PARTS];
    for (unsigned part = 0; part < PQT_PARTS; part++)
        limbs[part] = limbs_of(engine, sums[part]);
    bulk_sum(multiplier, limbs, terms, factor, limbs_of(engine, factor.inverse), workspace);
    return context_poll(engine->setup.context);
}

/* Finds a bulk operation's workspace, and then where the node and its powers are. */
static milu_status reserve_for_node(struct engine *engine, struct workspace *workspace,
                                    struct bulk_node *root, bulk_node_workspace *bytes,
                                    struct number *node, const struct radix_tree *tree) {
    TRY(reserve(engine, workspace,
                bytes(&cpu_of(engine)->multiplier, root, bytes_to_count_on(engine))));
    if (!workspace->start)
        return MILU_OK;
    root->limbs = limbs_of(engine, node);
    for (unsigned below = 0; below < root->level; below++)
        root->power[below] = limbs_of(engine, tree->power[below]);
    return MILU_OK;
}

static milu_status cpu_convert(struct engine *engine, const struct digit_stream *stream,
                               struct number *node, const struct radix_tree *tree, unsigned level) {
    struct bulk_node root = {.leaf_digits = tree->leaf_digits, .level = level};
    struct workspace workspace;
    TRY(reserve_for_node(engine, &workspace, &root, bulk_convert_workspace, node, tree));
    if (!workspace.start)
        return MILU_OK;
    bulk_convert(&cpu_of(engine)->multiplier, &root, workspace);
    TRY(context_poll(engine->setup.context));
    return stream->put(stream->self, workspace.start, tree->leaf_digits << level);
}

static milu_status cpu_merge_words(struct engine *engine, struct number *node, struct number *words,
                                   const struct radix_tree *tree, unsigned level) {
    struct bulk_node root = {.leaf_digits = tree->leaf_digits, .level = level};
    struct workspace workspace;
    TRY(reserve_for_node(engine, &workspace, &root, bulk_merge_workspace, node, tree));
    if (!workspace.start)
        return MILU_OK;
    cpu_combine(engine, node, addend_times(words, 1), addend_word(0, 0), false);
    bulk_merge(&cpu_of(engine)->multiplier, &root, workspace);
    return context_poll(engine->setup.context);
}

static milu_status cpu_wait(struct engine *engine) {
    return engine->status;
}

static void cpu_close(struct engine *engine) {
    struct cpu_engine *cpu = cpu_of(engine);
    host_unmap(cpu->memory, engine->setup.capacity);
    multiplier_clear(&cpu->multiplier);
    free(cpu);
}

static const struct engine_table cpu_table = {
    .create = cpu_create,
    .release = arena_release,
    .store = cpu_store,
    .load = cpu_load,
    .combine = cpu_combine,
    .multiply = cpu_multiply,
    .residue = cpu_residue,
    .sum_terms = cpu_sum_terms,
    .convert = cpu_convert,
    .merge_words = cpu_merge_words,
    .address = cpu_address,
    .copy = cpu_copy,
    .reserve = cpu_reserve,
    .wait = cpu_wait,
    .close = cpu_close,
};

static milu_status map_memory(struct cpu_engine *cpu, const struct engine_setup *setup) {
    TRY(host_map(setup->context, (void **)&cpu->memory, setup->capacity));
    if (setup->context->threads > 1 && setup->capacity >= INTERLEAVED_BYTES_MIN)
        numa_interleave(cpu->memory, setup->capacity);
    return multiplier_load(&cpu->multiplier);
}

/* A call that converted a whole large result would have too little memory left for the FFT. Half of
 * the digits are under 2.5 for each of its product_limbs. */
static uint64_t bulk_digits(const struct engine_setup *setup) {
    uint64_t each = setup->tuning.bulk_digits;
    return word_min(each * (uint64_t)setup->context->threads,
                    word_max(2 * each, 5 * setup->product_limbs / 2));
}

milu_status cpu_engine_open(struct engine **engine, const struct engine_setup *setup) {
    *engine = NULL;
    struct cpu_engine *cpu = calloc(1, sizeof *cpu);
    if (!cpu)
        return context_fail(setup->context, MILU_NO_MEMORY, "out of memory; close other programs");
    uint64_t threads = (uint64_t)setup->context->threads;
    multiplier_init(&cpu->multiplier, setup->context, &setup->tuning, setup->product_limbs);
    cpu->engine.table = &cpu_table;
    cpu->engine.setup = *setup;
    cpu->engine.in_place = true;
    uint64_t share = setup->product_limbs / BULK_SHARES;
    cpu->engine.bulk_terms = word_max(setup->tuning.bulk_terms * threads, share);
    cpu->engine.bulk_digits = word_max(bulk_digits(setup), 16 * share);
    cpu->engine.leaf_digits = setup->tuning.leaf_digits;
    cpu->engine.leaf_words = setup->tuning.leaf_words;
    cpu->engine.host_bytes = multiplier_table_bytes() + threads * THREAD_BYTES;
    milu_status status = setup->dry ? MILU_OK : map_memory(cpu, setup);
    if (status == MILU_OK)
        *engine = &cpu->engine;
    else
        cpu_close(&cpu->engine);
    return status;
}
