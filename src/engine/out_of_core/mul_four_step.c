#include "engine/out_of_core/mul_four_step.h"

#include <gmp.h>

#include "engine/out_of_core/passes.h"
#include "store/stream.h"

static void release_plane(struct tiled *tiled, unsigned prime, unsigned index) {
    blob_spare(tiled->job->store, tiled->plane[prime][index].blob);
    tiled->plane[prime][index] = (struct plane){0};
}

/* Leaves only the results' planes for these primes. */
static milu_status multiply_modulo(struct tiled *tiled, unsigned first, unsigned last) {
    const struct four_step_layout *layout = tiled->layout;
    const struct product_shape *shape = &layout->shape;

    for (unsigned prime = first; prime < last; prime++)
        for (unsigned i = 0; i < four_step_planes(layout); i++)
            TRY(blob_reuse(tiled->job->store, &tiled->plane[prime][i].blob,
                           tiled->plane_bytes / sizeof(uint64_t), tiled->job->pooled));
    for (unsigned i = 0; i < shape->operands; i++)
        TRY(tiled_forward(tiled, i, first, last));
    for (unsigned prime = first; prime < last; prime++) {
        TRY(tiled_convolve(tiled, prime));
        for (unsigned i = shape->results; i < shape->operands; i++)
            release_plane(tiled, prime, i);
    }
    return MILU_OK;
}

/* Adds a row's carry at the start of the next row. What falls below the view is dropped. */
static void add_carry(struct tiled *tiled, struct four_step_carry carry, uint64_t at) {
    struct store *store = tiled->job->store;
    struct lane *lane = &store->io_pool.lanes[0];
    uint64_t limbs[PAGE_LIMBS];
    for (; at < tiled->number.shift + tiled->number.count && !lane->error &&
           !mpn_zero_p(carry.limb, FOUR_STEP_CARRY_LIMBS);
         at += PAGE_LIMBS) {
        view_read(store, lane, limbs, tiled->number, at, PAGE_LIMBS);
        carry = (struct four_step_carry){
            {mpn_add(limbs, limbs, PAGE_LIMBS, carry.limb, FOUR_STEP_CARRY_LIMBS)}};
        view_write(store, lane, tiled->number, at, limbs, PAGE_LIMBS);
    }
}

/* Limbs [first, first + count) of a result, less any carry from the limbs below them. */
static milu_status recombine(struct tiled *tiled, struct blob **to, unsigned result, uint64_t first,
                             uint64_t count) {
    const struct four_step_layout *layout = tiled->layout;
    struct store *store = tiled->job->store;
    uint64_t row_limbs = tile_limbs(layout, layout->columns);
    uint64_t inside = word_min(count, sub_saturating(layout->rows * row_limbs, first));
    TRY(blob_create(store, to, count, tiled->job->pooled));
    TRY(tiled_inverse(tiled, (struct view){.blob = *to, .count = inside, .shift = first}, result));
    for (unsigned prime = 0; prime < layout->primes; prime++)
        release_plane(tiled, prime, result);
    if (store->setup.dry)
        return MILU_OK;
    for (uint64_t row = 1; row < layout->rows; row++)
        add_carry(tiled, tiled->carries[row - 1], row * row_limbs);
    TRY(store_poll(store));
    return stream_zero(store, (struct view){.blob = *to, .first = inside, .count = count - inside});
}

/* An exact window needs every carry from below it, so it is cut from the whole of the low limbs. */
static milu_status finish_result(struct tiled *tiled, unsigned result) {
    const struct tiled_job *job = tiled->job;
    enum product_mode mode = tiled->layout->shape.mode;
    struct product_window window = tiled->layout->shape.result[result];
    if (mode == PRODUCT_CHECKED)
        *job->below = 0;
    if (mode == PRODUCT_WRAPPED || window.first == 0)
        return recombine(tiled, job->result[result], result, window.first, window.count);
    struct blob *low = NULL;
    milu_status status = recombine(tiled, &low, result, 0, window.first + window.count);
    if (status == MILU_OK && mode == PRODUCT_CHECKED)
        status = stream_residue(job->store, job->below,
                                (struct view){.blob = low, .count = window.first});
    if (status == MILU_OK)
        status = blob_create(job->store, job->result[result], window.count, job->pooled);
    if (status == MILU_OK)
        status =
            stream_copy(job->store, *job->result[result],
                        (struct view){.blob = low, .first = window.first, .count = window.count});
    blob_release(job->store, low);
    return status;
}

static milu_status multiply(struct tiled *tiled) {
    const struct four_step_layout *layout = tiled->layout;
    uint64_t room = tiled->job->transform_bytes / tiled->plane_bytes;
    for (unsigned first = 0, last; first < layout->primes; first = last) {
        uint64_t primes = sub_saturating(room, (uint64_t)first * layout->shape.results) /
                          four_step_planes(layout);
        last = (unsigned)word_min(layout->primes, first + word_max(1, primes));
        TRY(multiply_modulo(tiled, first, last));
    }
    for (unsigned result = 0; result < layout->shape.results; result++)
        TRY(finish_result(tiled, result));
    return MILU_OK;
}

milu_status tiled_multiply(const struct tiled_job *job) {
    const struct four_step_layout *layout = job->call.layout;
    struct tiled tiled = {
        .job = job, .layout = layout, .panels = ceil_div(layout->columns, layout->width)};
    tiled.plane_bytes = layout->rows * layout->columns * layout->element_bytes;
    milu_status status = multiply(&tiled);
    for (unsigned prime = 0; prime < layout->primes; prime++)
        for (unsigned i = 0; i < PRODUCT_OPERANDS_MAX; i++)
            release_plane(&tiled, prime, i);
    return status;
}
