#include "mul/gpu/four_step.h"

#include "mul/gpu/crt_carry.h"
#include "mul/gpu/ntt.h"

/* A page of words. A row of COLUMNS_MIN or more is a whole number of them, and has passes over
 * columns of its own. */
enum { GRAIN = 1024, COLUMNS_MIN = 4 * GRAIN };

/* Past this degree the schoolbook products of a row take longer than its transfers. */
enum { ROW_DEGREE_MAX = 128 };

/* Places after each row of a panel, which keep the rows on cache lines and take their carries. */
enum { PANEL_GAP = WARP };

static unsigned levels_of(const struct four_step_layout *layout) {
    return (unsigned)__builtin_ctzll(layout->rows);
}

static struct layout row_layout(const struct gpu_multiplier *multiplier, uint64_t columns) {
    return layout_for_length(&multiplier->tuning, 2 * columns);
}

/* A plan is made without a card, so the rows must suit the shared memory of any. */
bool gpu_four_step_arrange(struct four_step_layout *layout, const struct gpu_multiplier *multiplier,
                           const struct product_shape *shape, unsigned levels) {
    uint64_t rows = UINT64_C(1) << levels;
    uint64_t columns = word_max(ceil_div(cyclic_length_max(shape), rows), COLUMNS_MIN);
    struct layout row = row_layout(multiplier, columns);
    while (row.degree <= ROW_DEGREE_MAX &&
           gpu_ntt_shared_bytes(shape, row) > QUEUE_SHARED_BYTES_MIN)
        row = row_layout(multiplier, row.length / 2 + 1);
    *layout = (struct four_step_layout){
        .shape = *shape,
        .rows = rows,
        .columns = row.length / 2,
        .grain = GRAIN,
        .width = GRAIN,
        .primes =
            product_depth(shape) <= multiplier->tuning.five_prime_max ? PRIMES_MIN : PRIMES_MAX,
        .bits = 64,
        .element_bytes = sizeof(uint32_t)};
    return row.degree <= ROW_DEGREE_MAX && layout->columns % GRAIN == 0;
}

bool gpu_four_step_has_twiddles(const struct four_step_layout *layout,
                                const struct gpu_multiplier *multiplier) {
    return gpu_multiplier_has_levels(multiplier, levels_of(layout)) &&
           gpu_multiplier_has_levels(multiplier, row_layout(multiplier, layout->columns).order);
}

/* The panel as a product's plane, whose long polynomials are its rows. */
static struct layout panel_layout(const struct four_step_layout *layout, uint64_t pitch) {
    return (struct layout){.order = levels_of(layout),
                           .primes = layout->primes,
                           .degree = pitch,
                           .span = SPAN_MIN,
                           .length = layout->rows * pitch,
                           .bits = 64};
}

/* All the places of a panel, as one number to be carried. */
static struct product_shape panel_shape(uint64_t places) {
    return product_plain(places / 2, places / 2);
}

uint64_t gpu_panel_bytes(const struct four_step_layout *layout, uint64_t width) {
    uint64_t places = layout->rows * (width + PANEL_GAP);
    struct product_shape shape = panel_shape(places);
    return area_bytes(layout->primes * places * sizeof(uint32_t)) +
           area_bytes(places * sizeof(uint64_t)) + crt_carry_bytes(&shape, 1, FROM_SIX_PRIMES);
}

bool gpu_panel_is_possible(const struct four_step_layout *layout, uint64_t width) {
    return layout->rows * (width + PANEL_GAP) <= INT32_MAX;
}

struct gpu_panel gpu_panel_in(struct area area, const struct four_step_layout *layout,
                              uint64_t width) {
    struct gpu_panel panel = {.layout = layout, .width = width, .pitch = width + PANEL_GAP};
    uint64_t places = layout->rows * panel.pitch;
    panel.words = area_take(&area, layout->primes * places * sizeof(uint32_t));
    panel.limbs = area_take(&area, places * sizeof(uint64_t));
    panel.rest = area;
    return panel;
}

