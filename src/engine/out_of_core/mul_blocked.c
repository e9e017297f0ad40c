/* The pieces of mul/blocked.h are multiplied exactly by the inner engine, in the order of their
 * offsets. A running sum there holds the limbs that later pieces still reach. The limbs below them
 * are final, so the result is written to the store once, from the bottom up.
 *
 * While a card multiplies and adds one piece, the blocks of the next arrive and the limbs that the
 * last made final leave. */
#include <stdlib.h>

#include "base/hash61.h"
#include "base/os/memory_limit.h"
#include "engine/out_of_core/state.h"

/* A number of the inner engine, and the block that it holds. */
struct slot {
    struct number *number;
    struct limb_block block;
};

struct scan {
    struct out_of_core *ooc;
    const struct product_shape *shape;
    const struct slice *operands;
    struct blob *result;

    struct slot slots[2][2]; /* for each factor; the first is the one used last */
    struct number *product, *sum, *next_sum;
    uint64_t base;  /* the running sum is sum * B^base, and the limbs below that have left */
    uint64_t below; /* PRODUCT_CHECKED: the residue of those that lie below the window */
};

static bool holds(struct limb_block held, struct limb_block wanted) {
    return held.operand == wanted.operand && held.first <= wanted.first &&
           held.first + held.count >= wanted.first + wanted.count;
}

/* Finds a block in the inner engine, or begins to copy it there. */
static milu_status fetch_block(struct scan *scan, struct slice *inside, struct slot slots[2],
                               struct limb_block block) {
    struct out_of_core *ooc = scan->ooc;
    struct slice whole = scan->operands[block.operand];
    const struct residency *where = residency_of(ooc, whole.number);
    *inside = (struct slice){where->inner, whole.first + block.first, block.count};
    if (where->inner)
        return MILU_OK;
    if (!holds(slots[0].block, block) && slots[1].number) {
        struct slot in_use = slots[0];
        slots[0] = slots[1];
        slots[1] = in_use;
    }
    if (!holds(slots[0].block, block)) {
        struct view from = {.blob = where->blob, .first = inside->first, .count = block.count};
        slots[0].block = block;
        ooc->engine.cost.bus_bytes += (double)block.count * sizeof(uint64_t);
        TRY(stream_begin_import(ooc->store, ooc->inner, slots[0].number, from));
    }
    *inside = (struct slice){slots[0].number, block.first - slots[0].block.first, block.count};
    return MILU_OK;
}

static milu_status fetch_piece(struct scan *scan, struct slice factors[2],
                               const struct piece *piece) {
    TRY(fetch_block(scan, &factors[0], scan->slots[0], piece->a));
    return fetch_block(scan, &factors[1], scan->slots[1], piece->b);
}

/* The limbs of the sum up to `end` are final. */
static struct window_overlap final_limbs(const struct scan *scan, uint64_t end) {
    return window_overlap(scan->shape->result[0], scan->base, end - scan->base);
}

static void hash_below_window(struct scan *scan, struct window_overlap final) {
    if (!final.below || scan->shape->mode != PRODUCT_CHECKED)
        return;
    struct slice low = {scan->sum, 0, word_min(scan->sum->limbs, final.below)};
    uint64_t residue = slice_residue(scan->ooc->inner, low);
    scan->below = hash61_add(scan->below, hash61_shift(residue, 64 * scan->base));
}

static milu_status begin_emitting(struct scan *scan, struct window_overlap final) {
    struct out_of_core *ooc = scan->ooc;
    if (!final.inside)
        return MILU_OK;
    struct view to = {.blob = scan->result, .first = final.at, .count = final.inside};
    struct slice from = addend_shifted(scan->sum, -(int64_t) final.below).value;
    ooc->engine.cost.bus_bytes += (double) final.inside * sizeof(uint64_t);
    return stream_begin_export(ooc->store, to, ooc->inner, from);
}

