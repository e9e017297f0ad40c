/* The top of the radix tree of engine/radix.h, down to the nodes that an engine takes whole.
 *
 * The tree is uniform, so it covers a few digits more than were asked for. The root is nudged at
 * the last wanted digit. Nudges further down add up to less than 1/36 of that digit and cannot move
 * it. */
#include "arith/to_digits.h"

#include <stdlib.h>

#include "base/tasks.h"

enum { HEX_TASK_LIMBS = 4096 };

struct conversion {
    struct engine *engine;
    const struct digit_order *order;
    struct radix_tree tree;
    uint64_t done; /* digits */
};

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

static void build_powers(struct engine *engine, struct radix_tree *tree, unsigned levels) {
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

static void convert_node(struct conversion *conversion, struct number *node, unsigned level) {
    struct engine *engine = conversion->engine;
    const struct digit_order *order = conversion->order;
    uint64_t wanted = order->digits;
    uint64_t digits = conversion->tree.leaf_digits << level;
    if (conversion->done >= wanted || engine->status != MILU_OK) {
        number_release(engine, node);
    } else if (level == 0 || digits <= engine->bulk_digits) {
        number_convert(engine, &order->stream, node, &conversion->tree, level);
        number_release(engine, node);
        conversion->done += digits;
        order->progress(order->stream.self,
                        (double)word_min(conversion->done, wanted) / (double)wanted);
    } else {
        struct product_shape shape = radix_split(digits / 2);
        struct slice operands[] = {{node, 0, shape.operand[0].limbs},
                                   slice_all(conversion->tree.power[level - 1])};
        struct number *low = NULL;
        number_multiply(engine, &low, NULL, operands, &shape);
        bool down = number_limb(engine, low, low->limbs - 1) >> 63;
        convert_node(conversion, nudged(engine, node, node->limbs, low->limbs, digits / 2, down),
                     level - 1);
        convert_node(conversion, low, level - 1);
    }
}

static void to_decimal(struct engine *engine, const struct digit_order *order, struct number *x) {
    uint64_t digits = order->digits;
    unsigned levels = 0;
    while (engine->leaf_digits << levels < digits)
        levels++;
    struct conversion conversion = {.engine = engine, .order = order};
    conversion.tree.leaf_digits = ceil_div(digits, UINT64_C(1) << levels);
    uint64_t limbs = radix_limbs(conversion.tree.leaf_digits << levels);
    struct number *root = nudged(engine, x, x->limbs - 1, limbs, digits, order->past_half);
    build_powers(engine, &conversion.tree, levels);
    convert_node(&conversion, root, levels);
    for (unsigned level = 0; level < levels; level++)
        number_release(engine, conversion.tree.power[level]);
}

struct hex_text {
    char *digits;
    const uint64_t *limbs;
    uint64_t count;
};

static void spell_limbs(const void *work, uint64_t task, void *scratch) {
    (void)scratch;
    const struct hex_text text = *(const struct hex_text *)work;
    uint64_t last = word_min((task + 1) * HEX_TASK_LIMBS, text.count);
    for (uint64_t i = task * HEX_TASK_LIMBS; i < last; i++) {
        uint64_t limb = text.limbs[text.count - 1 - i];
        for (unsigned j = 0; j < 16; j++)
            text.digits[16 * i + j] = "0123456789abcdef"[limb >> (60 - 4 * j) & 15];
    }
}

static void to_hex(struct engine *engine, const struct digit_order *order, struct number *x) {
    struct context *context = engine->setup.context;
    const struct digit_stream *stream = &order->stream;
    uint64_t total = ceil_div(order->digits, 16);
    uint64_t most = word_min(total, TO_DIGITS_HEX_BYTES / (sizeof(uint64_t) + 16));
    uint64_t *limbs = engine_live(engine) ? malloc(most * (sizeof *limbs + 16)) : NULL;
    if (!limbs && engine_live(engine))
        engine->status =
            context_fail(context, MILU_NO_MEMORY, "out of memory; close other programs");
    for (uint64_t done = 0; limbs && done < total && engine_live(engine); done += most) {
        uint64_t count = word_min(most, total - done);
        char *digits = (char *)(limbs + most);
        number_load(engine, limbs, (struct slice){x, x->limbs - 1 - done - count, count});
        tasks_run_all(context, context->threads, ceil_div(count, HEX_TASK_LIMBS), spell_limbs,
                      &(struct hex_text){digits, limbs, count});
        if (engine_live(engine))
            engine->status = stream->put(stream->self, digits, 16 * count);
        order->progress(stream->self, (double)(done + count) / (double)total);
    }
    free(limbs);
    number_release(engine, x);
}

void to_digits(struct engine *engine, const struct digit_order *order, struct number *x) {
    uint64_t bits = to_digits_bits(order->digits, order->base);
    engine_require(engine, bits + RADIX_GUARD_BITS <= 64 * (x->limbs - 1),
                   "more bits than the digits have");
    (order->base == 16 ? to_hex : to_decimal)(engine, order, x);
}
