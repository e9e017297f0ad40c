/* The geometry of a blocked product: a job with one result, as a sum of smaller products.
 *
 * The factors of each term are cut into *blocks*, a = sum of a[i] B^s[i] and b = sum of b[j]
 * B^t[j], so that a b is the sum of the *pieces* a[i] b[j] B^(s[i] + t[j]). The work grows as the
 * number of pieces, while the memory falls only as their length.
 *
 * Blocks are trimmed to the limbs that matter, and a piece with none left is dropped:
 *
 *   - Limbs whose products lie wholly above the window change nothing in it.
 *   - A wrapped window also spares limbs whose products stay below B^(first - 1). There are far
 *     fewer than B such losses, so together they cost less than one unit of PRODUCT_SLACK. An exact
 *     window needs every carry from below it, and spares nothing there.
 *
 * How pieces are multiplied and added up is the caller's part. */
#ifndef MILU_MUL_BLOCKED_H
#define MILU_MUL_BLOCKED_H

#include <stdbool.h>

#include "mul/shape.h"

/* Limbs [first, first + count) of an operand, not counting its shift. */
struct limb_block {
    unsigned operand;
    uint64_t first, count;
};

struct piece {
    struct limb_block a, b;
    uint64_t offset; /* the product is worth B^offset in the sum */
};

/* One term, and the number of blocks for each factor. The blocks of a factor are equally long but
 * for the lowest, so that most pieces have one shape. */
struct blocking {
    struct piece whole; /* a is not the shorter factor */
    uint64_t a_blocks, b_blocks;
};

enum piece_order {
    /* Term by term, and within a term all the pieces of one block of b together. Its transform can
     * serve them all. */
    PIECES_BY_BLOCK,
    /* Lowest first. The limbs below a piece's offset are then final, and the sum can be streamed.
     */
    PIECES_BY_OFFSET
};

/* A term of the shape, trimmed, with one block for each factor. */
struct blocking blocking_of(const struct product_shape *shape, unsigned term);

/* Chooses the blocks that transform the fewest limbs, in no more than `pieces` pieces whose
 * products have at most `limbs` limbs. False if there are none. */
bool blocking_fit(struct blocking *blocking, uint64_t limbs, uint64_t pieces);

/* The piece of block i of a and block j of b. False if it adds nothing to the window. */
bool blocking_piece(struct piece *piece, const struct product_shape *shape,
                    const struct blocking *blocking, uint64_t i, uint64_t j);

/* Lists the pieces that add to the window, from a blocking for each term, and returns their count.
 */
unsigned blocking_pieces(struct piece *pieces, const struct product_shape *shape,
                         const struct blocking *blockings, enum piece_order order);

/* Limbs [first, first + count) of the sum, by where they lie against the window. */
struct window_overlap {
    uint64_t below;  /* the lowest of them, which lie below it */
    uint64_t inside; /* the next, which lie in it */
    uint64_t at;     /* where in the window those start */
};

struct window_overlap window_overlap(struct product_window window, uint64_t first, uint64_t count);

#endif
