/* The top of the radix tree of engine/radix.h, down to the nodes that an engine takes whole. */
#ifndef MILU_ARITH_RADIX_TREE_H
#define MILU_ARITH_RADIX_TREE_H

#include "arith/to_digits.h"

/* Creates the powers for so many levels. */
void radix_tree_init(struct radix_tree *tree, struct engine *engine, uint64_t leaf_digits,
                     unsigned levels);

struct conversion {
    struct engine *engine;
    const struct digit_order *order;
    struct radix_tree tree;
    unsigned levels; /* that the tree has powers for */

    /* Converts the next node that the engine takes whole. */
    void (*take)(struct conversion *conversion, struct number *node, unsigned level);
    uint64_t done; /* digits before that node */
};

/* Makes the tree for the order's digits, and returns its root, which has level `levels`. Releases
 * X. The caller sets `take`. */
struct number *conversion_init(struct conversion *conversion, struct engine *engine,
                               const struct digit_order *order, struct number *x);

/* Releases the powers that only nodes above a level need. */
void conversion_trim(struct conversion *conversion, unsigned level);

/* Gives the high half and then the low one. Releases the node. */
void conversion_split(struct conversion *conversion, struct number *halves[2], struct number *node,
                      unsigned level);

/* Takes all of the node that lies before the order's last digit. Releases it. */
void conversion_descend(struct conversion *conversion, struct number *node, unsigned level);

#endif
