/* Chooses how to multiply. A job runs whole in the inner engine if it fits. If not, it goes there
 * one result at a time, as a blocked product where need be, or else through the four-step
 * transform, whichever costs less. */
#include <math.h>
#include <stddef.h>

#include "engine/out_of_core/mul_four_step.h"
#include "engine/out_of_core/state.h"

/* Limbs of workspace for each limb of cyclic_length, for a job with one result or several. With
 * less, the inner engine falls back on methods that are slower than cutting the job here. */
enum { WORKSPACE_FOR_ONE = 2, WORKSPACE_FOR_SEVERAL = 4 };

static double transformed_limbs(const struct product_shape *shape) {
    return (double)(shape->operands + shape->results) * (double)cyclic_length_max(shape);
}

static bool fits_inside(struct out_of_core *ooc, const struct product_shape *shape) {
    uint64_t limbs = cyclic_length_max(shape) *
                     (shape->results == 1 ? WORKSPACE_FOR_ONE : WORKSPACE_FOR_SEVERAL);
    for (unsigned i = 0; i < shape->operands; i++)
        limbs += shape->operand[i].limbs;
    for (unsigned i = 0; i < shape->results; i++)
        limbs += shape->result[i].count;
    uint64_t capacity = ooc->inner_setup.capacity;
    return limbs <= capacity / sizeof(uint64_t) && probe_multiply(ooc, shape) <= capacity;
}

milu_status ooc_multiply_inside(struct out_of_core *ooc, struct number *const *results,
                                uint64_t *below, const struct slice *operands,
                                const struct product_shape *shape) {
    struct visit visit;
    struct number *made[PRODUCT_RESULTS_MAX];
    TRY(residency_enter(ooc, &visit, operands, shape->operands, probe_multiply(ooc, shape)));
    if (ooc->engine.setup.dry)
        for (unsigned i = 0; i < shape->results; i++)
            made[i] = number_create(ooc->inner, results[i]->limbs);
    else
        number_multiply(ooc->inner, made, below, visit.slices, shape);
    for (unsigned i = 0; i < shape->results; i++)
        residency_of(ooc, results[i])->inner = made[i];
    return residency_leave(ooc, &visit);
}

static milu_status multiply_four_step(struct out_of_core *ooc, struct number *const *results,
                                      uint64_t *below, const struct slice *operands,
                                      const struct four_step_layout *layout) {
    struct four_step_job job = {.store = ooc->store,
                                .table = ooc->config.four_step,
                                .pooled = ooc_pooled(ooc),
                                .disk_budget = ooc->config.disk_budget};
    for (unsigned i = 0; i < layout->shape.operands; i++)
        TRY(residency_view(ooc, &job.operand[i], operands[i], layout->shape.operand[i].shift));
    for (unsigned i = 0; i < layout->shape.results; i++)
        job.result[i] = &residency_of(ooc, results[i])->blob;
    TRY(residency_map_four_step(ooc));
    job.call = (struct four_step_call){ooc->four_step_state, ooc->engine.setup.context, layout,
                                       ooc->four_step_memory};
    job.below = below;
    return four_step_multiply(&job);
}

milu_status ooc_multiply(struct engine *engine, struct number *const *results, uint64_t *below,
                         const struct slice *operands, const struct product_shape *shape) {
    struct out_of_core *ooc = (struct out_of_core *)engine;
    if (fits_inside(ooc, shape))
        return ooc_multiply_inside(ooc, results, below, operands, shape);

    double cost = 0;
    for (unsigned i = 0; i < shape->results; i++) {
        struct product_part part = product_part_of(shape, i);
        cost += fits_inside(ooc, &part.shape) ? transformed_limbs(&part.shape)
                                              : ooc_blocked_cost(ooc, &part.shape);
    }
    struct four_step_layout layout;
    if (cost > ooc->config.four_step_slowdown * transformed_limbs(shape) &&
        ooc->config.four_step->plan(
            &layout, ooc->four_step_state, shape, engine->setup.context->threads, FOUR_STEP_BUFFERS,
            sub_saturating(ooc->config.four_step_bytes, FOUR_STEP_PADDING_BYTES)))
        return multiply_four_step(ooc, results, below, operands, &layout);
    if (isinf(cost))
        return context_fail(engine->setup.context, MILU_NO_MEMORY,
                            "the memory is too small for the passes of a product; allow more");

    for (unsigned i = 0; i < shape->results; i++) {
        struct product_part part = product_part_of(shape, i);
        struct slice used[PRODUCT_OPERANDS_MAX];
        for (unsigned j = 0; j < part.shape.operands; j++)
            used[j] = operands[part.source[j]];
        TRY(fits_inside(ooc, &part.shape)
                ? ooc_multiply_inside(ooc, &results[i], below, used, &part.shape)
                : ooc_blocked_multiply(ooc, results[i], below, used, &part.shape));
    }
    return MILU_OK;
}
