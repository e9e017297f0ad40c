#include "engine/out_of_core/mul_four_step.h"

#include "base/gmp_guarded.h"
#include "engine/out_of_core/passes.h"
#include "store/stream.h"

static void release_plane(struct four_step_run *run, unsigned prime, unsigned index) {
    blob_spare(run->job->store, run->plane[prime][index].blob);
    run->plane[prime][index] = (struct plane){0};
}

static milu_status create_plane(struct four_step_run *run, unsigned prime, unsigned index) {
    struct plane *plane = &run->plane[prime][index];
    plane->prime = prime;
    return blob_reuse(run->job->store, &plane->blob, plane_bytes(&run->format) / sizeof(uint64_t));
}

/* The forward and convolve passes for primes `first` to `last` - 1. Only the results' planes are
 * kept. */
static milu_status multiply_modulo(struct four_step_run *run, unsigned first, unsigned last) {
    const struct four_step_layout *layout = run->layout;
    const struct product_shape *shape = &layout->shape;

    for (unsigned prime = first; prime < last; prime++)
        for (unsigned i = 0; i < product_arrays(&layout->shape); i++)
            TRY(create_plane(run, prime, i));
    for (unsigned i = 0; i < shape->operands; i++)
        TRY(pass_forward(run, i, first, last));
    for (unsigned prime = first; prime < last; prime++) {
        TRY(pass_convolve(run, prime));
        for (unsigned i = shape->results; i < shape->operands; i++)
            release_plane(run, prime, i);
    }
    return MILU_OK;
}

/* Adds a row's carry at the start of the next row. What falls below the view is dropped. */
static void add_carry(struct four_step_run *run, struct four_step_carry carry, uint64_t at) {
    struct store *store = run->job->store;
    struct io_channel *channel = &store->io_pool.channels[0];
    uint64_t limbs[PAGE_LIMBS];
    for (; at < run->number.shift + run->number.count && !channel->error &&
           !mpn_zero_p(carry.limb, FOUR_STEP_CARRY_LIMBS);
         at += PAGE_LIMBS) {
        view_read(store, channel, limbs, run->number, at, PAGE_LIMBS);
        carry = (struct four_step_carry){
            {mpn_add(limbs, limbs, PAGE_LIMBS, carry.limb, FOUR_STEP_CARRY_LIMBS)}};
        view_write(store, channel, run->number, at, limbs, PAGE_LIMBS);
    }
}

/* Limbs [first, first + count) of a result, less any carry from the limbs below them. */
static milu_status recombine(struct four_step_run *run, struct blob **to, unsigned result,
                             uint64_t first, uint64_t count) {
    const struct four_step_layout *layout = run->layout;
    struct store *store = run->job->store;
    uint64_t row_limbs = four_step_limbs(layout, layout->columns);
    uint64_t inside = word_min(count, sub_saturating(layout->rows * row_limbs, first));
    TRY(blob_create(store, to, count, BLOB_ANYWHERE));
    TRY(pass_backward(run, (struct view){.blob = *to, .count = inside, .shift = first}, result));
    for (unsigned prime = 0; prime < layout->primes; prime++)
        release_plane(run, prime, result);
    if (store->setup.dry)
        return MILU_OK;
    for (uint64_t row = 1; row < layout->rows; row++)
        add_carry(run, run->carries[row - 1], row * row_limbs);
    TRY(store_poll(store));
    return stream_zero(store, (struct view){.blob = *to, .first = inside, .count = count - inside});
}

/* An exact window needs every carry from below it, so it is cut from the whole of the low limbs. */
static milu_status finish_result(struct four_step_run *run, unsigned result) {
    const struct four_step_job *job = run->job;
    enum product_mode mode = run->layout->shape.mode;
    struct product_window window = run->layout->shape.result[result];
    if (mode == PRODUCT_CHECKED)
        *job->below = 0;
    if (mode == PRODUCT_WRAPPED || window.first == 0)
        return recombine(run, job->result[result], result, window.first, window.count);
    struct blob *low = NULL;
    milu_status status = recombine(run, &low, result, 0, window.first + window.count);
    if (status == MILU_OK && mode == PRODUCT_CHECKED)
        status = stream_residue(job->store, job->below,
                                (struct view){.blob = low, .count = window.first});
    if (status == MILU_OK)
        status = blob_create(job->store, job->result[result], window.count, BLOB_ANYWHERE);
    if (status == MILU_OK)
        status =
            stream_copy(job->store, *job->result[result],
                        (struct view){.blob = low, .first = window.first, .count = window.count});
    blob_release(job->store, low);
    return status;
}

/* Takes as many primes at a time as the disk's budget allows, beside the other files and the
 * results of the earlier primes. */
static milu_status multiply(struct four_step_run *run) {
    const struct four_step_layout *layout = run->layout;
    uint64_t planes_max =
        sub_saturating(run->job->disk_budget, run->job->store->held) / plane_bytes(&run->format);
    for (unsigned first = 0, last; first < layout->primes; first = last) {
        uint64_t primes = sub_saturating(planes_max, (uint64_t)first * layout->shape.results) /
                          product_arrays(&layout->shape);
        last = (unsigned)word_min(layout->primes, first + word_max(1, primes));
        TRY(multiply_modulo(run, first, last));
    }
    for (unsigned result = 0; result < layout->shape.results; result++)
        TRY(finish_result(run, result));
    return MILU_OK;
}

milu_status four_step_multiply(const struct four_step_job *job) {
    const struct four_step_layout *layout = job->call.layout;
    struct four_step_run run = {.job = job,
                                .layout = layout,
                                .format = plane_format_of(job->store, job->table, &job->call),
                                .panels = ceil_div(layout->columns, layout->width)};
    milu_status status = multiply(&run);
    for (unsigned prime = 0; prime < layout->primes; prime++)
        for (unsigned i = 0; i < PRODUCT_OPERANDS_MAX; i++)
            release_plane(&run, prime, i);
    return status;
}
