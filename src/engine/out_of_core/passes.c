#include "engine/out_of_core/passes.h"

#include <string.h>

static uint64_t plane_limbs(const struct four_step_layout *layout, uint64_t elements) {
    return elements * layout->element_bytes / sizeof(uint64_t);
}

static struct four_step_panel panel_at(const struct four_step_layout *layout, uint64_t panel) {
    uint64_t column = panel * layout->width;
    return (struct four_step_panel){column, word_min(layout->width, layout->columns - column)};
}

static uint64_t *buffer_of(const struct four_step_run *run, uint64_t step) {
    uint64_t offset = word_round_up(run->layout->workspace_bytes, PAGE_BYTES) +
                      step % 2 * word_round_up(four_step_buffer_bytes(run->layout), PAGE_BYTES);
    return (uint64_t *)run->job->call.workspace + offset / sizeof(uint64_t);
}

/* A buffer holds a panel for each prime, and then the panel's limbs. */
static uint64_t *panel_of(const struct four_step_run *run, uint64_t step, unsigned prime) {
    const struct four_step_layout *layout = run->layout;
    return buffer_of(run, step) + prime * plane_limbs(layout, layout->rows * layout->width);
}

/* A pooled plane is worked on where it lies. */
static char *plane_in_memory(const struct four_step_run *run, const struct plane *plane) {
    return plane->blob->pooled ? (char *)blob_memory(run->job->store, plane->blob) : NULL;
}

static void find_elements(struct four_step_elements elements[], const struct four_step_run *run,
                          uint64_t step) {
    const struct four_step_layout *layout = run->layout;
    struct four_step_panel panel = panel_at(layout, step);
    for (unsigned prime = run->first_prime; prime < run->last_prime; prime++) {
        char *plane = plane_in_memory(run, &run->plane[prime][run->index]);
        elements[prime] =
            plane ? (struct four_step_elements){plane + panel.column * layout->element_bytes,
                                                layout->columns}
                  : (struct four_step_elements){panel_of(run, step, prime), panel.width};
    }
}

/* Reads or writes the part of one row of a plane in a file that lies in a panel. */
static void move_segment(struct four_step_run *run, struct io_channel *channel, struct plane *plane,
                         uint64_t *memory, uint64_t row, uint64_t step, bool writing) {
    if (!plane->blob->pooled)
        plane_move(&run->format, channel, plane, memory, row, panel_at(run->layout, step), writing);
}

static void move_elements(struct four_step_run *run, struct io_channel *channel, uint64_t panel,
                          uint64_t row, bool writing) {
    uint64_t offset = row * plane_limbs(run->layout, panel_at(run->layout, panel).width);
    unsigned primes = run->last_prime - run->first_prime;
    for (unsigned i = 0; i < primes; i++) {
        unsigned prime = run->first_prime + (unsigned)((row + i) % primes);
        move_segment(run, channel, &run->plane[prime][run->index],
                     panel_of(run, panel, prime) + offset, row, panel, writing);
    }
}

static uint64_t rows_filled(const struct four_step_run *run) {
    return ceil_div(run->number.shift + run->number.count,
                    four_step_limbs(run->layout, run->layout->columns));
}

static void move_limbs(struct four_step_run *run, struct io_channel *channel, uint64_t step,
                       uint64_t row, bool writing) {
    const struct four_step_layout *layout = run->layout;
    struct four_step_panel panel = panel_at(layout, step);
    uint64_t count = four_step_limbs(layout, panel.width);
    uint64_t at = four_step_limbs(layout, row * layout->columns + panel.column);
    uint64_t *limbs = panel_of(run, step, layout->primes) + row * count;
    if (writing)
        view_write(run->job->store, channel, run->number, at, limbs, count);
    else if (row < rows_filled(run))
        view_read(run->job->store, channel, limbs, run->number, at, count);
}

static void fetch_limbs(void *self, struct io_channel *channel, uint64_t panel, uint64_t row) {
    move_limbs(self, channel, panel, row, false);
}

static void flush_limbs(void *self, struct io_channel *channel, uint64_t panel, uint64_t row) {
    move_limbs(self, channel, panel, row, true);
}

static void fetch_elements(void *self, struct io_channel *channel, uint64_t panel, uint64_t row) {
    move_elements(self, channel, panel, row, false);
}

static void flush_elements(void *self, struct io_channel *channel, uint64_t panel, uint64_t row) {
    move_elements(self, channel, panel, row, true);
}

static milu_status forward(void *self, uint64_t step) {
    struct four_step_run *run = self;
    struct four_step_elements elements[FOUR_STEP_PRIMES_MAX];
    find_elements(elements, run, step);
    return run->job->table->forward(&run->job->call, elements,
                                    panel_of(run, step, run->layout->primes), rows_filled(run),
                                    panel_at(run->layout, step), run->first_prime, run->last_prime);
}

static milu_status backward(void *self, uint64_t step) {
    struct four_step_run *run = self;
    struct four_step_elements elements[FOUR_STEP_PRIMES_MAX];
    find_elements(elements, run, step);
    return run->job->table->backward(&run->job->call, panel_of(run, step, run->layout->primes),
                                     run->carries, elements, panel_at(run->layout, step));
}

