#include "engine/distributed/product.h"

#include <stdlib.h>
#include <string.h>

#include "base/os/memory_limit.h"

static bool is_worker(const struct product *product) {
    return product->index < product->matrix->workers;
}

static uint64_t plane_limbs(const struct product *product) {
    uint64_t rows = span_limbs(matrix_rows(product->matrix, product->index));
    return matrix_element_limbs(product->matrix, rows * product->layout.columns);
}

static void plane_create(struct product *product, unsigned prime, unsigned array) {
    if (plane_limbs(product))
        product->plane[prime][array] = local_create(product->dist, plane_limbs(product));
}

static void plane_release(struct product *product, unsigned prime, unsigned array) {
    number_release(product->dist->local, product->plane[prime][array]);
    product->plane[prime][array] = NULL;
}

/* After the numbers that a pass writes to have their places. */
static void buffer_open(struct product *product) {
    struct distributed *dist = product->dist;
    const struct four_step_layout *layout = &product->layout;
    if (!is_worker(product))
        return;
    uint64_t rows = dist->local->moved ? four_step_row_buffer_bytes(layout) / sizeof(uint64_t) : 0;
    uint64_t limbs = word_max(panels_buffer_limbs(product), rows);
    uint64_t workspace = is_on_host(dist) ? layout->workspace_bytes / sizeof(uint64_t) : 0;
    product->buffer = local_buffer(dist, limbs + workspace, layout->device_bytes);
    if (is_live(dist))
        product->call.workspace =
            is_on_host(dist) ? (void *)buffer_address(product, limbs) : product->card_workspace;
}

static void buffer_close(struct product *product) {
    number_release(product->dist->local, product->buffer);
    product->buffer = NULL;
}

static void convolve(struct product *product, void *const arrays[], struct span rows,
                     unsigned prime) {
    struct distributed *dist = product->dist;
    if (is_live(dist))
        dist->local->status = dist->backend->four_step->convolve(&product->call, arrays, rows.first,
                                                                 span_limbs(rows), prime);
}

/* Where they lie, or else a row at a time in the buffer. */
static void convolve_planes(struct product *product, unsigned prime) {
    struct distributed *dist = product->dist;
    const struct product_shape *shape = &product->layout.shape;
    struct number *const *planes = product->plane[prime];
    struct span rows = matrix_rows(product->matrix, product->index);
    uint64_t limbs = matrix_element_limbs(product->matrix, product->layout.columns);
    void *arrays[PRODUCT_OPERANDS_MAX] = {0};
    bool at_hand = true;
    if (!span_limbs(rows) || !is_live(dist))
        return;
    for (unsigned i = 0; i < product_arrays(shape); i++)
        at_hand &= (arrays[i] = local_address(dist, slice_all(planes[i]))) != NULL;
    if (at_hand)
        convolve(product, arrays, rows, prime);
    for (uint64_t row = 0; row < span_limbs(rows) && !at_hand; row++) {
        for (unsigned i = 0; i < product_arrays(shape); i++)
            arrays[i] = buffer_address(product, i * limbs);
        for (unsigned i = 0; i < shape->operands; i++)
            local_copy(dist, buffer_slice(product, i * limbs, limbs),
                       (struct slice){planes[i], row * limbs, limbs});
        convolve(product, arrays, (struct span){rows.first + row, rows.first + row + 1}, prime);
        for (unsigned i = 0; i < shape->results; i++)
            local_copy(dist, (struct slice){planes[i], row * limbs, limbs},
                       buffer_slice(product, i * limbs, limbs));
    }
}

/* Leaves only the results' planes for the present primes. */
static void multiply_modulo(struct product *product, const struct placed *operands) {
    const struct product_shape *shape = &product->layout.shape;
    for (unsigned i = 0; i < shape->operands; i++) /* in case it has never been written */
        part_slice(product->dist, operands[i].slice.number, span_of_slice(operands[i].slice));
    for (unsigned prime = product->first_prime; prime < product->last_prime; prime++)
        for (unsigned i = 0; i < product_arrays(shape); i++)
            plane_create(product, prime, i);
    buffer_open(product);
    panels_pass(product, (struct pass){operands, 0, shape->operands, true});
    for (unsigned prime = product->first_prime; prime < product->last_prime; prime++) {
        convolve_planes(product, prime);
        for (unsigned i = shape->results; i < shape->operands; i++)
            plane_release(product, prime, i);
    }
    buffer_close(product);
}

