/* Both factors of a term are cut into blocks, and the products of the blocks are taken in the order
 * of their offsets. A running sum in the inner engine holds the limbs that later products still
 * reach. The limbs below them are final, so the result is written once, from the bottom up.
 *
 * The work grows as the square of the cuts. So this serves products a little too large for a CPU's
 * memory, or many times too large for a card that is many times faster than the host. */
#include <math.h>
#include <stdlib.h>

#include "base/hash61.h"
#include "engine/out_of_core/state.h"

/* A piece takes its limbs once each for factors, product and running sum, and up to five times for
 * workspace. */
enum { CUTS_MAX = 16, PIECES_MAX = 2 * CUTS_MAX * CUTS_MAX, PIECE_COPIES = 8 };

/* Limbs [low, high) of an operand, counted with its shift. */
struct block {
    unsigned operand;
    uint64_t low, high;
};

struct piece {
    struct block a, b;
};

struct grid {
    uint64_t limbs; /* no piece's product has more */
    unsigned count;
    struct piece pieces[PIECES_MAX];
};

static uint64_t length(struct block block) {
    return sub_saturating(block.high, block.low);
}

static uint64_t offset(const struct piece *piece) {
    return piece->a.low + piece->b.low;
}

static int by_offset(const void *left, const void *right) {
    return (offset(left) > offset(right)) - (offset(left) < offset(right));
}

/* Keeps the limbs that matter against `other`. A loose window can spare all that stays a limb below
 * it: even PIECES_MAX such losses add up to less than one unit. */
static struct block trimmed(struct block block, struct block other,
                            const struct product_shape *shape) {
    struct product_window window = shape->result[0];
    if (shape->mode == PRODUCT_WRAPPED)
        block.low = word_max(block.low, sub_saturating(window.first, other.high + 1));
    block.high = word_min(block.high, sub_saturating(window.first + window.count, other.low));
    return block;
}

static struct block share(struct block whole, uint64_t index, uint64_t cuts) {
    return (struct block){whole.operand, whole.low + length(whole) * index / cuts,
                          whole.low + length(whole) * (index + 1) / cuts};
}

static struct block whole_operand(const struct product_shape *shape, unsigned index) {
    struct product_operand operand = shape->operand[index];
    return (struct block){index, operand.shift, operand.shift + operand.limbs};
}

static bool cut_term(struct grid *grid, const struct product_shape *shape,
                     struct product_term term) {
    struct block a = trimmed(whole_operand(shape, term.a), whole_operand(shape, term.b), shape);
    struct block b = trimmed(whole_operand(shape, term.b), whole_operand(shape, term.a), shape);
    uint64_t across = 0, down = 0, least = UINT64_MAX;
    for (uint64_t j = 1; j <= CUTS_MAX * CUTS_MAX; j++) {
        uint64_t rest = sub_saturating(grid->limbs, ceil_div(length(b), j));
        uint64_t i = rest ? ceil_div(length(a), rest) : UINT32_MAX;
        if (i * j <= CUTS_MAX * CUTS_MAX && j * length(a) + i * length(b) < least) {
            least = j * length(a) + i * length(b);
            across = i;
            down = j;
        }
    }
    for (uint64_t k = 0; k < across * down; k++) {
        struct piece piece = {share(a, k % across, across), share(b, k / across, down)};
        piece.a = trimmed(piece.a, piece.b, shape);
        piece.b = trimmed(piece.b, piece.a, shape);
        if (length(piece.a) && length(piece.b))
            grid->pieces[grid->count++] = piece;
    }
    return down > 0;
}

static struct product_shape shape_of(uint64_t a, uint64_t b) {
    return (struct product_shape){PRODUCT_EXACT, 2, 1, {{a, 0}, {b, 0}}, {{1, {{0, 1}}, 0, a + b}}};
}

static bool pieces_fit(struct layer *layer, const struct grid *grid) {
    for (const struct piece *piece = grid->pieces; piece < grid->pieces + grid->count; piece++) {
        struct product_shape shape = shape_of(length(piece->a), length(piece->b));
        if (probe_multiply(layer, &shape) > layer->inner_setup.capacity)
            return false;
    }
    return true;
}

static bool cut(struct grid *grid, const struct product_shape *shape, uint64_t limbs) {
    grid->limbs = limbs;
    grid->count = 0;
    for (unsigned t = 0; t < shape->result[0].terms; t++)
        if (!cut_term(grid, shape, shape->result[0].term[t]))
            return false;
    return true;
}

