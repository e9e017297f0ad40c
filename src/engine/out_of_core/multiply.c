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

/* A product this many times shorter than the inner engine's longest runs there at its usual speed.
 */
enum { TYPICAL_PRODUCT_SHARE = 8 };

static double transformed_limbs(const struct product_shape *shape) {
    return (double)(shape->operands + shape->results) * (double)cyclic_length_max(shape);
}

static bool fits_inside(struct out_of_core *ooc, const struct product_shape *shape) {
    uint64_t limbs = cyclic_length_max(shape) *
                     (shape->results == 1 ? WORKSPACE_FOR_ONE : WORKSPACE_FOR_SEVERAL);
    for (unsigned i = 0; i < shape->operands; i++)
        limbs += shape->operand[i].limbs;
    uint64_t longest = cyclic_length_max(shape);
    for (unsigned i = 0; i < shape->results; i++) {
        limbs += shape->result[i].count;
        longest = word_max(longest, shape->result[i].count);
    }
    uint64_t capacity = ooc->inner_setup.capacity;
    return limbs <= capacity / sizeof(uint64_t) && longest <= ooc->limbs_max &&
           probe_multiply(ooc, shape).capacity <= capacity;
}

static milu_status multiply_inside(struct out_of_core *ooc, struct number *const *results,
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

static double four_step_arithmetic_seconds(struct out_of_core *ooc,
                                           const struct product_shape *shape) {
    uint64_t half = ooc->inner_setup.product_limbs / TYPICAL_PRODUCT_SHARE / 2 + 1;
    struct product_shape typical = product_plain(half, half);
    return ooc->config.costs.four_step_slowdown * probe_multiply(ooc, &typical).cost.seconds *
           transformed_limbs(shape) / transformed_limbs(&typical);
}

static uint64_t planes_bytes(const struct four_step_layout *layout, unsigned arrays) {
    return four_step_plane_bytes(layout) * layout->primes * arrays;
}

/* What each byte costs on the disk, for data of this size. Nothing, if the pool can hold the data.
 */
static double disk_seconds(const struct out_of_core *ooc, uint64_t bytes) {
    return ooc->store->setup.folders.count && bytes > ooc->store->setup.pool_bytes
               ? ooc->config.costs.disk_seconds
               : 0;
}

/* Every plane goes to the store and comes back. */
static double four_step_seconds(struct out_of_core *ooc, const struct four_step_layout *layout) {
    const struct product_shape *shape = &layout->shape;
    double moved = 2 * (double)planes_bytes(layout, shape->operands + shape->results);
    return fmax(four_step_arithmetic_seconds(ooc, shape), moved * ooc->config.costs.bus_seconds) +
           moved * disk_seconds(ooc, planes_bytes(layout, product_arrays(shape)));
}

static milu_status multiply_four_step(struct out_of_core *ooc, struct number *const *results,
                                      uint64_t *below, const struct slice *operands,
                                      const struct four_step_layout *layout) {
    const struct product_shape *shape = &layout->shape;
    uint64_t limbs_handed = 0;
    struct four_step_job job = {.store = ooc->store,
                                .table = ooc->config.four_step,
                                .disk_budget = ooc->config.disk_budget,
                                .limbs_handed = &limbs_handed};
    TRY(residency_begin(ooc, operands, shape->operands));
    for (unsigned i = 0; i < shape->operands; i++)
        TRY(residency_view(ooc, &job.operand[i], operands[i], shape->operand[i].shift));
    for (unsigned i = 0; i < shape->results; i++)
        job.result[i] = &residency_of(ooc, results[i])->blob;
    struct four_step_memory memory;
    TRY(residency_ready_four_step(ooc, &memory, layout));
    TRY(pool_make_room(ooc, planes_bytes(layout, product_arrays(shape))));
    job.call = (struct four_step_call){ooc->four_step_state, ooc->engine.setup.context, layout,
                                       memory.start};
    job.below = below;
    TRY(four_step_multiply(&job));
    number_release(ooc->inner, memory.borrowed);
    ooc_charge_bus(ooc, limbs_handed); /* a card's arithmetic runs beside the transfers */
    return MILU_OK;
}

/* One result of a job, made apart from the others. */
struct part {
    struct product_part job;
    bool fits;
    struct cut cut; /* if it does not fit */
};

/* Returns the seconds that it would take. */
static double plan_part(struct part *part, struct out_of_core *ooc,
                        const struct product_shape *whole, unsigned result) {
    part->job = product_part_of(whole, result);
    const struct product_shape *shape = &part->job.shape;
    part->fits = fits_inside(ooc, shape);
    if (part->fits)
        return probe_multiply(ooc, shape).cost.seconds;
    part->cut = ooc_blocked_cut(ooc, shape);
    uint64_t operand_bytes = 0;
    for (unsigned i = 0; i < shape->operands; i++)
        operand_bytes += shape->operand[i].limbs * sizeof(uint64_t);
    return part->cut.seconds +
           (double)part->cut.limbs_read * sizeof(uint64_t) * disk_seconds(ooc, operand_bytes);
}

milu_status ooc_multiply(struct engine *engine, struct number *const *results, uint64_t *below,
                         const struct slice *operands, const struct product_shape *shape) {
    struct out_of_core *ooc = (struct out_of_core *)engine;
    if (fits_inside(ooc, shape))
        return multiply_inside(ooc, results, below, operands, shape);

    struct part parts[PRODUCT_RESULTS_MAX] = {0};
    double seconds = 0;
    for (unsigned i = 0; i < shape->results; i++)
        seconds += plan_part(&parts[i], ooc, shape, i);
    struct four_step_layout layout;
    if (seconds > four_step_arithmetic_seconds(ooc, shape) &&
        ooc->config.four_step->plan(
            &layout, ooc->four_step_state, shape, engine->setup.context->threads, FOUR_STEP_BUFFERS,
            sub_saturating(ooc->config.four_step_bytes, FOUR_STEP_PADDING_BYTES)) &&
        seconds > four_step_seconds(ooc, &layout))
        return multiply_four_step(ooc, results, below, operands, &layout);
    if (isinf(seconds))
        return context_fail(engine->setup.context, MILU_NO_MEMORY,
                            "the memory is too small for the passes of a product; allow more");

    for (unsigned i = 0; i < shape->results; i++) {
        const struct product_part *part = &parts[i].job;
        struct slice used[PRODUCT_OPERANDS_MAX];
        for (unsigned j = 0; j < part->shape.operands; j++)
            used[j] = operands[part->source[j]];
        TRY(parts[i].fits
                ? multiply_inside(ooc, &results[i], below, used, &part->shape)
                : ooc_blocked_multiply(ooc, results[i], below, used, &part->shape, &parts[i].cut));
    }
    return MILU_OK;
}
