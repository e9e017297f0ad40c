#include <stddef.h>

#include "engine/out_of_core/state.h"

/* Reads the peak of the calls since the last time, and forgets them. */
static uint64_t conclude(struct engine *probe) {
    uint64_t bytes = probe->status == MILU_OK ? probe->peak : UINT64_MAX;
    for (struct number *n = probe->numbers; n < probe->numbers + ENGINE_NUMBERS_MAX; n++)
        if (n->taken)
            number_release(probe, n);
    for (unsigned i = 0; i < ENGINE_DRY_CALLS; i++)
        probe->already_counted[i].digest = 0;
    probe->peak = 0;
    probe->status = MILU_OK;
    return bytes;
}

/* Where the answer for a call is kept; it is 0 until it is known. */
static uint64_t *answer_for(struct layer *layer, uint64_t digest) {
    unsigned slot = digest % LAYER_ANSWERS;
    if (layer->answers[slot].digest != digest)
        layer->answers[slot].bytes = 0;
    layer->answers[slot].digest = digest;
    return &layer->answers[slot].bytes;
}

uint64_t probe_multiply(struct layer *layer, const struct product_shape *shape) {
    uint64_t *answer = answer_for(layer, number_shape_digest(shape));
    if (*answer)
        return *answer;
    struct slice operands[PRODUCT_OPERANDS_MAX];
    struct number *results[PRODUCT_RESULTS_MAX];
    uint64_t below;
    for (unsigned i = 0; i < shape->operands; i++)
        operands[i] = slice_all(number_create(layer->probe, shape->operand[i].limbs));
    number_multiply(layer->probe, results, &below, operands, shape);
    return *answer = conclude(layer->probe);
}

uint64_t probe_sum_terms(struct layer *layer, struct term_range terms, struct common_factor factor,
                         bool with_p) {
    struct number *sums[SUM_PARTS];
    if (factor.inverse)
        factor.inverse = number_create(layer->probe, factor.inverse->limbs);
    number_sum_terms(layer->probe, sums, terms, factor, with_p);
    return conclude(layer->probe);
}

uint64_t probe_convert(struct layer *layer, uint64_t leaf_digits, unsigned level) {
    uint64_t *answer = answer_for(layer, leaf_digits * RADIX_LEVELS_MAX + level);
    if (*answer)
        return *answer;
    struct radix_tree tree = {.leaf_digits = leaf_digits};
    for (unsigned below = 0; below < level; below++)
        tree.power[below] = number_create(layer->probe, radix_power_limbs(leaf_digits << below));
    struct number *node = number_create(layer->probe, radix_limbs(leaf_digits << level));
    number_convert(layer->probe, &(struct digit_stream){0}, node, &tree, level);
    return *answer = conclude(layer->probe);
}
