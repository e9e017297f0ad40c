#include "engine/out_of_core/passes.h"

#include <string.h>

static uint64_t plane_limbs(const struct four_step_layout *layout, uint64_t elements) {
    return elements * layout->element_bytes / sizeof(uint64_t);
}

static struct four_step_panel panel_at(const struct four_step_layout *layout, uint64_t panel) {
    uint64_t column = panel * layout->width;
    return (struct four_step_panel){column, word_min(layout->width, layout->columns - column)};
}

static uint64_t *buffer_of(const struct tiled *tiled, uint64_t step) {
    uint64_t offset = word_round_up(tiled->layout->workspace_bytes, PAGE_BYTES) +
                      step % 2 * word_round_up(four_step_buffer_bytes(tiled->layout), PAGE_BYTES);
    return (uint64_t *)tiled->job->call.workspace + offset / sizeof(uint64_t);
}

/* A buffer holds a panel for each prime, and then the panel's limbs. */
static uint64_t *panel_of(const struct tiled *tiled, uint64_t step, unsigned prime) {
    const struct four_step_layout *layout = tiled->layout;
    return buffer_of(tiled, step) + prime * plane_limbs(layout, layout->rows * layout->width);
}

/* Moves a panel's share of a row. */
static void move_share(struct tiled *tiled, struct lane *lane, struct plane *plane,
                       uint64_t *memory, uint64_t row, uint64_t step, bool writing) {
    const struct four_step_layout *layout = tiled->layout;
    struct four_step_panel panel = panel_at(layout, step);
    plane_move(tiled->job->store, lane, plane, memory,
               (row * layout->columns + panel.column) * layout->element_bytes,
               panel.width * layout->element_bytes, writing);
}

static void move_elements(struct tiled *tiled, struct lane *lane, uint64_t panel, uint64_t row,
                          bool writing) {
    uint64_t offset = row * plane_limbs(tiled->layout, panel_at(tiled->layout, panel).width);
    unsigned primes = tiled->last_prime - tiled->first_prime;
    for (unsigned i = 0; i < primes; i++) {
        unsigned prime = tiled->first_prime + (unsigned)((row + i) % primes);
        move_share(tiled, lane, &tiled->plane[prime][tiled->index],
                   panel_of(tiled, panel, prime) + offset, row, panel, writing);
    }
}

static uint64_t rows_filled(const struct tiled *tiled) {
    return ceil_div(tiled->number.shift + tiled->number.count,
                    tile_limbs(tiled->layout, tiled->layout->columns));
}

static void move_limbs(struct tiled *tiled, struct lane *lane, uint64_t step, uint64_t row,
                       bool writing) {
    const struct four_step_layout *layout = tiled->layout;
    struct four_step_panel panel = panel_at(layout, step);
    uint64_t count = tile_limbs(layout, panel.width);
    uint64_t at = tile_limbs(layout, row * layout->columns + panel.column);
    uint64_t *run = panel_of(tiled, step, layout->primes) + row * count;
    if (writing)
        view_write(tiled->job->store, lane, tiled->number, at, run, count);
    else if (row < rows_filled(tiled))
        view_read(tiled->job->store, lane, run, tiled->number, at, count);
}

static void fetch_limbs(void *self, struct lane *lane, uint64_t panel, uint64_t row) {
    move_limbs(self, lane, panel, row, false);
}

static void flush_limbs(void *self, struct lane *lane, uint64_t panel, uint64_t row) {
    move_limbs(self, lane, panel, row, true);
}

static void fetch_elements(void *self, struct lane *lane, uint64_t panel, uint64_t row) {
    move_elements(self, lane, panel, row, false);
}

static void flush_elements(void *self, struct lane *lane, uint64_t panel, uint64_t row) {
    move_elements(self, lane, panel, row, true);
}

static milu_status forward(void *self, uint64_t panel) {
    struct tiled *tiled = self;
    for (unsigned prime = tiled->first_prime; prime < tiled->last_prime; prime++)
        TRY(tiled->job->table->forward(&tiled->job->call, panel_of(tiled, panel, prime),
                                       panel_of(tiled, panel, tiled->layout->primes),
                                       rows_filled(tiled), panel_at(tiled->layout, panel), prime));
    return MILU_OK;
}