/* Takes the piece's factors, and replaces them by those of the next, if there is one. */
static milu_status add_piece(struct scan *scan, struct slice factors[2], const struct piece *piece,
                             bool is_last) {
    struct engine *inner = scan->ooc->inner;
    struct window_overlap final = final_limbs(scan, piece->offset);
    struct product_shape shape = product_plain(piece->a.count, piece->b.count);
    hash_below_window(scan, final);
    engine_mark(inner);
    if (!inner->setup.dry)
        number_multiply_into(inner, &scan->product, NULL, factors, &shape);
    number_sum_into(inner, scan->next_sum,
                    (struct addend){{scan->product, 0, shape.result[0].count}, 1, 0},
                    addend_shifted(scan->sum, -(int64_t)(piece->offset - scan->base)));
    TRY(begin_emitting(scan, final));
    if (!is_last)
        TRY(fetch_piece(scan, factors, piece + 1));
    struct number *spent = scan->sum;
    scan->sum = scan->next_sum;
    scan->next_sum = spent;
    scan->base = piece->offset;
    return engine_transferred(inner);
}

static milu_status add_pieces(struct scan *scan, const struct piece *pieces, unsigned count) {
    struct engine *inner = scan->ooc->inner;
    struct product_window window = scan->shape->result[0];
    struct slice factors[2];
    engine_mark(inner);
    number_sum_into(inner, scan->sum, addend_word(0, 0), addend_word(0, 0));
    if (count)
        TRY(fetch_piece(scan, factors, pieces));
    TRY(engine_transferred(inner));
    for (unsigned i = 0; i < count; i++)
        TRY(add_piece(scan, factors, &pieces[i], i + 1 == count));
    struct window_overlap final = final_limbs(scan, window.first + window.count);
    hash_below_window(scan, final);
    engine_mark(inner);
    TRY(begin_emitting(scan, final));
    return engine_transferred(inner);
}

static milu_status add_pieces_in_buffers(struct scan *scan, const struct piece *pieces,
                                         const struct cut *cut) {
    struct engine *inner = scan->ooc->inner;
    for (unsigned side = 0; side < 2; side++)
        for (unsigned slot = 0; slot < ooc_block_slots(scan->ooc); slot++)
            scan->slots[side][slot].number = number_create(inner, cut->buffers.block[side]);
    scan->product = number_create(inner, cut->buffers.product);
    scan->sum = number_create(inner, cut->buffers.product + 1);
    scan->next_sum = number_create(inner, cut->buffers.product + 1);
    milu_status status = add_pieces(scan, pieces, cut->pieces);
    for (unsigned slot = 0; slot < 4; slot++)
        number_release(inner, scan->slots[slot / 2][slot % 2].number);
    number_release(inner, scan->product);
    number_release(inner, scan->sum);
    number_release(inner, scan->next_sum);
    return status;
}

milu_status ooc_blocked_multiply(struct out_of_core *ooc, struct number *result, uint64_t *below,
                                 const struct slice *operands, const struct product_shape *shape,
                                 const struct cut *cut) {
    TRY(residency_begin(ooc, operands, shape->operands));
    TRY(residency_make_room(ooc, cut->bytes));
    for (unsigned i = 0; i < shape->operands && cut->blockings[0].b_blocks > 1; i++)
        if (!residency_of(ooc, operands[i].number)->inner)
            TRY(pool_admit(ooc, residency_of(ooc, operands[i].number)));
    struct residency *where = residency_of(ooc, result);
    TRY(pool_create(ooc, &where->blob, result->limbs));
    ooc->engine.cost.seconds += cut->seconds;

    struct piece *pieces = calloc(cut->pieces + 1, sizeof *pieces);
    if (!pieces)
        return memory_limit_refused(ooc->engine.setup.context, cut->pieces * sizeof *pieces);
    blocking_pieces(pieces, shape, cut->blockings, PIECES_BY_OFFSET);
    struct scan scan = {.ooc = ooc, .shape = shape, .operands = operands, .result = where->blob};
    milu_status status = add_pieces_in_buffers(&scan, pieces, cut);
    free(pieces);
    if (shape->mode == PRODUCT_CHECKED)
        *below = scan.below;
    return status;
}