/* Fills a number with an array's limbs from `first` on, less any carry from the limbs below. */
static void recombine(struct product *product, struct number *number, unsigned array,
                      uint64_t first) {
    struct distributed *dist = product->dist;
    uint64_t total = product->layout.rows * row_limbs(product);
    struct placed result = {{number, 0, word_min(number->limbs, sub_saturating(total, first))},
                            first};
    part_slice(dist, number, (struct span){0, number->limbs});
    buffer_open(product);
    if (product->carries)
        memset(product->carries, 0, product->layout.rows * sizeof *product->carries);
    panels_pass(product, (struct pass){&result, array, array + 1, false});
    buffer_close(product);
    for (unsigned prime = 0; prime < product->layout.primes; prime++)
        plane_release(product, prime, array);
    local_copy(dist, part_slice(dist, number, (struct span){result.slice.count, number->limbs}),
               (struct slice){0});
    row_carries_deliver(product, result);
}

/* An exact window needs every carry from below it, so it is cut from the whole of the low limbs. */
static void finish_result(struct product *product, struct number *result, uint64_t *below,
                          unsigned array) {
    struct engine *engine = &product->dist->engine;
    enum product_mode mode = product->layout.shape.mode;
    struct product_window window = product->layout.shape.result[array];
    if (mode == PRODUCT_CHECKED)
        *below = 0;
    if (mode == PRODUCT_WRAPPED || window.first == 0) {
        recombine(product, result, array, window.first);
        return;
    }
    struct number *low = number_create(engine, window.first + window.count);
    recombine(product, low, array, 0);
    if (mode == PRODUCT_CHECKED)
        *below = slice_residue(engine, (struct slice){low, 0, window.first});
    number_sum_into(engine, result, addend_shifted(low, -(int64_t)window.first), addend_word(0, 0));
    number_release(engine, low);
}

void product_multiply(struct distributed *dist, const struct matrix *matrix,
                      struct number *const *results, uint64_t *below,
                      const struct slice *operands) {
    struct context *context = dist->engine.setup.context;
    const struct product_shape *shape = &matrix->layout.shape;
    struct product product = {.dist = dist,
                              .matrix = matrix,
                              .layout = matrix->layout,
                              .index = own_rank(dist) - dist->engine.team.first};
    product.layout.threads = context->threads;
    product.call = (struct four_step_call){dist->four_step_state, context, &product.layout, NULL};
    bool possible = dist->backend->four_step->measure(&product.layout, dist->four_step_state);
    engine_require(dist->local, possible || !is_worker(&product) || dist->engine.setup.dry,
                   "a device to have room for a row of its matrix");
    uint64_t rows = product.layout.rows;
    product.carries = calloc(rows, sizeof *product.carries);
    product.carried_out = calloc(2 * rows, sizeof *product.carried_out);
    if (product.carries && product.carried_out)
        product.card_workspace = product.carried_out + rows;
    else
        dist->local->status = memory_limit_refused(context, rows * sizeof *product.carries);

    struct placed placed[PRODUCT_OPERANDS_MAX] = {0};
    for (unsigned i = 0; i < shape->operands; i++)
        placed[i] = (struct placed){operands[i], shape->operand[i].shift};
    for (; product.last_prime < product.layout.primes; multiply_modulo(&product, placed)) {
        product.first_prime = product.last_prime;
        product.last_prime =
            (unsigned)word_min(product.layout.primes, product.first_prime + matrix->primes_at_once);
    }
    product.first_prime = 0;
    for (unsigned i = 0; i < shape->results && dist->local->status == MILU_OK; i++)
        finish_result(&product, results[i], below, i);
    free(product.carries);
    free(product.carried_out);
}
