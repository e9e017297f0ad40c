#include "engine/distributed/matrix.h"

#include <gmp.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/memory_limit.h"

/* A pass over panels fetches the next and sends off the last while it computes. */
enum { INWARD, OUTWARD };

struct product {
    struct distributed *dist;
    const struct matrix *matrix;
    struct four_step_layout layout; /* with this rank's threads and workspace */
    unsigned index;                 /* of this rank in the team */
    struct number *plane[FOUR_STEP_PRIMES_MAX][PRODUCT_OPERANDS_MAX];
    unsigned first_prime, last_prime; /* of the present pass */

    /* Two sets of a panel's elements and limbs, or else a row of each plane; then any workspace. */
    struct number *buffer;
    struct four_step_call call;

    /* For each row: what a panel carries out, a card's workspace, and what the next panel takes. */
    struct four_step_carry *carried_out, *card_workspace;
    struct carry *carries;
};

/* A slice of a number that stands at positions from `shift` on in the matrix's limbs. */
struct placed {
    struct slice slice;
    uint64_t shift;
};

static struct span positions_of(struct placed number) {
    return (struct span){number.shift, number.shift + number.slice.count};
}

static uint64_t row_limbs(const struct product *product) {
    return four_step_limbs(&product->layout, product->layout.columns);
}

static unsigned rank_at(const struct product *product, unsigned index) {
    return product->dist->engine.team.first + index;
}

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

/* Buffers */

static uint64_t set_element_limbs(const struct product *product) {
    const struct four_step_layout *layout = &product->layout;
    return matrix_element_limbs(product->matrix, layout->rows * layout->width * layout->primes);
}

static uint64_t set_limbs(const struct product *product) {
    const struct four_step_layout *layout = &product->layout;
    return set_element_limbs(product) + layout->rows * four_step_limbs(layout, layout->width);
}

static struct slice buffer_slice(const struct product *product, uint64_t first, uint64_t count) {
    return (struct slice){product->buffer, first, count};
}

static uint64_t *buffer_address(struct product *product, uint64_t first) {
    return local_address(product->dist, buffer_slice(product, first, 0));
}

static uint64_t elements_start(const struct product *product, uint64_t step) {
    return step % 2 * set_limbs(product);
}

static uint64_t limbs_start(const struct product *product, uint64_t step) {
    return elements_start(product, step) + set_element_limbs(product);
}

