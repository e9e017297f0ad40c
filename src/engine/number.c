#include "engine/number.h"

#include <string.h>

/* True if the engine should be called, be it dry. */
static bool ready(struct engine *engine) {
    if (engine->status == MILU_OK && !engine->setup.dry)
        engine->status = context_poll(engine->setup.context);
    return engine->status == MILU_OK;
}

static bool computing(struct engine *engine) {
    return ready(engine) && !engine->setup.dry;
}

static bool sees_every_call(const struct engine *engine) {
    return !engine->setup.dry || engine->moved || engine->link;
}

/* For the calls that take no memory of their own. */
static bool counting(struct engine *engine) {
    return ready(engine) && sees_every_call(engine);
}

static struct engine_cost cost_since(const struct engine *engine, struct engine_cost before) {
    return (struct engine_cost){
        engine->cost.seconds - before.seconds, engine->cost.bus_bytes - before.bus_bytes,
        engine->cost.sent_bytes - before.sent_bytes, engine->cost.exchanges - before.exchanges};
}

/* True if a dry engine has counted the same call with no more room, so that this one is sure to
 * fit. Sizing a workspace is slow, and a conversion repeats a few shapes thousands of times. */
static bool already_counted(struct engine *engine, uint64_t digest) {
    const struct engine_dry_call *earlier = &engine->already_counted[digest % ENGINE_DRY_CALLS];
    if (sees_every_call(engine) || earlier->digest != digest || earlier->held < engine->arena.held)
        return false;
    engine_charge(engine, earlier->cost);
    return true;
}

/* Takes the call as it began, with the engine's whole cost until then. */
static void note_counted(struct engine *engine, struct engine_dry_call call) {
    call.cost = cost_since(engine, call.cost);
    engine->already_counted[call.digest % ENGINE_DRY_CALLS] = call;
}

