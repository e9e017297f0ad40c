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

/* Reads or writes the part of one row of a plane that lies in a panel. */
static void move_segment(struct four_step_run *run, struct io_channel *channel, struct plane *plane,
                         uint64_t *memory, uint64_t row, uint64_t step, bool writing) {
    const struct four_step_layout *layout = run->layout;
    struct four_step_panel panel = panel_at(layout, step);
    plane_move(run->job->store, channel, plane, memory,
               (row * layout->columns + panel.column) * layout->element_bytes,
               panel.width * layout->element_bytes, writing);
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

static milu_status forward(void *self, uint64_t panel) {
    struct four_step_run *run = self;
    for (unsigned prime = run->first_prime; prime < run->last_prime; prime++)
        TRY(run->job->table->forward(&run->job->call, panel_of(run, panel, prime),
                                     panel_of(run, panel, run->layout->primes), rows_filled(run),
                                     panel_at(run->layout, panel), prime));
    return MILU_OK;
}

static milu_status inverse(void *self, uint64_t step) {
    struct four_step_run *run = self;
    const struct four_step_job *job = run->job;
    struct four_step_panel panel = panel_at(run->layout, step);
    void *elements[FOUR_STEP_PRIMES_MAX];
    for (unsigned prime = 0; prime < run->layout->primes; prime++) {
        elements[prime] = panel_of(run, step, prime);
        TRY(job->table->inverse(&job->call, elements[prime], panel, prime));
    }
    return job->table->recombine(&job->call, panel_of(run, step, run->layout->primes), run->carries,
                                 elements, panel);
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
    void *rows[PRODUCT_OPERANDS_MAX] = {0};
    for (unsigned i = 0; i < product_arrays(&run->layout->shape); i++)
        rows[i] = row_of(run, row, i);
    return run->job->table->convolve(&run->job->call, rows, row, run->index);
}

/* Runs a pass, or in a dry run only counts its traffic: `planes` whole planes, and run->number if
 * the pass has one. */
static milu_status run_pass(struct four_step_run *run, uint64_t planes, struct pipeline pipeline) {
    struct store *store = run->job->store;
    blob_count(store, run->number.blob, run->number.count);
    if (store->setup.dry && !run->job->pooled)
        store->moved += planes * run->plane_bytes;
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
    return run_pass(run, last - first,
                    (struct pipeline){run->panels, run->layout->rows, fetch_limbs, forward,
                                      flush_elements, run});
}

milu_status pass_convolve(struct four_step_run *run, unsigned prime) {
    const struct four_step_layout *layout = run->layout;
    run->index = prime;
    run->number = (struct view){0};
    return run_pass(run, layout->shape.operands + layout->shape.results,
                    (struct pipeline){layout->rows, product_arrays(&layout->shape) * run->panels,
                                      fetch_row, convolve, flush_row, run});
}

milu_status pass_inverse(struct four_step_run *run, struct view to, unsigned result) {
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
    return run_pass(
        run, layout->primes,
        (struct pipeline){run->panels, layout->rows, fetch_elements, inverse, flush_limbs, run});
}