/* After the numbers that a pass writes to have their places. */
static void buffer_open(struct product *product) {
    struct distributed *dist = product->dist;
    const struct four_step_layout *layout = &product->layout;
    if (!is_worker(product))
        return;
    uint64_t rows = dist->local->moved ? four_step_row_buffer_bytes(layout) / sizeof(uint64_t) : 0;
    uint64_t limbs = word_max(2 * set_limbs(product), rows);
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

/* Routes */

/* The positions that a panel covers in one row. */
static struct span run_of(const struct product *product, struct span panel, uint64_t row) {
    uint64_t start = row * row_limbs(product);
    return (struct span){start + four_step_limbs(&product->layout, panel.first),
                         start + four_step_limbs(&product->layout, panel.last)};
}

/* How many of a panel's limbs lie below a position. */
static uint64_t limbs_below(const struct product *product, struct span panel, uint64_t position) {
    uint64_t row = position / row_limbs(product);
    struct span run = run_of(product, panel, row);
    return row * span_limbs(run) + span_limbs(span_within(run, (struct span){0, position}));
}

/* The rows that some positions touch. */
static struct span rows_of(const struct product *product, struct span positions) {
    return span_limbs(positions) ? (struct span){positions.first / row_limbs(product),
                                                 ceil_div(positions.last, row_limbs(product))}
                                 : (struct span){0};
}

static struct span positions_on(const struct product *product, struct placed number, unsigned rank) {
    struct partition partition = partition_of(&product->dist->engine, number.slice.number);
    struct span own = span_within(span_of_part(partition, rank), span_of_slice(number.slice));
    return span_limbs(own) ? (struct span){own.first - number.slice.first + number.shift,
                                           own.last - number.slice.first + number.shift}
                           : (struct span){0};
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

/* Between the planes of an array and the elements of every worker's panel. Each row of those has
 * the elements for one prime after those for another, so that a peer's rows are one segment. */
static void route_elements(struct product *product, unsigned slot, unsigned array, uint64_t panel,
                           uint64_t step) {
    const struct matrix *matrix = product->matrix;
    uint64_t primes = product->last_prime - product->first_prime;
    uint64_t pitch =
        matrix_element_limbs(matrix, primes * span_limbs(matrix_panel(matrix, product->index, panel)));
    for (unsigned worker = 0; worker < matrix->workers; worker++) {
        struct span rows = matrix_rows(matrix, worker), columns = matrix_panel(matrix, worker, panel);
        exchange_add(product->dist, slot, slot == INWARD ? RECEIVE : SEND, rank_at(product, worker),
                     buffer_slice(product, elements_start(product, step) + rows.first * pitch,
                                  span_limbs(rows) * pitch));
        for (uint64_t row = 0; row < span_limbs(matrix_rows(matrix, product->index)); row++)
            for (unsigned prime = product->first_prime; prime < product->last_prime; prime++)
                exchange_add(
                    product->dist, slot, slot == INWARD ? SEND : RECEIVE, rank_at(product, worker),
                    (struct slice){
                        product->plane[prime][array],
                        matrix_element_limbs(matrix, row * product->layout.columns + columns.first),
                        matrix_element_limbs(matrix, span_limbs(columns))});
    }
}

static void find_elements(struct four_step_elements elements[], struct product *product,
                          uint64_t width, uint64_t step) {
    uint64_t *start = buffer_address(product, elements_start(product, step));
    for (unsigned prime = product->first_prime; prime < product->last_prime; prime++)
        elements[prime] = (struct four_step_elements){
            start + matrix_element_limbs(product->matrix, (prime - product->first_prime) * width),
            (product->last_prime - product->first_prime) * width};
}

/* Passes over panels */

/* Some numbers, each with the array of the same index. A step is one panel of one of them. */
struct pass {
    const struct placed *numbers;
    unsigned first, last;
    bool is_forward;
};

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
    for (uint64_t row = 0; row < rows; row++) {
        struct carry *carry = &product->carries[row];
        *carry = local_add_carry(dist, buffer_slice(product, start + row * run, run), *carry);
        mpn_add(carry->limb, carry->limb, CARRY_LIMBS, product->carried_out[row].limb,
                FOUR_STEP_CARRY_LIMBS);
    }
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
        local_count_passes(dist, part, 1);
        for (unsigned prime = product->first_prime; prime < product->last_prime && rows; prime++)
            local_count_passes(dist, slice_all(product->plane[prime][array]), 2);
    }
}

static void run_pass(struct product *product, struct pass pass) {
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

/* Rows */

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
    run_pass(product, (struct pass){operands, 0, shape->operands, true});
    for (unsigned prime = product->first_prime; prime < product->last_prime; prime++) {
        convolve_planes(product, prime);
        for (unsigned i = shape->results; i < shape->operands; i++)
            plane_release(product, prime, i);
    }
    buffer_close(product);
}

/* Results */

/* Where a worker's last carry of a row belongs; past every position if it has no columns. */
static uint64_t carry_position(const struct product *product, unsigned worker, uint64_t row) {
    struct span columns = matrix_columns(product->matrix, worker);
    return span_limbs(columns) ? run_of(product, columns, row).last : UINT64_MAX;
}

/* The first of its positions that the result has. A carry that has none gives UINT64_MAX. */
static uint64_t carry_target(struct placed result, uint64_t position) {
    bool reaches = position < positions_of(result).last && position + CARRY_LIMBS > result.shift;
    return reaches ? word_max(position, result.shift) : UINT64_MAX;
}

/* Calls `visit` for each carry that belongs in this rank's part, and returns how many there are. */
typedef void carry_visitor(struct product *product, void *self, unsigned worker, uint64_t position,
                           uint64_t index);

