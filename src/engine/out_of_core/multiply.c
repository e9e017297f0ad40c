/* A job runs whole in the inner engine if it can. If not, it goes there a result or a piece at a
 * time, or through the tile table, whichever transforms less. */
#include <math.h>
#include <stddef.h>

#include "engine/out_of_core/mul_four_step.h"
#include "engine/out_of_core/state.h"

/* Limbs of workspace for each limb of cycle. With less, an inner engine cuts the job into slow
 * pieces of its own, and results that share a job do better one by one. */
enum { ROOM_FOR_ONE = 2, ROOM_FOR_SEVERAL = 4 };

static double transformed_limbs(const struct product_shape *shape) {
    return (double)(shape->operands + shape->results) * (double)cyclic_length_max(shape);
}

static bool fits_inside(struct layer *layer, const struct product_shape *shape) {
    uint64_t limbs =
        cyclic_length_max(shape) * (shape->results == 1 ? ROOM_FOR_ONE : ROOM_FOR_SEVERAL);
    for (unsigned i = 0; i < shape->operands; i++)
        limbs += shape->operand[i].limbs;
    for (unsigned i = 0; i < shape->results; i++)
        limbs += shape->result[i].count;
    uint64_t capacity = layer->inner_setup.capacity;
    return limbs <= capacity / sizeof(uint64_t) && probe_multiply(layer, shape) <= capacity;
}

milu_status layer_multiply_inside(struct layer *layer, struct number *const *results,
                                  uint64_t *below, const struct slice *operands,
                                  const struct product_shape *shape) {
    struct visit visit;
    struct number *made[PRODUCT_RESULTS_MAX];
    TRY(layer_enter(layer, &visit, operands, shape->operands, probe_multiply(layer, shape)));
    if (layer->engine.setup.dry)
        for (unsigned i = 0; i < shape->results; i++)
            made[i] = number_create(layer->inner, results[i]->limbs);
    else
        number_multiply(layer->inner, made, below, visit.slices, shape);
    for (unsigned i = 0; i < shape->results; i++)
        layer_home(layer, results[i])->inner = made[i];
    return layer_leave(layer, &visit);
}

static milu_status multiply_in_passes(struct layer *layer, struct number *const *results,
                                      uint64_t *below, const struct slice *operands,
                                      const struct four_step_layout *layout) {
    struct tiled_job job = {.store = layer->store,
                            .table = layer->disk.four_step,
                            .pooled = layer_pooled(layer),
                            .transform_bytes = layer->disk.transform_bytes};
    for (unsigned i = 0; i < layout->shape.operands; i++)
        TRY(layer_view(layer, &job.operand[i], operands[i], layout->shape.operand[i].shift));
    for (unsigned i = 0; i < layout->shape.results; i++)
        job.result[i] = &layer_home(layer, results[i])->blob;
    TRY(layer_lend(layer));
    job.call = (struct four_step_call){layer->four_step_state, layer->engine.setup.context, layout,
                                       layer->four_step_memory};
    job.below = below;
    return tiled_multiply(&job);
}

milu_status layer_multiply(struct engine *engine, struct number *const *results, uint64_t *below,
                           const struct slice *operands, const struct product_shape *shape) {
    struct layer *layer = (struct layer *)engine;
    if (fits_inside(layer, shape))
        return layer_multiply_inside(layer, results, below, operands, shape);

    double cost = 0;
    for (unsigned i = 0; i < shape->results; i++) {
        struct product_part part = product_part_of(shape, i);
        cost += fits_inside(layer, &part.shape) ? transformed_limbs(&part.shape)
                                                : grid_cost(layer, &part.shape);
    }
    struct four_step_layout layout;
    if (cost > layer->disk.four_step_slowdown * transformed_limbs(shape) &&
        layer->disk.four_step->plan(
            &layout, layer->four_step_state, shape, engine->setup.context->threads, TILED_BUFFERS,
            sub_saturating(layer->disk.four_step_bytes, TILED_PADDING_BYTES)))
        return multiply_in_passes(layer, results, below, operands, &layout);
    if (isinf(cost))
        return context_fail(engine->setup.context, MILU_NO_MEMORY,
                            "the memory is too small for the passes of a product; allow more");

    for (unsigned i = 0; i < shape->results; i++) {
        struct product_part part = product_part_of(shape, i);
        struct slice used[PRODUCT_OPERANDS_MAX];
        for (unsigned j = 0; j < part.shape.operands; j++)
            used[j] = operands[part.source[j]];
        TRY(fits_inside(layer, &part.shape)
                ? layer_multiply_inside(layer, &results[i], below, used, &part.shape)
                : grid_multiply(layer, results[i], below, used, &part.shape));
    }
    return MILU_OK;
}
