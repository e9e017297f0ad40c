/* Each term is cut on a grid, its longer factor one way and its shorter the other, and the products
 * of the pieces are added up. A loose sum goes straight into the window: each of at most 2 * 16
 * pieces is trimmed to the limbs that reach it and is off by at most 5, which PRODUCT_SLACK covers.
 * An exact window that does not start at limb 0 needs all carries from below, so its sum is formed
 * in the workspace first. */
#include "mul/cpu/mul_blocked.h"

#include "base/linear.h"

enum { PIECES_MAX = 2 * 16 };

static const struct grid {
    unsigned longer, shorter;
} grids[] = {{1, 1}, {2, 1}, {3, 1}, {2, 2}, {4, 1}, {3, 2}, {3, 3}, {8, 1}, {16, 1}};

/* Limbs [low, high) of an operand, counted with its shift. */
struct range {
    unsigned operand;
    uint64_t low, high;
};

struct piece {
    struct product_shape shape;
    struct range a, b;
    uint64_t offset; /* of its window within the sum */
};

static bool is_staged(const struct product_shape *shape) {
    return shape->mode != PRODUCT_WRAPPED && shape->result[0].first > 0;
}

/* The window that the pieces are added into. */
static struct product_window sum_window(const struct product_shape *shape) {
    struct product_window window = shape->result[0];
    if (is_staged(shape)) {
        window.count = word_min(window.first + window.count, cyclic_length(shape, 0));
        window.first = 0;
    }
    return window;
}

static uint64_t stage_bytes(const struct product_shape *shape) {
    return is_staged(shape) ? word_round_up(sum_window(shape).count * sizeof(uint64_t), 64) : 0;
}

static struct range range_of(const struct product_shape *shape, unsigned operand, uint64_t part,
                             uint64_t parts) {
    struct product_operand whole = shape->operand[operand];
    return (struct range){operand, whole.shift + whole.limbs * part / parts,
                          whole.shift + whole.limbs * (part + 1) / parts};
}

/* Drops the limbs whose product with `other` lies above the window, or is below B^first. */
static bool range_trim(struct range *range, struct range other, struct product_window window) {
    range->low = word_max(range->low, sub_saturating(window.first, other.high));
    range->high = word_min(range->high, sub_saturating(window.first + window.count, other.low));
    return range->low < range->high;
}

/* False if the piece adds nothing. */
static bool piece_init(struct piece *piece, const struct product_shape *shape, struct range a,
                       struct range b) {
    struct product_window window = sum_window(shape);
    if (!range_trim(&a, b, window) || !range_trim(&b, a, window))
        return false;
    uint64_t offset = sub_saturating(a.low + b.low, window.first);
    struct product_shape part = {
        .mode = shape->mode == PRODUCT_WRAPPED ? PRODUCT_WRAPPED : PRODUCT_EXACT,
        .operands = 2,
        .results = 1,
        .operand = {{a.high - a.low, 0}, {b.high - b.low, 0}},
        .result = {
            {1, {{0, 1}}, sub_saturating(window.first, a.low + b.low), window.count - offset}}};
    *piece = (struct piece){part, a, b, offset};
    return true;
}

static unsigned cut(struct piece pieces[PIECES_MAX], const struct product_shape *shape,
                    struct grid grid) {
    unsigned count = 0;
    for (unsigned t = 0; t < shape->result[0].terms; t++) {
        struct product_term term = shape->result[0].term[t];
        if (shape->operand[term.a].limbs < shape->operand[term.b].limbs)
            term = (struct product_term){term.b, term.a};
        for (unsigned i = 0; i < grid.longer; i++)
            for (unsigned j = 0; j < grid.shorter; j++)
                count += piece_init(&pieces[count], shape, range_of(shape, term.a, i, grid.longer),
                                    range_of(shape, term.b, j, grid.shorter));
    }
    return count;
}

static struct price choose_grid(struct grid *chosen, const struct product_shape *shape,
                                struct budget budget) {
    struct price best = COST_NONE;
    uint64_t room = budget.room;
    budget.room = sub_saturating(room, stage_bytes(shape));
    for (unsigned g = 0; g < sizeof grids / sizeof *grids; g++) {
        struct piece pieces[PIECES_MAX];
        unsigned count = cut(pieces, shape, grids[g]);
        struct price price = {0, 0};
        for (unsigned i = 0; i < count && cost_better(price, best, room); i++)
            price = cost_add(price, whole_cost(&pieces[i].shape, budget));
        if (price.bytes == UINT64_MAX)
            continue;
        price.bytes += stage_bytes(shape);
        if (cost_better(price, best, room)) {
            best = price;
            *chosen = grids[g];
        }
    }
    return best;
}

struct price pieces_cost(const struct product_shape *shape, struct budget budget) {
    struct grid grid;
    return choose_grid(&grid, shape, budget);
}

static struct job piece_job(const struct job *job, const struct piece *piece, uint64_t *sum) {
    const struct range *ranges[] = {&piece->a, &piece->b};
    struct job part = {.shape = piece->shape, .add = true};
    for (unsigned i = 0; i < 2; i++) {
        unsigned operand = ranges[i]->operand;
        part.operand[i] =
            job->operand[operand] + (ranges[i]->low - job->shape.operand[operand].shift);
    }
    part.result[0] = sum + piece->offset;
    return part;
}

void pieces_multiply(const struct multiplier *multiplier, const struct job *job,
                     const struct job_call *call) {
    const struct product_shape *shape = &job->shape;
    struct grid grid = grids[0];
    struct piece pieces[PIECES_MAX];
    choose_grid(&grid, shape, (struct budget){multiplier, call->threads, call->workspace.bytes});
    unsigned count = cut(pieces, shape, grid);

    struct job_call rest = *call;
    uint64_t *sum = workspace_take(&rest.workspace, stage_bytes(shape));
    sum = is_staged(shape) ? sum : job->result[0];
    uint64_t limbs = sum_window(shape).count;
    if (is_staged(shape) || !job->add)
        linear_combine(call->context, sum, limbs, (struct linear_term){0}, (struct linear_term){0},
                       false, call->threads);
    for (unsigned i = 0; i < count; i++) {
        struct job part = piece_job(job, &pieces[i], sum);
        whole_multiply(multiplier, &part, &rest);
    }
    if (is_staged(shape))
        job_deliver(call->context, job, 0, sum, limbs, call->threads);
    else if (shape->mode == PRODUCT_CHECKED)
        *job->below = 0;
}