static uint64_t mix(uint64_t digest, uint64_t word) {
    digest = (digest ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return digest ^ digest >> 32;
}

uint64_t number_shape_digest(const struct product_shape *shape) {
    uint64_t digest = mix(1, shape->mode);
    for (unsigned i = 0; i < shape->operands; i++)
        digest = mix(mix(digest, shape->operand[i].limbs), shape->operand[i].shift);
    for (const struct product_window *w = shape->result; w < shape->result + shape->results; w++) {
        digest = mix(mix(digest, w->first), w->count);
        for (unsigned i = 0; i < w->terms; i++)
            digest = mix(mix(digest, w->term[i].a), w->term[i].b);
    }
    return digest;
}

milu_status engine_wait(struct engine *engine) {
    if (computing(engine))
        engine->status = engine->table->wait(engine);
    return engine->status;
}

void engine_close(struct engine *engine) {
    if (engine)
        engine->table->close(engine);
}

bool engine_require(struct engine *engine, bool holds, const char *condition) {
    if (!holds && engine->status == MILU_OK)
        engine->status =
            context_fail(engine->setup.context, MILU_INVALID,
                         "the arithmetic needs %s; please report this as a bug", condition);
    return engine->status == MILU_OK;
}

uint64_t engine_bulk_terms(struct engine *engine, struct term_range terms) {
    uint64_t most = word_max(engine->bulk_terms / terms_weight(terms), TERM_UNIT);
    return engine->table->fit_terms ? engine->table->fit_terms(engine, terms, most) : most;
}

/* In an engine that spills, the first half also decides which numbers stay inside. That matters to
 * the peak outside unless the tree is many times what the inside holds. A rank's peak may lie in a
 * tree so small that its halves differ, and the halves of a team's tree weigh differently on each
 * rank. */
bool engine_skips_half(const struct engine *engine, uint64_t calls) {
    return !engine_live(engine) && engine->team.size < 2 &&
           calls > (engine->moved || engine->link ? 32 : 2);
}

struct engine_tally engine_tally(const struct engine *engine) {
    return (struct engine_tally){engine->cost,
                                 engine->moved ? *engine->moved : (struct traffic){0}};
}

void engine_count_twice(struct engine *engine, struct engine_tally since) {
    engine_charge(engine, cost_since(engine, since.cost));
    if (engine->moved)
        traffic_add(engine->moved, traffic_since(*engine->moved, since.moved));
}

static void require_inside(struct engine *engine, struct slice slice) {
    engine_require(engine,
                   !slice.number || (slice.count <= slice.number->limbs &&
                                     slice.first <= slice.number->limbs - slice.count),
                   "every slice to lie inside its number");
}

static struct number *take_handle(struct engine *engine, uint64_t limbs) {
    struct number *number = engine->numbers;
    while (number->holders && number < engine->numbers + ENGINE_NUMBERS_MAX - 1)
        number++;
    if (number->holders)
        engine->status = context_fail(engine->setup.context, MILU_NO_MEMORY,
                                      "more than %d numbers are in use", ENGINE_NUMBERS_MAX);
    *number = (struct number){.limbs = limbs, .holders = 1, .team = engine->team};
    return number;
}

struct number *number_create(struct engine *engine, uint64_t limbs) {
    struct number *number = take_handle(engine, limbs);
    if (ready(engine)) {
        engine->status = engine->table->create(engine, number);
        number->placed = engine->status == MILU_OK;
    }
    return number;
}

struct number *number_output(struct engine *engine, uint64_t *limbs, uint64_t count) {
    if (!engine->in_place)
        return number_create(engine, count);
    struct number *number = take_handle(engine, count);
    number->borrowed = limbs;
    return number;
}

struct number *number_input(struct engine *engine, const uint64_t *limbs, uint64_t count) {
    struct number *number = number_output(engine, (uint64_t *)limbs, count);
    if (!engine->in_place)
        number_store(engine, slice_all(number), limbs);
    return number;
}

void number_deliver(struct engine *engine, uint64_t *limbs, struct number *number) {
    if (number->borrowed != limbs && engine_live(engine))
        number_load(engine, limbs, slice_all(number));
}

struct number *number_hold(struct number *number) {
    number->holders++;
    return number;
}

void number_release(struct engine *engine, struct number *number) {
    if (!number || --number->holders)
        return;
    if (number->placed)
        engine->table->release(engine, number);
    number->placed = false;
}

void number_store(struct engine *engine, struct slice to, const uint64_t *limbs) {
    require_inside(engine, to);
    if (counting(engine))
        engine->status = engine->table->store(engine, to, limbs);
}

void number_load(struct engine *engine, uint64_t *limbs, struct slice from) {
    require_inside(engine, from);
    if (computing(engine))
        engine->status = engine->table->load(engine, limbs, from);
    if (!engine_live(engine))
        memset(limbs, 0, from.count * sizeof *limbs);
}

void engine_pin(struct engine *engine, void *memory, uint64_t bytes) {
    if (engine->table->pin && computing(engine))
        engine->table->pin(engine, memory, bytes);
}

void engine_mark(struct engine *engine) {
    if (engine->table->mark && computing(engine))
        engine->status = engine->table->mark(engine);
}

void number_transfer(struct engine *engine, struct slice slice, uint64_t *limbs, bool loads) {
    require_inside(engine, slice);
    if (!engine->table->transfer && loads)
        number_load(engine, limbs, slice);
    else if (!engine->table->transfer)
        number_store(engine, slice, limbs);
    else if (computing(engine))
        engine->status = engine->table->transfer(engine, slice, limbs, loads);
}

milu_status engine_transferred(struct engine *engine) {
    if (engine->table->transferred && computing(engine))
        engine->status = engine->table->transferred(engine);
    return engine->status;
}

uint64_t number_limb(struct engine *engine, struct number *number, uint64_t index) {
    uint64_t limb = 0;
    number_load(engine, &limb, (struct slice){number, index, 1});
    return limb;
}

uint64_t number_residue(struct engine *engine, struct number *number) {
    return slice_residue(engine, slice_all(number));
}

uint64_t slice_residue(struct engine *engine, struct slice of) {
    uint64_t residue = 0;
    require_inside(engine, of);
    if (counting(engine))
        engine->status = engine->table->residue(engine, &residue, of);
    return residue;
}

void number_flip_bit(struct engine *engine, struct number *number, uint64_t bit) {
    uint64_t limb = number_limb(engine, number, bit / 64) ^ UINT64_C(1) << bit % 64;
    number_store(engine, (struct slice){number, bit / 64, 1}, &limb);
}

static struct number *combine(struct engine *engine, struct number *result, struct addend a,
                              struct addend b, bool subtract) {
    require_inside(engine, a.value);
    require_inside(engine, b.value);
    if (counting(engine))
        engine->status = engine->table->combine(engine, result, a, b, subtract);
    return result;
}

struct number *number_from(struct engine *engine, uint64_t limbs, struct addend a) {
    return number_sum(engine, limbs, a, addend_word(0, 0));
}

struct number *number_sum(struct engine *engine, uint64_t limbs, struct addend a, struct addend b) {
    return combine(engine, number_create(engine, limbs), a, b, false);
}

struct number *number_difference(struct engine *engine, uint64_t limbs, struct addend a,
                                 struct addend b) {
    return combine(engine, number_create(engine, limbs), a, b, true);
}

void number_sum_into(struct engine *engine, struct number *result, struct addend a,
                     struct addend b) {
    combine(engine, result, a, b, false);
}

void number_multiply(struct engine *engine, struct number **results, uint64_t *below,
                     const struct slice *operands, const struct product_shape *shape) {
    for (unsigned i = 0; i < shape->results; i++)
        results[i] = number_create(engine, shape->result[i].count);
    number_multiply_into(engine, results, below, operands, shape);
}

void number_multiply_into(struct engine *engine, struct number *const *results, uint64_t *below,
                          const struct slice *operands, const struct product_shape *shape) {
    for (unsigned i = 0; i < shape->operands; i++) {
        require_inside(engine, operands[i]);
        engine_require(engine, operands[i].count && operands[i].count == shape->operand[i].limbs,
                       "the operands of a product to have the sizes of its shape");
    }
    engine_require(engine, cyclic_length_max(shape) <= engine->setup.product_limbs,
                   "no product to be longer than the engine was opened for");
    struct engine_dry_call call = {number_shape_digest(shape), engine->arena.held, engine->cost};
    if (!ready(engine) || already_counted(engine, call.digest))
        return;
    engine->status = engine->table->multiply(engine, results, below, operands, shape);
    note_counted(engine, call);
}

struct product_shape number_product_shape(enum product_mode mode, struct slice a, struct slice b,
                                          uint64_t first, uint64_t count) {
    bool square = a.number == b.number && a.first == b.first && a.count == b.count;
    return (struct product_shape){
        .mode = mode,
        .operands = square ? 1 : 2,
        .results = 1,
        .operand = {{a.count, 0}, {b.count, 0}},
        .result = {{1, {{0, square ? 0 : 1}}, first, count}},
    };
}

struct number *number_product(struct engine *engine, enum product_mode mode, struct slice a,
                              struct slice b, uint64_t first, uint64_t count) {
    struct product_shape shape = number_product_shape(mode, a, b, first, count);
    struct number *result = NULL;
    number_multiply(engine, &result, NULL, (struct slice[]){a, b}, &shape);
    return result;
}

void number_sum_terms(struct engine *engine, struct number *sums[PQT_PARTS],
                      struct term_range terms, struct common_factor factor, bool with_p) {
    engine_require(engine,
                   terms.first >= 1 && terms.first < terms.last && terms.last <= TERM_MAX &&
                       terms_count(terms) % TERM_UNIT == 0,
                   "whole units of terms");
    engine_require(engine, !factor.units || terms_suit(terms, factor),
                   "terms that suit their common factor");
    struct pqt_limbs limbs =
        pqt_limbs_with_p(terms_limbs_less(terms, terms_removed_bits(terms, factor)), with_p);
    for (unsigned part = 0; part < PQT_PARTS; part++)
        sums[part] = limbs.of[part] ? number_create(engine, limbs.of[part]) : NULL;
    if (ready(engine))
        engine->status = engine->table->sum_terms(engine, sums, terms, factor);
}

void number_convert(struct engine *engine, const struct digit_stream *stream, struct number *node,
                    const struct radix_tree *tree, unsigned level) {
    struct engine_dry_call call = {mix(mix(0, tree->leaf_digits), level), engine->arena.held,
                                   engine->cost};
    if (!ready(engine) || already_counted(engine, call.digest))
        return;
    engine->status = engine->table->convert(engine, stream, node, tree, level);
    note_counted(engine, call);
}

struct number *number_merge_words(struct engine *engine, struct number *words,
                                  const struct radix_tree *tree, unsigned level) {
    struct number *node = number_create(engine, tree->leaf_digits / WORD_DIGITS << level);
    engine_require(engine, engine->table->merge_words && words->limbs <= node->limbs,
                   "an engine that merges words, and a node that holds them");
    if (ready(engine))
        engine->status = engine->table->merge_words(engine, node, words, tree, level);
    return node;
}
