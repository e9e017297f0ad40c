#include "mul/blocked.h"

#include <stdlib.h>

/* Keeps limbs [low, high) of one of a piece's two blocks, as far as it has them. */
static void keep_limbs(struct piece *piece, struct limb_block *block, uint64_t low, uint64_t high) {
    high = word_min(high, block->count);
    low = word_min(low, high);
    piece->offset += low;
    block->first += low;
    block->count = high - low;
}

/* The product of limb k of `block` with `other` lies in [offset + k, offset + k + 1 + count). */
static void trim_block(struct piece *piece, struct limb_block *block, struct limb_block other,
                       const struct product_shape *shape) {
    const struct product_window *window = &shape->result[0];
    uint64_t spared = shape->mode == PRODUCT_WRAPPED
                          ? sub_saturating(window->first, piece->offset + other.count + 1)
                          : 0;
    keep_limbs(piece, block, spared, sub_saturating(window->first + window->count, piece->offset));
}

static bool trim(struct piece *piece, const struct product_shape *shape) {
    trim_block(piece, &piece->a, piece->b, shape);
    trim_block(piece, &piece->b, piece->a, shape);
    return piece->a.count && piece->b.count;
}

struct blocking blocking_of(const struct product_shape *shape, unsigned term) {
    struct product_term factors = shape->result[0].term[term];
    struct product_operand a = shape->operand[factors.a], b = shape->operand[factors.b];
    struct piece whole = {{factors.a, 0, a.limbs}, {factors.b, 0, b.limbs}, a.shift + b.shift};
    trim(&whole, shape);
    if (whole.a.count < whole.b.count)
        whole = (struct piece){whole.b, whole.a, whole.offset};
    return (struct blocking){whole, 1, 1};
}

bool blocking_fit(struct blocking *blocking, uint64_t limbs, uint64_t pieces) {
    uint64_t a = blocking->whole.a.count, b = blocking->whole.b.count;
    uint64_t least = UINT64_MAX, a_blocks_min = a / (limbs + 1) + 1;
    for (uint64_t b_blocks = 1; b_blocks * a_blocks_min <= pieces; b_blocks++) {
        if (ceil_div(b, b_blocks) >= limbs)
            continue;
        uint64_t a_blocks = ceil_div(a, limbs - ceil_div(b, b_blocks));
        uint64_t transformed = b_blocks * a + a_blocks * b;
        if (a_blocks * b_blocks <= pieces && transformed < least) {
            least = transformed;
            blocking->a_blocks = a_blocks;
            blocking->b_blocks = b_blocks;
        }
    }
    return least < UINT64_MAX;
}

/* Blocks are measured from the top, so the lowest is the short one. */
static void keep_block(struct piece *piece, struct limb_block *factor, uint64_t index,
                       uint64_t blocks) {
    uint64_t length = ceil_div(factor->count, blocks);
    uint64_t high = sub_saturating(factor->count, (blocks - 1 - index) * length);
    keep_limbs(piece, factor, sub_saturating(high, length), high);
}

bool blocking_piece(struct piece *piece, const struct product_shape *shape,
                    const struct blocking *blocking, uint64_t i, uint64_t j) {
    *piece = blocking->whole;
    keep_block(piece, &piece->a, i, blocking->a_blocks);
    keep_block(piece, &piece->b, j, blocking->b_blocks);
    return trim(piece, shape);
}

static int by_offset(const void *left, const void *right) {
    const struct piece *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

unsigned blocking_pieces(struct piece *pieces, const struct product_shape *shape,
                         const struct blocking *blockings, enum piece_order order) {
    unsigned count = 0;
    for (const struct blocking *blocking = blockings; blocking < blockings + shape->result[0].terms;
         blocking++)
        for (uint64_t j = 0; j < blocking->b_blocks; j++)
            for (uint64_t i = 0; i < blocking->a_blocks; i++)
                count += blocking_piece(&pieces[count], shape, blocking, i, j);
    if (order == PIECES_BY_OFFSET)
        qsort(pieces, count, sizeof *pieces, by_offset);
    return count;
}

struct window_overlap window_overlap(struct product_window window, uint64_t first, uint64_t count) {
    uint64_t below = word_min(count, sub_saturating(window.first, first));
    uint64_t at = sub_saturating(first, window.first);
    return (struct window_overlap){below, word_min(count - below, sub_saturating(window.count, at)),
                                   at};
}