/* The gaps hold anything, and so do the columns that are made from them. */
static milu_status transform_panel(const struct gpu_multiplier *multiplier,
                                   const struct gpu_panel *panel, enum column_pass first_pass,
                                   uint64_t runs, unsigned prime) {
    struct layout layout = panel_layout(panel->layout, panel->pitch);
    union product_arguments a = gpu_ntt_arguments(multiplier, layout, 1, 1);
    a.transform.first_prime = prime;
    a.transform.source[0] =
        (struct source){.limbs = panel->limbs, .count = (uint32_t)(runs * panel->pitch)};
    a.transform.planes[0].words = gpu_panel_words(panel, prime);
    return gpu_ntt_columns(multiplier, &a, layout, first_pass);
}

milu_status gpu_panel_forward(const struct gpu_multiplier *multiplier,
                              const struct gpu_panel *panel, uint64_t runs, unsigned prime) {
    return transform_panel(multiplier, panel, COLUMNS_FROM_LIMBS, runs, prime);
}

milu_status gpu_panel_backward(const struct gpu_multiplier *multiplier,
                               const struct gpu_panel *panel, unsigned prime) {
    return transform_panel(multiplier, panel, COLUMNS_BACKWARD, 0, prime);
}

milu_status gpu_panel_carry(const struct gpu_multiplier *multiplier,
                            const struct gpu_panel *panel) {
    struct layout layout = panel_layout(panel->layout, panel->pitch);
    union product_arguments a = crt_carry_arguments(multiplier, layout);
    a.carry.from.planes.planes[0] = (struct planes){panel->words, layout.length, false};
    a.carry.from.planes.filled = (uint32_t)panel->width;
    struct gpu_job job = {
        .shape = panel_shape(layout.length), .batch = 1, .result = {{panel->limbs, 0}}};
    return crt_carry(multiplier, &a, crt_carry_source(layout), &job, panel->rest);
}

uint64_t gpu_row_bytes(const struct gpu_multiplier *multiplier,
                       const struct four_step_layout *layout) {
    return product_arrays(&layout->shape) *
           area_bytes(row_layout(multiplier, layout->columns).length * sizeof(uint32_t));
}

milu_status gpu_row_convolve(const struct gpu_multiplier *multiplier,
                             const struct four_step_layout *layout, const struct gpu_row *row,
                             uint64_t index, unsigned prime, struct area area) {
    const struct product_shape *shape = &layout->shape;
    struct layout doubled = row_layout(multiplier, layout->columns);
    union product_arguments product =
        gpu_ntt_arguments(multiplier, doubled, shape->operands, shape->results);
    struct transform_arguments *a = &product.transform;
    a->first_prime = prime;
    for (unsigned i = 0; i < product_arrays(shape); i++)
        a->planes[i].words = area_take(&area, doubled.length * sizeof(uint32_t));
    for (unsigned i = 0; i < shape->results; i++)
        a->window[i] = shape->result[i];

    union product_arguments copy = {
        .row = {.columns = (uint32_t)layout->columns,
                .degree = divisor_of(doubled.degree),
                .index = (uint32_t)index,
                .table = a->table + (uint64_t)prime * a->table_stride,
                .field = a->field[prime],
                .scale = field_inverse_power_of_two(doubled.order, a->field[prime].p)}};
    uint64_t blocks = ceil_div(layout->columns, ROW_COPY_WORDS);
    for (unsigned i = 0; i < shape->operands; i++) {
        copy.row.words = row->operand[i];
        copy.row.plane = a->planes[i].words;
        TRY(gpu_multiplier_launch(multiplier, KERNEL_ROW_PAD, blocks, 0, &copy));
    }
    TRY(gpu_ntt_convolve(multiplier, &product, doubled, COLUMNS_FORWARD));
    for (unsigned i = 0; i < shape->results; i++) {
        copy.row.words = row->result[i];
        copy.row.plane = a->planes[i].words;
        TRY(gpu_multiplier_launch(multiplier, KERNEL_ROW_REDUCE, blocks, 0, &copy));
    }
    return MILU_OK;
}
