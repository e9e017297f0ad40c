/* The column steps of a product, a panel at a time, and the exchanges on either side of them. */
#include <string.h>

#include "base/gmp_guarded.h"
#include "engine/distributed/product.h"

/* A pass over panels fetches the next and sends off the last while it computes. */
enum { INWARD, OUTWARD };

static uint64_t set_element_limbs(const struct product *product) {
    const struct four_step_layout *layout = &product->layout;
    return matrix_element_limbs(product->matrix, layout->rows * layout->width * layout->primes);
}

static uint64_t set_limbs(const struct product *product) {
    const struct four_step_layout *layout = &product->layout;
    return set_element_limbs(product) + layout->rows * four_step_limbs(layout, layout->width);
}

uint64_t panels_buffer_limbs(const struct product *product) {
    return 2 * set_limbs(product);
}

static uint64_t elements_start(const struct product *product, uint64_t step) {
    return step % 2 * set_limbs(product);
}

static uint64_t limbs_start(const struct product *product, uint64_t step) {
    return elements_start(product, step) + set_element_limbs(product);
}

/* How many of a panel's limbs lie below a position. */
static uint64_t limbs_below(const struct product *product, struct span panel, uint64_t position) {
    uint64_t row = position / row_limbs(product);
    struct span run = run_of(product, panel, row);
    return row * span_limbs(run) + span_limbs(span_within(run, (struct span){0, position}));
}

/* Between a number's parts and the limbs of every worker's panel: into the panels, or out. */
static void route_limbs(struct product *product, unsigned slot, struct placed number,
                        uint64_t panel, uint64_t step) {
    struct distributed *dist = product->dist;
    struct team owners = partition_of(&dist->engine, number.slice.number).ranks;
    struct span columns = matrix_panel(product->matrix, product->index, panel);
    for (unsigned owner = owners.first; team_has(owners, owner) && span_limbs(columns); owner++) {
        struct span positions = positions_on(product, number, owner);
        uint64_t first = limbs_below(product, columns, positions.first);
        exchange_add(dist, slot, slot == INWARD ? RECEIVE : SEND, owner,
                     buffer_slice(product, limbs_start(product, step) + first,
                                  limbs_below(product, columns, positions.last) - first));
    }
    struct span own = positions_on(product, number, own_rank(dist)), rows = rows_of(product, own);
    struct slice part = part_slice(dist, number.slice.number, span_of_slice(number.slice));
    for (unsigned worker = 0; worker < product->matrix->workers; worker++) {
        columns = matrix_panel(product->matrix, worker, panel);
        for (uint64_t row = rows.first; row < rows.last; row++) {
            struct span run = span_within(run_of(product, columns, row), own);
            exchange_add(
                dist, slot, slot == INWARD ? SEND : RECEIVE, rank_at(product, worker),
                (struct slice){part.number, part.first + run.first - own.first, span_limbs(run)});
        }
    }
}

/* Where a panel's elements lie in the buffer. In host memory the primes take turns in each row, so
 * that a peer's rows are one segment. On a card they take turns with all the rows, so that those of
 * a prime lie evenly apart at both ends, and cross in one copy. */
static uint64_t element_start(const struct product *product, uint64_t width, uint64_t row,
                              unsigned prime) {
    uint64_t primes = product->last_prime - product->first_prime,
             turn = prime - product->first_prime;
    return width *
           (is_on_host(product->dist) ? row * primes + turn : turn * product->layout.rows + row);
}

/* The row and the prime of each run of elements, in the order in which some rows lie there. */
struct element_run {
    uint64_t row;
    unsigned prime;
};

static struct element_run element_run(const struct product *product, uint64_t rows,
                                      uint64_t index) {
    uint64_t primes = product->last_prime - product->first_prime;
    return is_on_host(product->dist)
               ? (struct element_run){index / primes,
                                      product->first_prime + (unsigned)(index % primes)}
               : (struct element_run){index % rows,
                                      product->first_prime + (unsigned)(index / rows)};
}

/* Between the planes of an array and the elements of every worker's panel. */
static void route_elements(struct product *product, unsigned slot, unsigned array, uint64_t panel,
                           uint64_t step) {
    const struct matrix *matrix = product->matrix;
    uint64_t primes = product->last_prime - product->first_prime;
    uint64_t width = span_limbs(matrix_panel(matrix, product->index, panel));
    uint64_t own_rows = span_limbs(matrix_rows(matrix, product->index));
    for (unsigned worker = 0; worker < matrix->workers; worker++) {
        struct span rows = matrix_rows(matrix, worker),
                    columns = matrix_panel(matrix, worker, panel);
        for (uint64_t i = 0; i < span_limbs(rows) * primes; i++) {
            struct element_run run = element_run(product, span_limbs(rows), i);
            uint64_t first = element_start(product, width, rows.first + run.row, run.prime);
            exchange_add(
                product->dist, slot, slot == INWARD ? RECEIVE : SEND, rank_at(product, worker),
                buffer_slice(product,
                             elements_start(product, step) + matrix_element_limbs(matrix, first),
                             matrix_element_limbs(matrix, width)));
        }
        for (uint64_t i = 0; i < own_rows * primes; i++) {
            struct element_run run = element_run(product, own_rows, i);
            uint64_t first = run.row * product->layout.columns + columns.first;
            exchange_add(product->dist, slot, slot == INWARD ? SEND : RECEIVE,
                         rank_at(product, worker),
                         (struct slice){product->plane[run.prime][array],
                                        matrix_element_limbs(matrix, first),
                                        matrix_element_limbs(matrix, span_limbs(columns))});
        }
    }
}

