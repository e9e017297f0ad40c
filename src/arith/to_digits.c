#include "arith/to_digits.h"

#include <stdlib.h>

#include "arith/radix_tree.h"
#include "arith/team_digits.h"
#include "engine/team.h"

static void stream_node(struct conversion *conversion, struct number *node, unsigned level) {
    const struct digit_order *order = conversion->order;
    number_convert(conversion->engine, &order->stream, node, &conversion->tree, level);
    uint64_t done = conversion->done + (conversion->tree.leaf_digits << level);
    order->progress(order->stream.self,
                    (double)word_min(done, order->digits) / (double)order->digits);
}

static void to_decimal(struct engine *engine, const struct digit_order *order, struct number *x) {
    struct conversion conversion;
    struct number *root = conversion_init(&conversion, engine, order, x);
    conversion.take = stream_node;
    conversion_descend(&conversion, root, conversion.levels);
    conversion_trim(&conversion, 0);
}

void to_hex_digits(struct engine *engine, const struct digit_order *order, struct number *x) {
    struct context *context = engine->setup.context;
    const struct digit_stream *stream = &order->stream;
    uint64_t total = ceil_div(order->digits, 16);
    uint64_t most = word_min(total, TO_DIGITS_HEX_BYTES / (sizeof(uint64_t) + 16));
    if (engine->setup.dry) /* a rank needs the same for every piece */
        total = engine_is_shared(engine) ? most : 0;
    uint64_t *limbs = engine_live(engine) ? malloc(most * (sizeof *limbs + 16)) : NULL;
    if (!limbs && engine_live(engine))
        engine->status =
            context_fail(context, MILU_NO_MEMORY, "out of memory; close other programs");
    for (uint64_t done = 0; done < total && engine->status == MILU_OK; done += most) {
        uint64_t count = word_min(most, total - done);
        number_collect(engine, limbs, (struct slice){x, x->limbs - 1 - done - count, count});
        if (!engine_leads(engine) || !engine_live(engine))
            continue;
        char *digits = (char *)(limbs + most);
        words_to_hex(context, digits, limbs, count);
        engine->status = stream->put(stream->self, digits, 16 * count);
        order->progress(stream->self, (double)(done + count) / (double)total);
    }
    free(limbs);
}

void to_digits(struct engine *engine, const struct digit_order *order, struct number *x) {
    uint64_t bits = to_digits_bits(order->digits, order->base);
    engine_require(engine, bits + RADIX_GUARD_BITS <= 64 * (x->limbs - 1),
                   "more bits than the digits have");
    if (order->base == 16) {
        to_hex_digits(engine, order, x);
        number_release(engine, x);
    } else {
        (engine_is_shared(engine) ? team_to_decimal : to_decimal)(engine, order, x);
    }
}
