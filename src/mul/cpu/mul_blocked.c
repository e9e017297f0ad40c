/* The pieces of mul/blocked.h are added up in place.
 *
 * A wrapped sum goes straight into the window: each of at most PIECES_MAX pieces is off by at most
 * 5, which PRODUCT_SLACK covers. An exact window that does not start at limb 0 needs all carries
 * from below, so its sum is *staged*: formed in the workspace first. */
#include "mul/cpu/mul_blocked.h"

#include "base/linear.h"
#include "mul/blocked.h"

enum { PIECES_MAX = 2 * 16 };

/* The blocks of each term's longer and shorter factor that are worth trying. */
static const struct blocks {
    unsigned a, b;
} choices[] = {{1, 1}, {2, 1}, {3, 1}, {2, 2}, {4, 1}, {3, 2}, {3, 3}, {8, 1}, {16, 1}};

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

/* A piece's window reaches to the top of the sum's, since its carry may. */
static struct window_overlap overlap_of(const struct product_shape *shape, struct piece piece) {
    return window_overlap(sum_window(shape), piece.offset, UINT64_MAX);
}

static struct product_shape piece_shape(const struct product_shape *shape, struct piece piece) {
    struct window_overlap overlap = overlap_of(shape, piece);
    struct product_shape part = product_plain(piece.a.count, piece.b.count);
    part.mode = shape->mode == PRODUCT_WRAPPED ? PRODUCT_WRAPPED : PRODUCT_EXACT;
    part.result[0].first = overlap.below;
    part.result[0].count = overlap.inside;
    return part;
}

static unsigned cut(struct piece pieces[PIECES_MAX], const struct product_shape *shape,
                    struct blocks blocks) {
    struct blocking blockings[2];
    for (unsigned t = 0; t < shape->result[0].terms; t++)
        blockings[t] = (struct blocking){blocking_of(shape, t).whole, blocks.a, blocks.b};
    return blocking_pieces(pieces, shape, blockings, PIECES_BY_BLOCK);
}

static struct cost choose_blocks(struct blocks *chosen, const struct product_shape *shape,
                                 struct budget budget) {
    struct cost best = COST_NONE;
    uint64_t bytes_available = budget.bytes_available;
    budget.bytes_available = sub_saturating(bytes_available, stage_bytes(shape));
    *chosen = choices[0];
    for (unsigned c = 0; c < sizeof choices / sizeof *choices; c++) {
        struct piece pieces[PIECES_MAX];
        unsigned count = cut(pieces, shape, choices[c]);
        struct cost cost = {0, 0};
        for (unsigned i = 0; i < count && cost_better(cost, best, bytes_available); i++) {
            struct product_shape part = piece_shape(shape, pieces[i]);
            cost = cost_add(cost, mul_single_cost(&part, budget));
        }
        if (cost.bytes == UINT64_MAX)
            continue;
        cost.bytes += stage_bytes(shape);
        if (cost_better(cost, best, bytes_available)) {
            best = cost;
            *chosen = choices[c];
        }
    }
    return best;
}

struct cost mul_blocked_cost(const struct product_shape *shape, struct budget budget) {
    struct blocks blocks;
    return choose_blocks(&blocks, shape, budget);
}

void mul_blocked(const struct multiplier *multiplier, const struct job *job,
                 const struct job_call *call) {
    const struct product_shape *shape = &job->shape;
    struct blocks blocks;
    struct piece pieces[PIECES_MAX];
    choose_blocks(&blocks, shape,
                  (struct budget){multiplier, call->threads, call->workspace.bytes});
    unsigned count = cut(pieces, shape, blocks);

    struct job_call rest = *call;
    uint64_t *stage = workspace_take(&rest.workspace, stage_bytes(shape));
    uint64_t *sum = is_staged(shape) ? stage : job->result[0];
    uint64_t limbs = sum_window(shape).count;
    if (is_staged(shape) || !job->add)
        linear_combine(call->context, sum, limbs, (struct linear_term){0}, (struct linear_term){0},
                       false, call->threads);
    for (const struct piece *piece = pieces; piece < pieces + count; piece++) {
        struct job part = {.shape = piece_shape(shape, *piece),
                           .operand = {job->operand[piece->a.operand] + piece->a.first,
                                       job->operand[piece->b.operand] + piece->b.first},
                           .result = {sum + overlap_of(shape, *piece).at},
                           .add = true};
        mul_single(multiplier, &part, &rest);
    }
    if (is_staged(shape))
        job_deliver(call->context, job, 0, sum, limbs, call->threads);
    else if (shape->mode == PRODUCT_CHECKED)
        *job->below = 0;
}
