/* Chooses how to multiply. A short job goes to the team's first rank. A long one goes through the
 * four-step transform, with as many of its results and primes at once as the memory allows. */
#include <math.h>

#include "engine/distributed/product.h"

static uint64_t largest_part_bytes(const struct engine *engine, const struct number *number) {
    struct partition partition = partition_of(engine, number);
    return arena_footprint(ceil_div(partition.limbs, partition.ranks.size));
}

static bool is_of_whole_team(const struct engine *engine, const struct number *number) {
    return number->team.size >= engine->team.size && team_has(number->team, engine->team.first);
}

/* What a rank has left, as far as all the team knows: numbers of smaller teams count only if they
 * are operands. */
static uint64_t bytes_free(const struct distributed *dist, const struct slice *operands,
                           unsigned count) {
    const struct engine *engine = &dist->engine;
    uint64_t held = 0;
    for (const struct number *each = engine->numbers; each < engine->numbers + ENGINE_NUMBERS_MAX;
         each++)
        if (each->placed && is_of_whole_team(engine, each))
            held += largest_part_bytes(engine, each);
    for (unsigned i = 0; i < count; i++)
        if (!is_of_whole_team(engine, operands[i].number))
            held += operands[i].count / engine->team.size * sizeof(uint64_t);
    return sub_saturating(dist->sharing.bytes, held);
}

static unsigned workers_for(const struct engine *engine, const struct product_shape *shape) {
    uint64_t useful = cyclic_length_max(shape) / engine->setup.tuning.part_limbs;
    return (unsigned)word_max(1, word_min(useful, engine->team.size));
}

static void multiply_on_leader(struct distributed *dist, struct number *const *results,
                               uint64_t *below, const struct slice *operands,
                               const struct product_shape *shape) {
    struct engine *engine = &dist->engine;
    struct slice own[PRODUCT_OPERANDS_MAX];
    struct number *made[PRODUCT_RESULTS_MAX] = {0};
    for (unsigned i = 0; i < shape->operands; i++)
        own[i] = leader_fetch(dist, operands[i]);
    if (engine_leads(engine))
        number_multiply(dist->local, made, below, own, shape);
    for (unsigned i = 0; i < shape->operands; i++)
        number_release(dist->local, own[i].number);
    for (unsigned i = 0; i < shape->results; i++)
        leader_deliver(dist, results[i], made[i]);
    if (shape->mode == PRODUCT_CHECKED && is_live(dist))
        engine_broadcast(engine, below, sizeof *below, engine->team.first);
}

/* Results `first` to `last` - 1 of a job as a job of their own. */
static struct product_part results_of(const struct product_shape *shape, unsigned first,
                                      unsigned last) {
    struct product_part part = {0};
    for (unsigned i = first; i < last; i++)
        product_part_add(&part, shape, shape->result[i]);
    return part;
}

static double transformed_limbs(const struct product_shape *shape) {
    return (double)(shape->operands + shape->results) * (double)cyclic_length_max(shape);
}

/* How many of the first results are best made together, with the others one at a time. They then
 * share the transforms of their operands, but all have the length of the longest. */
static unsigned results_together(struct distributed *dist, const struct product_shape *shape,
                                 uint64_t bytes) {
    unsigned best = 1;
    double least = INFINITY;
    for (unsigned together = 1; together <= shape->results; together++) {
        struct product_part part = results_of(shape, 0, together);
        struct matrix matrix;
        if (together > 1 && !(matrix_plan(&matrix, dist, &part.shape,
                                          workers_for(&dist->engine, &part.shape), bytes) &&
                              matrix.bytes <= bytes))
            break;
        double limbs = transformed_limbs(&part.shape);
        for (unsigned i = together; i < shape->results; i++) {
            part = product_part_of(shape, i);
            limbs += transformed_limbs(&part.shape);
        }
        best = limbs < least ? together : best;
        least = fmin(least, limbs);
    }
    return best;
}

/* For the model of time: a worker's share takes as long as a product of that size, and more. */
static void charge_arithmetic(struct distributed *dist, const struct matrix *matrix) {
    const struct product_shape *shape = &matrix->layout.shape;
    uint64_t half = cyclic_length_max(shape) / matrix->layout.rows + 1;
    struct product_shape row = product_plain(half, half);
    struct engine_setup setup = dist->local->setup;
    struct engine_needs needs;
    setup.product_limbs = 2 * half;
    if (engine_dry_run(&needs, dist->backend->open, &setup, engine_program_multiply, &row) ==
        MILU_OK)
        dist->engine.cost.seconds += dist->backend->spill_costs.four_step_slowdown *
                                     needs.cost.seconds * transformed_limbs(shape) /
                                     transformed_limbs(&row) / matrix->workers;
}

static void multiply_part(struct distributed *dist, struct number *const *results, uint64_t *below,
                          const struct slice *operands, const struct product_part *part,
                          uint64_t bytes) {
    struct slice used[PRODUCT_OPERANDS_MAX];
    for (unsigned i = 0; i < part->shape.operands; i++)
        used[i] = operands[part->source[i]];
    unsigned workers = workers_for(&dist->engine, &part->shape);
    struct matrix matrix;
    if (workers == 1) {
        multiply_on_leader(dist, results, below, used, &part->shape);
    } else if (engine_require(dist->local, matrix_plan(&matrix, dist, &part->shape, workers, bytes),
                              "a four-step layout for every long product")) {
        if (dist->engine.setup.dry && !is_on_host(dist))
            charge_arithmetic(dist, &matrix);
        product_multiply(dist, &matrix, results, below, used);
    }
}

milu_status distributed_multiply(struct engine *engine, struct number *const *results,
                                 uint64_t *below, const struct slice *operands,
                                 const struct product_shape *shape) {
    struct distributed *dist = (struct distributed *)engine;
    if (workers_for(engine, shape) == 1) {
        multiply_on_leader(dist, results, below, operands, shape);
    } else {
        uint64_t bytes = bytes_free(dist, operands, shape->operands);
        unsigned last = results_together(dist, shape, bytes);
        for (unsigned first = 0; first < shape->results; first = last++) {
            struct product_part part = results_of(shape, first, last);
            multiply_part(dist, results + first, below, operands, &part, bytes);
        }
    }
    TRY(distributed_status(dist));
    return engine->status;
}