static void find_elements(struct four_step_elements elements[], struct product *product,
                          uint64_t width, uint64_t step) {
    uint64_t *start = buffer_address(product, elements_start(product, step));
    for (unsigned prime = product->first_prime; prime < product->last_prime; prime++)
        elements[prime] = (struct four_step_elements){
            start + matrix_element_limbs(product->matrix, element_start(product, width, 0, prime)),
            element_start(product, width, 1, product->first_prime)};
}

static void forward_panel(struct product *product, struct placed number, struct span columns,
                          uint64_t step) {
    struct distributed *dist = product->dist;
    uint64_t runs = rows_of(product, positions_of(number)).last;
    uint64_t start = limbs_start(product, step);
    uint64_t end = runs * four_step_limbs(&product->layout, span_limbs(columns));
    uint64_t low = limbs_below(product, columns, positions_of(number).first);
    uint64_t high = limbs_below(product, columns, positions_of(number).last);
    struct four_step_elements elements[FOUR_STEP_PRIMES_MAX];
    local_copy(dist, buffer_slice(product, start, low), (struct slice){0});
    local_copy(dist, buffer_slice(product, start + high, end - high), (struct slice){0});
    find_elements(elements, product, span_limbs(columns), step);
    if (is_live(dist))
        dist->local->status = dist->backend->four_step->forward(
            &product->call, elements, buffer_address(product, start), runs,
            (struct four_step_panel){columns.first, span_limbs(columns)}, product->first_prime,
            product->last_prime);
}

static void backward_panel(struct product *product, struct span columns, uint64_t step) {
    struct distributed *dist = product->dist;
    uint64_t start = limbs_start(product, step), rows = product->layout.rows;
    uint64_t run = four_step_limbs(&product->layout, span_limbs(columns));
    struct four_step_elements elements[FOUR_STEP_PRIMES_MAX];
    find_elements(elements, product, span_limbs(columns), step);
    memset(product->carried_out, 0, rows * sizeof *product->carried_out);
    dist->local->status = dist->backend->four_step->backward(
        &product->call, buffer_address(product, start), product->carried_out, elements,
        (struct four_step_panel){columns.first, span_limbs(columns)});
    local_add_carries(dist, buffer_slice(product, start, rows * run), rows, product->carries);
    for (uint64_t row = 0; row < rows; row++)
        mpn_add(product->carries[row].limb, product->carries[row].limb, CARRY_LIMBS,
                product->carried_out[row].limb, FOUR_STEP_CARRY_LIMBS);
}

static void start_step(struct product *product, struct pass pass, unsigned slot, uint64_t step) {
    uint64_t panels = matrix_panels(product->matrix);
    unsigned array = pass.first + (unsigned)(step / panels);
    if (pass.is_forward == (slot == INWARD))
        route_limbs(product, slot, pass.numbers[array - pass.first], step % panels, step);
    else
        route_elements(product, slot, array, step % panels, step);
    exchange_start(product->dist, slot);
}

/* What a live pass sends, taking a number's limbs to be spread evenly over the columns. */
static void count_pass(struct product *product, struct pass pass) {
    struct distributed *dist = product->dist;
    const struct matrix *matrix = product->matrix;
    uint64_t primes = product->last_prime - product->first_prime, panels = matrix_panels(matrix);
    uint64_t columns = span_limbs(matrix_columns(matrix, product->index));
    uint64_t rows = span_limbs(matrix_rows(matrix, product->index));
    double share = (double)columns / (double)product->layout.columns;
    uint64_t elements = pass.is_forward ? columns * (product->layout.rows - rows)
                                        : rows * (product->layout.columns - columns);
    uint64_t received = rows * product->layout.width * matrix->workers * primes;
    for (unsigned array = pass.first; array < pass.last; array++) {
        struct slice slice = pass.numbers[array - pass.first].slice;
        struct slice part = part_slice(dist, slice.number, span_of_slice(slice));
        double limbs = pass.is_forward ? (double)part.count * (1 - share)
                                       : (double)(slice.count - part.count) * share;
        exchange_count(dist, panels, (uint64_t)limbs, ceil_div(part.count, panels));
        exchange_count(dist, panels, matrix_element_limbs(matrix, elements * primes),
                       matrix_element_limbs(matrix, received));
        local_count_pass(dist, part, !pass.is_forward);
        for (unsigned prime = product->first_prime; prime < product->last_prime && rows; prime++) {
            local_count_pass(dist, slice_all(product->plane[prime][array]), true);
            local_count_pass(dist, slice_all(product->plane[prime][array]), false);
        }
    }
}

void panels_pass(struct product *product, struct pass pass) {
    struct distributed *dist = product->dist;
    uint64_t panels = matrix_panels(product->matrix), steps = (pass.last - pass.first) * panels;
    if (dist->engine.setup.dry) {
        count_pass(product, pass);
        return;
    }
    start_step(product, pass, INWARD, 0);
    for (uint64_t step = 0; step < steps && is_live(dist); step++) {
        struct span columns = matrix_panel(product->matrix, product->index, step % panels);
        exchange_finish(dist, INWARD);
        if (step + 1 < steps)
            start_step(product, pass, INWARD, step + 1);
        if (span_limbs(columns) && is_live(dist) && pass.is_forward)
            forward_panel(product, pass.numbers[step / panels], columns, step);
        else if (span_limbs(columns) && is_live(dist))
            backward_panel(product, columns, step);
        exchange_finish(dist, OUTWARD);
        start_step(product, pass, OUTWARD, step);
    }
    exchange_finish(dist, OUTWARD);
}