static uint64_t each_own_carry(struct product *product, struct placed result, carry_visitor *visit,
                               void *self) {
    struct span own = positions_on(product, result, own_rank(product->dist));
    struct span rows = rows_of(product, own);
    uint64_t count = 0;
    for (unsigned worker = 0; worker < product->matrix->workers; worker++)
        for (uint64_t row = sub_saturating(rows.first, 2); row < rows.last; row++) {
            uint64_t position = carry_position(product, worker, row);
            uint64_t target = carry_target(result, position);
            if (target >= own.first && target < own.last && visit)
                visit(product, self, worker, position, count);
            count += target >= own.first && target < own.last;
        }
    return count;
}

struct delivery {
    struct placed result;
    struct number *arrived;
    struct carry out; /* of this rank's part */
};

static void expect_carry(struct product *product, void *self, unsigned worker, uint64_t position,
                         uint64_t index) {
    const struct delivery *delivery = self;
    (void)position;
    exchange_add(product->dist, 0, RECEIVE, rank_at(product, worker),
                 (struct slice){delivery->arrived, index * CARRY_LIMBS, CARRY_LIMBS});
}

/* Limbs of it that lie below the result are dropped. */
static void add_carry(struct product *product, void *self, unsigned worker, uint64_t position,
                      uint64_t index) {
    struct delivery *delivery = self;
    struct placed result = delivery->result;
    uint64_t target = carry_target(result, position), dropped = target - position;
    struct carry carry = {0};
    (void)worker;
    number_load(
        product->dist->local, carry.limb,
        (struct slice){delivery->arrived, index * CARRY_LIMBS + dropped, CARRY_LIMBS - dropped});
    struct slice above = part_slice(product->dist, result.slice.number,
                                    (struct span){target - result.shift, result.slice.number->limbs});
    carry = local_add_carry(product->dist, above, carry);
    mpn_add_n(delivery->out.limb, delivery->out.limb, carry.limb, CARRY_LIMBS);
}

/* Each worker's columns end in a carry for every row, which goes to the rank that has its place. */
static void deliver_carries(struct product *product, struct placed result) {
    struct distributed *dist = product->dist;
    struct partition partition = partition_of(&dist->engine, result.slice.number);
    uint64_t rows = product->layout.rows, expected = each_own_carry(product, result, NULL, NULL);
    struct number *leaving = local_create(dist, rows * CARRY_LIMBS);
    struct delivery delivery = {result, local_create(dist, (expected + 1) * CARRY_LIMBS), {{0}}};
    if (dist->engine.setup.dry) {
        exchange_count(dist, 1, 0, 0);
    } else {
        number_store(dist->local, slice_all(leaving), product->carries->limb);
        for (uint64_t row = 0; row < rows; row++) {
            uint64_t target = carry_target(result, carry_position(product, product->index, row));
            if (target != UINT64_MAX)
                exchange_add(dist, 0, SEND, partition_owner(partition, target - result.shift),
                             (struct slice){leaving, row * CARRY_LIMBS, CARRY_LIMBS});
        }
        each_own_carry(product, result, expect_carry, &delivery);
        exchange_start(dist, 0);
        exchange_finish(dist, 0);
        each_own_carry(product, result, add_carry, &delivery);
    }
    number_release(dist->local, leaving);
    number_release(dist->local, delivery.arrived);
    part_pass_carries(dist, result.slice.number, delivery.out);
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
    run_pass(product, (struct pass){&result, array, array + 1, false});
    buffer_close(product);
    for (unsigned prime = 0; prime < product->layout.primes; prime++)
        plane_release(product, prime, array);
    local_copy(dist, part_slice(dist, number, (struct span){result.slice.count, number->limbs}),
               (struct slice){0});
    deliver_carries(product, result);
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

void matrix_multiply(struct distributed *dist, const struct matrix *matrix,
                     struct number *const *results, uint64_t *below, const struct slice *operands) {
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

    struct placed placed[PRODUCT_OPERANDS_MAX];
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
