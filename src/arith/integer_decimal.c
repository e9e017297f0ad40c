/* Integers to and from decimal, by the trees of engine/radix.h. */
#include "arith/integer.h"

#include "arith/newton.h"
#include "arith/power.h"
#include "arith/radix_tree.h"

static void ignore_progress(void *self, double done) {
    (void)self;
    (void)done;
}

/* The digits of a are those after the point of X = (10^digits + a) / 10^digits, which is converted
 * as a constant is. X errs by less than 2^-15 of its last digit, either way. The conversion first
 * nudges it up by 1/16 of that digit or more, since it is told that less than a half follows. */
void integer_to_decimal(struct engine *engine, struct digit_stream stream, uint64_t digits,
                        const uint64_t *a, uint64_t m) {
    uint64_t n = word_max(radix_limbs(digits), 4);
    uint64_t shift = n + 3 - ceil_div(radix_bits(digits) + 1, 64); /* 2 10^digits then just fits */
    struct number *fives = power_of_five(engine, digits);
    struct addend tens = {slice_all(fives), UINT64_C(1) << digits % 64, digits / 64 + shift};
    struct number *d = number_from(engine, n + 3, tens);
    number_release(engine, fives);
    struct number *value = number_input(engine, a, m);
    struct number *w =
        number_sum(engine, n + 3, addend_times(d, 1), addend_shifted(value, (int64_t)shift));
    number_release(engine, value);
    struct digit_order order = {digits, 10, false, stream, ignore_progress};
    to_digits(engine, &order, newton_divide(engine, w, d, n));
}

/* The value of at most as many words as a node of the level has. */
static struct number *merge(struct engine *engine, const struct radix_tree *tree, unsigned level,
                            const uint64_t *words, uint64_t count) {
    uint64_t digits = tree->leaf_digits << level, half = digits / WORD_DIGITS / 2;
    if (level > 0 && count <= half)
        return merge(engine, tree, level - 1, words, count);
    if (level == 0 || digits <= engine->bulk_digits) {
        struct number *input = number_input(engine, words, count);
        struct number *node = number_merge_words(engine, input, tree, level);
        number_release(engine, input);
        return node;
    }
    struct number *high = merge(engine, tree, level - 1, words + half, count - half);
    struct number *power = tree->power[level - 1];
    struct number *product =
        number_product(engine, PRODUCT_EXACT, slice_all(power),
                       (struct slice){high, 0, count - half}, 0, power->limbs + count - half);
    number_release(engine, high);
    struct number *low = merge(engine, tree, level - 1, words, half);
    struct number *node =
        number_sum(engine, count, addend_shifted(product, (int64_t)radix_zero_limbs(digits / 2)),
                   addend_times(low, 1));
    number_release(engine, low);
    number_release(engine, product);
    return node;
}

void integer_from_decimal(struct engine *engine, uint64_t *words, uint64_t count) {
    unsigned levels = 0;
    while (engine->leaf_words << levels < count)
        levels++;
    struct radix_tree tree;
    radix_tree_init(&tree, engine, WORD_DIGITS * ceil_div(count, UINT64_C(1) << levels), levels);
    struct number *value = merge(engine, &tree, levels, words, count);
    if (engine_live(engine))
        number_load(engine, words, (struct slice){value, 0, count});
    number_release(engine, value);
    while (levels > 0)
        number_release(engine, tree.power[--levels]);
}
