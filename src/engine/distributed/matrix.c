#include "engine/distributed/matrix.h"

/* A row's buffers take at most this share of a rank's memory. Rows that do not divide evenly come
 * at least so many to a worker. */
enum { ROW_SHARE = 8, UNEVEN_ROWS_MIN = 8, EVEN_ROWS_MIN = 2 };

/* With fewer workers than this, smaller panels still make long messages, and stay in the cache. */
enum { PIECE_PEERS = 8 };

/* A row that goes this many times into a piece stays in the CPU's cache while it is convolved. */
enum { PIECE_ROWS = 4 };

/* A row takes about this many times its own buffers while it is convolved. */
enum { ROW_COPIES = 5 };

static uint64_t panel_bytes(const struct four_step_layout *layout, uint64_t width) {
    return layout->rows * width * layout->primes * layout->element_bytes;
}

static uint64_t piece_bytes(const struct matrix *matrix, const struct distributed *dist) {
    uint64_t bytes = dist->piece_limbs * sizeof(uint64_t);
    return is_on_host(dist) ? bytes / PIECE_PEERS * word_min(matrix->workers, PIECE_PEERS) : bytes;
}

/* Whether a CPU would gain from shorter rows, and the panels could still be pieces. */
static bool overflows_cache(const struct matrix *matrix, const struct distributed *dist) {
    const struct four_step_layout *layout = &matrix->layout;
    return is_on_host(dist) &&
           matrix_element_limbs(matrix, layout->columns) > dist->piece_limbs / PIECE_ROWS &&
           2 * panel_bytes(layout, layout->grain) <= piece_bytes(matrix, dist);
}

/* Whether a matrix with twice the rows would be better. Its rows would share out more evenly and
 * take less memory, but its segments would be shorter and its narrowest panel larger. */
static bool wants_more_rows(const struct matrix *matrix, const struct distributed *dist) {
    const struct four_step_layout *layout = &matrix->layout;
    uint64_t each = layout->rows % matrix->workers ? UNEVEN_ROWS_MIN : EVEN_ROWS_MIN;
    uint64_t row = four_step_row_buffer_bytes(layout), grains = layout->columns / layout->grain;
    return layout->rows < matrix->workers || overflows_cache(matrix, dist) ||
           (layout->rows < each * matrix->workers && grains >= 2 * layout->rows) ||
           (ROW_COPIES * row > dist->sharing.bytes / ROW_SHARE &&
            row > panel_bytes(layout, layout->grain));
}

/* The planes that a worker has at once, at most. */
static uint64_t planes_needed(const struct matrix *matrix) {
    const struct four_step_layout *layout = &matrix->layout;
    uint64_t most = 0;
    for (unsigned first = 0; first < layout->primes; first += matrix->primes_at_once)
        most = word_max(most, (uint64_t)first * layout->shape.results +
                                  word_min(matrix->primes_at_once, layout->primes - first) *
                                      product_arrays(&layout->shape));
    return most;
}

static uint64_t bytes_needed(const struct matrix *matrix) {
    const struct four_step_layout *layout = &matrix->layout;
    const struct product_shape *shape = &layout->shape;
    uint64_t plane =
        ceil_div(layout->rows, matrix->workers) * layout->columns * layout->element_bytes;
    uint64_t low_limbs = shape->mode == PRODUCT_WRAPPED ? 0 : shape->result[0].first;
    uint64_t ending = (uint64_t)layout->primes * shape->results * plane +
                      low_limbs / matrix->workers * sizeof(uint64_t);
    return word_max(planes_needed(matrix) * plane, ending) +
           LINK_SLOTS * four_step_panel_buffer_bytes(layout, layout->width) +
           word_max(ROW_COPIES * four_step_row_buffer_bytes(layout),
                    four_step_panel_buffer_bytes(layout, layout->width));
}

bool matrix_plan(struct matrix *matrix, struct distributed *dist, const struct product_shape *shape,
                 unsigned workers, uint64_t bytes) {
    const struct four_step_table *table = dist->backend->four_step;
    struct four_step_layout *layout = &matrix->layout, next;
    bool found = false;
    *matrix = (struct matrix){.workers = workers};
    for (unsigned levels = 1; levels <= FOUR_STEP_ROW_LEVELS_MAX; levels++) {
        if (!table->arrange(&next, dist->four_step_state, shape, levels))
            continue;
        *layout = next;
        found = true;
        if (!wants_more_rows(matrix, dist))
            break;
    }
    if (!found)
        return false;
    uint64_t grains = piece_bytes(matrix, dist) / panel_bytes(layout, layout->grain);
    layout->width = word_max(1, grains) * layout->grain;
    layout->width =
        word_round_up(ceil_div(matrix_share(matrix), matrix_panels(matrix)), layout->grain);
    for (matrix->primes_at_once = layout->primes;; matrix->primes_at_once--) {
        matrix->bytes = bytes_needed(matrix);
        if (matrix->bytes <= bytes || matrix->primes_at_once == 1)
            return true;
    }
}
