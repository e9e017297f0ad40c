#include "engine/out_of_core/state.h"

static struct engine_needs probe(const struct out_of_core *ooc, engine_program *program,
                                 const void *self) {
    struct engine_needs needs;
    milu_status status = engine_dry_run(&needs, ooc->config.open, &ooc->inner_setup, program, self);
    return status == MILU_OK ? needs : (struct engine_needs){.capacity = UINT64_MAX};
}

/* Sizing a workspace is slow, and a run repeats a few calls many times. */
static struct engine_needs probe_cached(struct out_of_core *ooc, uint64_t digest,
                                        engine_program *program, const void *self) {
    struct probe_answer *answer = &ooc->answers[digest % PROBE_ANSWERS];
    if (answer->digest != digest || !answer->needs.capacity)
        *answer = (struct probe_answer){digest, probe(ooc, program, self)};
    return answer->needs;
}

struct engine_needs probe_multiply(struct out_of_core *ooc, const struct product_shape *shape) {
    return probe_cached(ooc, number_shape_digest(shape), engine_program_multiply, shape);
}

struct piece_call {
    struct piece_buffers buffers;
    unsigned slots;
};

/* No piece is longer, or has more products in a limb. */
static void multiply_piece(struct engine *engine, const void *self) {
    const struct piece_call *call = self;
    const uint64_t *block = call->buffers.block;
    for (unsigned slot = 0; slot < 2 * call->slots; slot++)
        number_create(engine, block[slot % 2]);
    struct number *product = number_create(engine, call->buffers.product);
    uint64_t shorter = word_min(word_min(block[0], block[1]), product->limbs / 2);
    struct slice factors[] = {
        {number_create(engine, product->limbs + 1), 0, product->limbs - shorter},
        {number_create(engine, product->limbs + 1), 0, shorter}};
    struct product_shape shape = product_plain(factors[0].count, shorter);
    number_multiply_into(engine, &product, NULL, factors, &shape);
}

struct engine_needs probe_piece(struct out_of_core *ooc, struct piece_buffers buffers) {
    return probe_cached(ooc, digest(&buffers, sizeof buffers), multiply_piece,
                        &(struct piece_call){buffers, ooc_block_slots(ooc)});
}

struct sum_call {
    struct term_range terms;
    struct common_factor factor;
    bool with_p;
};

static void sum_terms(struct engine *engine, const void *self) {
    struct sum_call call = *(const struct sum_call *)self;
    struct number *sums[PQT_PARTS];
    if (call.factor.inverse)
        call.factor.inverse = number_create(engine, call.factor.inverse->limbs);
    number_sum_terms(engine, sums, call.terms, call.factor, call.with_p);
}

struct engine_needs probe_sum_terms(struct out_of_core *ooc, struct term_range terms,
                                    struct common_factor factor, bool with_p) {
    return probe(ooc, sum_terms, &(struct sum_call){terms, factor, with_p});
}

struct convert_call {
    uint64_t leaf_digits;
    unsigned level;
};

static void convert(struct engine *engine, const void *self) {
    const struct convert_call *call = self;
    struct radix_tree tree = {.leaf_digits = call->leaf_digits};
    for (unsigned below = 0; below < call->level; below++)
        tree.power[below] = number_create(engine, radix_power_limbs(call->leaf_digits << below));
    struct number *node = number_create(engine, radix_limbs(call->leaf_digits << call->level));
    number_convert(engine, &(struct digit_stream){0}, node, &tree, call->level);
}

struct engine_needs probe_convert(struct out_of_core *ooc, uint64_t leaf_digits, unsigned level) {
    return probe_cached(ooc, leaf_digits * RADIX_LEVELS_MAX + level, convert,
                        &(struct convert_call){leaf_digits, level});
}