static uint64_t piece_limbs(const struct layer *layer) {
    return layer->inner_setup.capacity / sizeof(uint64_t) / PIECE_COPIES;
}

double grid_cost(struct layer *layer, const struct product_shape *shape) {
    struct grid grid;
    if (!cut(&grid, shape, piece_limbs(layer)))
        return INFINITY;
    double cost = 0;
    for (const struct piece *piece = grid.pieces; piece < grid.pieces + grid.count; piece++)
        cost += 3 * (double)(length(piece->a) + length(piece->b));
    return cost;
}

/* The running sum is sum * B^base, and the limbs of the product below that have been written. */
struct scan {
    struct layer *layer;
    const struct product_shape *shape;
    struct blob *result;
    struct number *sum;
    uint64_t base, below;
};

static struct slice slice_of(const struct scan *scan, const struct slice *operands,
                             struct block block) {
    struct slice whole = operands[block.operand];
    uint64_t first = whole.first + block.low - scan->shape->operand[block.operand].shift;
    return (struct slice){whole.number, first, length(block)};
}

/* Hands on the limbs from `base` up to `end`. */
static milu_status emit(struct scan *scan, uint64_t end) {
    struct layer *layer = scan->layer;
    struct product_window window = scan->shape->result[0];
    struct slice sum = slice_all(scan->sum);
    uint64_t under = word_min(sum.count, sub_saturating(word_min(end, window.first), scan->base));
    if (under && scan->shape->mode == PRODUCT_CHECKED) {
        uint64_t residue = 0;
        TRY(layer->engine.table->residue(&layer->engine, &residue,
                                         (struct slice){sum.number, 0, under}));
        scan->below = hash61_add(scan->below, hash61_shift(residue, 64 * scan->base));
    }
    uint64_t start = word_max(scan->base, window.first);
    if (start >= end)
        return MILU_OK;
    struct view to = {.blob = scan->result, .first = start - window.first, .count = end - start};
    sum = addend_shifted(scan->sum, -(int64_t)(start - scan->base)).value;
    return stream_export(layer->store, to, &layer->engine, sum);
}

static milu_status add_piece(struct scan *scan, const struct slice *operands,
                             const struct piece *piece, uint64_t limbs) {
    struct engine *engine = &scan->layer->engine;
    TRY(emit(scan, offset(piece)));
    struct slice factors[] = {slice_of(scan, operands, piece->a),
                              slice_of(scan, operands, piece->b)};
    struct product_shape shape = shape_of(factors[0].count, factors[1].count);
    struct number *product = number_create(engine, shape.result[0].count);
    if (engine->status == MILU_OK)
        engine->status = layer_multiply_inside(scan->layer, &product, NULL, factors, &shape);
    struct addend earlier = addend_shifted(scan->sum, -(int64_t)(offset(piece) - scan->base));
    struct number *sum = number_sum(engine, limbs + 1, addend_times(product, 1), earlier);
    number_release(engine, product);
    number_release(engine, scan->sum);
    scan->sum = sum;
    scan->base = offset(piece);
    return engine->status;
}

milu_status grid_multiply(struct layer *layer, struct number *result, uint64_t *below,
                          const struct slice *operands, const struct product_shape *shape) {
    struct engine *engine = &layer->engine;
    struct grid grid;
    for (uint64_t limbs = piece_limbs(layer);; limbs = limbs * 3 / 4) {
        if (!cut(&grid, shape, limbs))
            return context_fail(engine->setup.context, MILU_NO_MEMORY,
                                "the memory is too small for the pieces of a product; allow more");
        if (pieces_fit(layer, &grid))
            break;
    }
    qsort(grid.pieces, grid.count, sizeof *grid.pieces, by_offset);

    struct home *home = layer_home(layer, result);
    TRY(blob_create(layer->store, &home->blob, result->limbs, layer_pooled(layer)));
    struct scan scan = {layer, shape, home->blob, number_from(engine, 1, addend_word(0, 0)), 0, 0};
    milu_status status = engine->status;
    for (unsigned i = 0; i < grid.count && status == MILU_OK; i++)
        status = add_piece(&scan, operands, &grid.pieces[i], grid.limbs);
    if (status == MILU_OK)
        status = emit(&scan, shape->result[0].first + shape->result[0].count);
    number_release(engine, scan.sum);
    if (shape->mode == PRODUCT_CHECKED)
        *below = scan.below;
    return status;
}
