/* The pieces of mul/blocked.h are multiplied exactly by the inner engine, in the order of their
 * offsets. A running sum there holds the limbs that later pieces still reach. The limbs below them
 * are final, so the result is written to the store once, from the bottom up.
 *
 * This serves products a little too large for a CPU's memory, or many times too large for a card
 * that is many times faster than the host. */
#include <math.h>

#include "base/hash61.h"
#include "engine/out_of_core/state.h"
#include "mul/blocked.h"

/* A piece takes its limbs once each for factors, product and running sum, and up to five times for
 * workspace. */
enum { TERM_PIECES_MAX = 256, PIECE_COPIES = 8 };

struct cut {
    uint64_t limbs; /* no piece's product has more */
    unsigned count;
    struct piece pieces[2 * TERM_PIECES_MAX];
};

static uint64_t piece_limbs(const struct out_of_core *ooc) {
    return ooc->inner_setup.capacity / sizeof(uint64_t) / PIECE_COPIES;
}

/* False if there would be too many pieces. */
static bool cut_to(struct cut *cut, const struct product_shape *shape, uint64_t limbs) {
    struct blocking blockings[2];
    for (unsigned t = 0; t < shape->result[0].terms; t++) {
        blockings[t] = blocking_of(shape, t);
        if (!blocking_fit(&blockings[t], limbs, TERM_PIECES_MAX))
            return false;
    }
    cut->limbs = limbs;
    cut->count = blocking_pieces(cut->pieces, shape, blockings, PIECES_BY_OFFSET);
    return true;
}

static bool pieces_fit(struct out_of_core *ooc, const struct cut *cut) {
    for (const struct piece *piece = cut->pieces; piece < cut->pieces + cut->count; piece++) {
        struct product_shape shape = product_plain(piece->a.count, piece->b.count);
        if (probe_multiply(ooc, &shape) > ooc->inner_setup.capacity)
            return false;
    }
    return true;
}

double ooc_blocked_cost(struct out_of_core *ooc, const struct product_shape *shape) {
    struct cut cut;
    if (!cut_to(&cut, shape, piece_limbs(ooc)))
        return INFINITY;
    double cost = 0;
    for (const struct piece *piece = cut.pieces; piece < cut.pieces + cut.count; piece++)
        cost += 3 * (double)(piece->a.count + piece->b.count);
    return cost;
}

/* The running sum is sum * B^base. The limbs below `base` have been emitted. */
struct scan {
    struct out_of_core *ooc;
    const struct product_shape *shape;
    struct blob *result;
    struct number *sum;
    uint64_t base;
    uint64_t below; /* PRODUCT_CHECKED: the residue of the emitted limbs below the window */
};

/* Hands the limbs from `base` up to `end` to the residue or to the result. */
static milu_status emit(struct scan *scan, uint64_t end) {
    struct engine *engine = &scan->ooc->engine;
    struct window_overlap overlap =
        window_overlap(scan->shape->result[0], scan->base, end - scan->base);
    if (overlap.below && scan->shape->mode == PRODUCT_CHECKED) {
        struct slice low = {scan->sum, 0, word_min(scan->sum->limbs, overlap.below)};
        uint64_t residue = 0;
        TRY(engine->table->residue(engine, &residue, low));
        scan->below = hash61_add(scan->below, hash61_shift(residue, 64 * scan->base));
    }
    if (!overlap.inside)
        return MILU_OK;
    struct view to = {.blob = scan->result, .first = overlap.at, .count = overlap.inside};
    struct slice from = addend_shifted(scan->sum, -(int64_t)overlap.below).value;
    return stream_export(scan->ooc->store, to, engine, from);
}

static struct slice slice_of(const struct slice *operands, struct limb_block block) {
    struct slice whole = operands[block.operand];
    return (struct slice){whole.number, whole.first + block.first, block.count};
}

static milu_status add_piece(struct scan *scan, const struct slice *operands,
                             const struct piece *piece, uint64_t limbs) {
    struct engine *engine = &scan->ooc->engine;
    TRY(emit(scan, piece->offset));
    struct slice factors[] = {slice_of(operands, piece->a), slice_of(operands, piece->b)};
    struct product_shape shape = product_plain(piece->a.count, piece->b.count);
    struct number *product = number_create(engine, shape.result[0].count);
    if (engine->status == MILU_OK)
        engine->status = ooc_multiply_inside(scan->ooc, &product, NULL, factors, &shape);
    struct addend earlier = addend_shifted(scan->sum, -(int64_t)(piece->offset - scan->base));
    struct number *sum = number_sum(engine, limbs + 1, addend_times(product, 1), earlier);
    number_release(engine, product);
    number_release(engine, scan->sum);
    scan->sum = sum;
    scan->base = piece->offset;
    return engine->status;
}

milu_status ooc_blocked_multiply(struct out_of_core *ooc, struct number *result, uint64_t *below,
                                 const struct slice *operands, const struct product_shape *shape) {
    struct engine *engine = &ooc->engine;
    struct cut cut;
    for (uint64_t limbs = piece_limbs(ooc);; limbs = limbs * 3 / 4) {
        if (!cut_to(&cut, shape, limbs))
            return context_fail(engine->setup.context, MILU_NO_MEMORY,
                                "the memory is too small for the pieces of a product; allow more");
        if (pieces_fit(ooc, &cut))
            break;
    }

    struct residency *where = residency_of(ooc, result);
    TRY(blob_create(ooc->store, &where->blob, result->limbs, ooc_pooled(ooc)));
    struct scan scan = {ooc, shape, where->blob, number_from(engine, 1, addend_word(0, 0)), 0, 0};
    milu_status status = engine->status;
    for (unsigned i = 0; i < cut.count && status == MILU_OK; i++)
        status = add_piece(&scan, operands, &cut.pieces[i], cut.limbs);
    if (status == MILU_OK)
        status = emit(&scan, shape->result[0].first + shape->result[0].count);
    number_release(engine, scan.sum);
    if (shape->mode == PRODUCT_CHECKED)
        *below = scan.below;
    return status;
}
