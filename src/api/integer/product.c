#include "api/integer/product.h"

#include "engine/number.h"

/* The host takes the operands' residues while a card is still at work. */
static bool passes_check(struct engine *engine, const struct integer_cache *cache,
                         const struct product *in, struct number *result) {
    struct limb_span spans[] = {
        {in->result, result->limbs}, {in->a, in->a_limbs}, {in->b, in->b_limbs}};
    uint64_t residues[3];
    unsigned operands = product_is_square(in) ? 1 : 2;
    if (!engine->in_place)
        operation_residues(cache, residues + 1, spans + 1, operands);
    else if (in->b_limbs < engine->setup.tuning.fft_min)
        return true; /* GMP made it */
    number_deliver(engine, in->result, result);
    operation_residues(cache, residues, spans, engine->in_place ? 1 + operands : 1);
    return residues[0] == residue54_multiply(residues[1], residues[operands]);
}

static bool multiply(struct engine *engine, const struct integer_cache *cache, const void *self) {
    const struct product *in = self;
    struct number *a = number_input(engine, in->a, in->a_limbs);
    struct number *b =
        product_is_square(in) ? number_hold(a) : number_input(engine, in->b, in->b_limbs);
    struct number *result = number_output(engine, in->result, in->a_limbs + in->b_limbs);
    struct slice factors[] = {slice_all(a), slice_all(b)};
    struct product_shape shape =
        number_product_shape(PRODUCT_EXACT, factors[0], factors[1], 0, result->limbs);
    number_multiply_into(engine, &result, NULL, factors, &shape);
    bool right = engine_live(engine) && passes_check(engine, cache, in, result);
    number_release(engine, result);
    number_release(engine, b);
    number_release(engine, a);
    return right;
}

struct operation product_operation(const struct product *product) {
    uint64_t limbs = product->a_limbs + product->b_limbs;
    return (struct operation){"the product", limbs, limbs * sizeof(uint64_t), multiply, product};
}