static uint64_t *row_of(const struct four_step_run *run, uint64_t row, uint64_t index) {
    return buffer_of(run, row) + index * plane_limbs(run->layout, run->layout->columns);
}

static void move_row(struct four_step_run *run, struct io_channel *channel, uint64_t row,
                     uint64_t item, bool writing) {
    const struct four_step_layout *layout = run->layout;
    /* Writes to one file wait for each other, so neighbouring items are of different planes. */
    uint64_t index = item % product_arrays(&layout->shape);
    uint64_t panel = item / product_arrays(&layout->shape);
    if (index < (writing ? layout->shape.results : layout->shape.operands))
        move_segment(run, channel, &run->plane[run->index][index],
                     row_of(run, row, index) + plane_limbs(layout, panel * layout->width), row,
                     panel, writing);
}

static void fetch_row(void *self, struct io_channel *channel, uint64_t row, uint64_t item) {
    move_row(self, channel, row, item, false);
}

static void flush_row(void *self, struct io_channel *channel, uint64_t row, uint64_t item) {
    move_row(self, channel, row, item, true);
}

static milu_status convolve(void *self, uint64_t row) {
    struct four_step_run *run = self;
    const struct four_step_layout *layout = run->layout;
    void *rows[PRODUCT_OPERANDS_MAX] = {0};
    for (unsigned i = 0; i < product_arrays(&layout->shape); i++) {
        char *plane = plane_in_memory(run, &run->plane[run->index][i]);
        rows[i] = plane ? plane + row * layout->columns * layout->element_bytes
                        : (char *)row_of(run, row, i);
    }
    return run->job->table->convolve(&run->job->call, rows, row, run->rows_a_step, run->index);
}

/* For a pass that reads or writes all of the plane. */
static void count_plane(struct four_step_run *run, unsigned prime, unsigned index, bool writing) {
    blob_count(run->job->store, run->plane[prime][index].blob,
               plane_bytes(&run->format) / sizeof(uint64_t),
               plane_segment_bytes(&run->format, run->layout->width) / sizeof(uint64_t), writing);
    *run->job->limbs_handed += four_step_plane_bytes(run->layout) / sizeof(uint64_t);
}

/* Runs a pass, or in a dry run only counts its traffic. */
static milu_status run_pass(struct four_step_run *run, struct pipeline pipeline) {
    struct store *store = run->job->store;
    bool writes_number = pipeline.flush == flush_limbs;
    blob_count_unaligned(store, run->number.blob, run->number.count,
                         four_step_limbs(run->layout, run->layout->width), writes_number);
    *run->job->limbs_handed += run->number.count;
    for (unsigned prime = run->first_prime; prime < run->last_prime; prime++)
        count_plane(run, prime, run->index, !writes_number);
    if (store->setup.dry)
        return MILU_OK;
    TRY(io_pool_run(&store->io_pool, &pipeline));
    TRY(store_poll(store));
    for (unsigned prime = 0; prime < run->layout->primes; prime++)
        for (unsigned i = 0; i < PRODUCT_OPERANDS_MAX; i++)
            TRY(plane_end_pass(store, &run->plane[prime][i]));
    return MILU_OK;
}

milu_status pass_forward(struct four_step_run *run, unsigned operand, unsigned first,
                         unsigned last) {
    run->index = operand;
    run->first_prime = first;
    run->last_prime = last;
    run->number = run->job->operand[operand];
    return run_pass(run, (struct pipeline){run->panels, run->layout->rows, fetch_limbs, forward,
                                           flush_elements, run});
}

milu_status pass_convolve(struct four_step_run *run, unsigned prime) {
    const struct four_step_layout *layout = run->layout;
    run->index = prime;
    run->first_prime = run->last_prime = 0;
    run->number = (struct view){0};
    for (unsigned i = 0; i < layout->shape.operands; i++)
        count_plane(run, prime, i, false);
    for (unsigned i = 0; i < layout->shape.results; i++)
        count_plane(run, prime, i, true);
    run->rows_a_step = layout->rows;
    for (unsigned i = 0; i < product_arrays(&layout->shape); i++)
        run->rows_a_step = run->plane[prime][i].blob->pooled ? run->rows_a_step : 1;
    return run_pass(run, (struct pipeline){layout->rows / run->rows_a_step,
                                           product_arrays(&layout->shape) * run->panels, fetch_row,
                                           convolve, flush_row, run});
}

milu_status pass_backward(struct four_step_run *run, struct view to, unsigned result) {
    const struct four_step_layout *layout = run->layout;
    run->index = result;
    run->first_prime = 0;
    run->last_prime = layout->primes;
    run->number = to;
    if (!run->job->store->setup.dry) {
        uint64_t *end = panel_of(run, 0, layout->primes) +
                        layout->rows * four_step_limbs(layout, layout->width);
        run->carries = memset(end, 0, layout->rows * sizeof *run->carries);
    }
    return run_pass(run, (struct pipeline){run->panels, layout->rows, fetch_elements, backward,
                                           flush_limbs, run});
}
