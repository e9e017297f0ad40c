/* The tree is uniform, so it covers a few digits more than were asked for. The root is nudged at
 * the last wanted digit. Nudges further down add up to less than 1/36 of that digit and cannot move
 * it. */
#include "arith/radix_tree.h"

#include <stddef.h>

static struct number *first_power(struct engine *engine, uint64_t digits) {
    uint64_t limbs = radix_power_limbs(digits);
    struct number *power = number_from(engine, limbs, addend_word(UINT64_C(1) << digits % 64, 0));
    while (digits) {
        uint64_t word = 1;
        for (; digits && word <= UINT64_MAX / 5; digits--)
            word *= 5;
        struct number *larger = number_from(engine, limbs, addend_times(power, word));
        number_release(engine, power);
        power = larger;
    }
    return power;
}

void radix_tree_init(struct radix_tree *tree, struct engine *engine, uint64_t leaf_digits,
                     unsigned levels) {
    tree->leaf_digits = leaf_digits;
    for (unsigned level = 0; level < levels; level++) {
        uint64_t digits = tree->leaf_digits << level;
        if (level == 0) {
            tree->power[0] = first_power(engine, digits);
            continue;
        }
        struct slice root = slice_all(tree->power[level - 1]);
        uint64_t zeros = radix_zero_limbs(digits) - 2 * radix_zero_limbs(digits / 2);
        tree->power[level] =
            number_product(engine, PRODUCT_EXACT, root, root, zeros, radix_power_limbs(digits));
    }
}

/* A node of `limbs` limbs from the fraction in the lowest `from` limbs of a number, nudged at the
 * given digit. Releases the number. */
static struct number *nudged(struct engine *engine, struct number *number, uint64_t from,
                             uint64_t limbs, uint64_t digits, bool down) {
    uint64_t bit = radix_nudge_bit(digits) + 64 * (limbs - radix_limbs(digits));
    struct addend nudge = addend_word(UINT64_C(1) << bit % 64, bit / 64);
    struct addend cut = addend_shifted(number, (int64_t)limbs - (int64_t)from);
    struct number *node =
        down ? number_difference(engine, limbs, cut, nudge) : number_sum(engine, limbs, cut, nudge);
    number_release(engine, number);
    return node;
}

struct number *conversion_init(struct conversion *conversion, struct engine *engine,
                               const struct digit_order *order, struct number *x) {
    uint64_t digits = order->digits;
    unsigned levels = 0;
    while (engine->leaf_digits << levels < digits)
        levels++;
    *conversion = (struct conversion){.engine = engine, .order = order, .levels = levels};
    uint64_t leaf_digits = ceil_div(digits, UINT64_C(1) << levels);
    uint64_t limbs = radix_limbs(leaf_digits << levels);
    struct number *root = nudged(engine, x, x->limbs - 1, limbs, digits, order->past_half);
    radix_tree_init(&conversion->tree, engine, leaf_digits, levels);
    return root;
}

void conversion_trim(struct conversion *conversion, unsigned level) {
    while (conversion->levels > level)
        number_release(conversion->engine, conversion->tree.power[--conversion->levels]);
}

void conversion_split(struct conversion *conversion, struct number *halves[2], struct number *node,
                      unsigned level) {
    struct engine *engine = conversion->engine;
    uint64_t half = conversion->tree.leaf_digits << (level - 1);
    struct product_shape shape = radix_split(half);
    struct slice operands[] = {{node, 0, shape.operand[0].limbs},
                               slice_all(conversion->tree.power[level - 1])};
    struct number *low = NULL;
    number_multiply(engine, &low, NULL, operands, &shape);
    bool down = number_limb(engine, low, low->limbs - 1) >> 63;
    halves[0] = nudged(engine, node, node->limbs, low->limbs, half, down);
    halves[1] = low;
}

void conversion_descend(struct conversion *conversion, struct number *node, unsigned level) {
    struct engine *engine = conversion->engine;
    uint64_t digits = conversion->tree.leaf_digits << level;
    if (conversion->done >= conversion->order->digits || engine->status != MILU_OK) {
        number_release(engine, node);
    } else if (level == 0 || digits <= engine->bulk_digits) {
        conversion->take(conversion, node, level);
        number_release(engine, node);
        conversion->done += digits;
    } else {
        struct number *halves[2];
        conversion_split(conversion, halves, node, level);
        for (unsigned side = 0; side < 2; side++)
            conversion_descend(conversion, halves[side], level - 1);
    }
}