static milu_status inverse(void *self, uint64_t step) {
    struct tiled *tiled = self;
    const struct tiled_job *job = tiled->job;
    struct four_step_panel panel = panel_at(tiled->layout, step);
    void *elements[PRIMES_ROOM];
    for (unsigned prime = 0; prime < tiled->layout->primes; prime++) {
        elements[prime] = panel_of(tiled, step, prime);
        TRY(job->table->inverse(&job->call, elements[prime], panel, prime));
    }
    return job->table->recombine(&job->call, panel_of(tiled, step, tiled->layout->primes),
                                 tiled->carries, elements, panel);
}

static uint64_t *row_of(const struct tiled *tiled, uint64_t row, uint64_t index) {
    return buffer_of(tiled, row) + index * plane_limbs(tiled->layout, tiled->layout->columns);
}

static void move_row(struct tiled *tiled, struct lane *lane, uint64_t row, uint64_t item,
                     bool writing) {
    const struct four_step_layout *layout = tiled->layout;
    /* Writes to one file wait for each other, so neighbouring items are of different planes. */
    uint64_t index = item % four_step_planes(layout);
    uint64_t panel = item / four_step_planes(layout);
    if (index < (writing ? layout->shape.results : layout->shape.operands))
        move_share(tiled, lane, &tiled->plane[tiled->index][index],
                   row_of(tiled, row, index) + plane_limbs(layout, panel * layout->width), row,
                   panel, writing);
}

static void fetch_row(void *self, struct lane *lane, uint64_t row, uint64_t item) {
    move_row(self, lane, row, item, false);
}

static void flush_row(void *self, struct lane *lane, uint64_t row, uint64_t item) {
    move_row(self, lane, row, item, true);
}

static milu_status convolve(void *self, uint64_t row) {
    struct tiled *tiled = self;
    void *rows[PRODUCT_OPERANDS_MAX] = {0};
    for (unsigned i = 0; i < four_step_planes(tiled->layout); i++)
        rows[i] = row_of(tiled, row, i);
    return tiled->job->table->convolve(&tiled->job->call, rows, row, tiled->index);
}

/* `planes` are read or written whole, and so is the pass's number if it has one. */
static milu_status run_pass(struct tiled *tiled, uint64_t planes, struct pipeline pipeline) {
    struct store *store = tiled->job->store;
    blob_count(store, tiled->number.blob, tiled->number.count);
    if (store->setup.dry && !tiled->job->pooled)
        store->moved += planes * tiled->plane_bytes;
    if (store->setup.dry)
        return MILU_OK;
    TRY(io_pool_run(&store->io_pool, &pipeline));
    TRY(store_poll(store));
    for (unsigned prime = 0; prime < tiled->layout->primes; prime++)
        for (unsigned i = 0; i < PRODUCT_OPERANDS_MAX; i++)
            TRY(plane_settle(store, &tiled->plane[prime][i]));
    return MILU_OK;
}

milu_status tiled_forward(struct tiled *tiled, unsigned operand, unsigned first, unsigned last) {
    tiled->index = operand;
    tiled->first_prime = first;
    tiled->last_prime = last;
    tiled->number = tiled->job->operand[operand];
    return run_pass(tiled, last - first,
                    (struct pipeline){tiled->panels, tiled->layout->rows, fetch_limbs, forward,
                                      flush_elements, tiled});
}

milu_status tiled_convolve(struct tiled *tiled, unsigned prime) {
    const struct four_step_layout *layout = tiled->layout;
    tiled->index = prime;
    tiled->number = (struct view){0};
    return run_pass(tiled, layout->shape.operands + layout->shape.results,
                    (struct pipeline){layout->rows, four_step_planes(layout) * tiled->panels,
                                      fetch_row, convolve, flush_row, tiled});
}

milu_status tiled_inverse(struct tiled *tiled, struct view to, unsigned result) {
    const struct four_step_layout *layout = tiled->layout;
    tiled->index = result;
    tiled->first_prime = 0;
    tiled->last_prime = layout->primes;
    tiled->number = to;
    if (!tiled->job->store->setup.dry) {
        uint64_t *end =
            panel_of(tiled, 0, layout->primes) + layout->rows * tile_limbs(layout, layout->width);
        tiled->carries = memset(end, 0, layout->rows * sizeof *tiled->carries);
    }
    return run_pass(tiled, layout->primes,
                    (struct pipeline){tiled->panels, layout->rows, fetch_elements, inverse,
                                      flush_limbs, tiled});
}
