#include "engine/arena.h"
#include "engine/gpu/bulk.h"
#include "engine/number.h"
#include "mul/gpu/product.h"

/* For the cost model: all that a digit takes besides products, with its share of the checks. */
#define DIGIT_SECONDS 40e-12

struct subtree {
    const struct radix_tree *tree;
    unsigned top; /* the level of its root */
};

static uint64_t nodes_at(struct subtree subtree, unsigned level) {
    return UINT64_C(1) << (subtree.top - level);
}

static uint64_t digits_at(struct subtree subtree, unsigned level) {
    return subtree.tree->leaf_digits << level;
}

/* Makes the nodes of `level` from those above. */
static milu_status split(struct gpu *gpu, uint64_t *children, uint64_t *parents,
                         struct subtree subtree, unsigned level, struct area area) {
    uint64_t digits = digits_at(subtree, level);
    uint64_t limbs = radix_limbs(digits);
    struct gpu_job job = {
        .shape = radix_split(digits),
        .batch = nodes_at(subtree, level + 1),
        .operand = {{parents, radix_limbs(2 * digits)},
                    {gpu_limbs(gpu, subtree.tree->power[level]), 0}},
        .result = {{children + limbs, 2 * limbs}},
    };
    TRY(gpu_product(&gpu->multiplier, &job, area));
    union kernel_arguments a = {.nudge = {parents, children, (uint32_t)job.operand[0].stride,
                                          (uint32_t)job.batch, divisor_of(limbs),
                                          (uint32_t)radix_nudge_bit(digits)}};
    return gpu_launch(gpu, KERNEL_NUDGE, ceil_div(job.batch * limbs, NUDGE_LIMBS), 0, &a);
}

static milu_status queue_digits(struct gpu *gpu, const struct number *text,
                                const struct number *root, struct subtree subtree) {
    uint64_t buffer_bytes = 0;
    for (unsigned level = 0; level < subtree.top; level++) {
        uint64_t limbs = nodes_at(subtree, level) * radix_limbs(digits_at(subtree, level));
        buffer_bytes = word_max(buffer_bytes, area_bytes(limbs * sizeof(uint64_t)));
    }
    uint64_t bytes_available =
        sub_saturating(arena_bytes_available(&gpu->engine), 2 * buffer_bytes);
    struct gpu_product_needs needs = {0};
    for (unsigned level = 0; level < subtree.top; level++) {
        struct product_shape shape = radix_split(digits_at(subtree, level));
        gpu_product_needs_add(&needs,
                              gpu_product_needs(&gpu->multiplier, &shape,
                                                nodes_at(subtree, level + 1), bytes_available));
    }
    double count = (double)digits_at(subtree, subtree.top);
    engine_charge(
        &gpu->engine,
        (struct engine_cost){.seconds = needs.seconds + DIGIT_SECONDS * count, .bus_bytes = count});
    struct area area;
    TRY(gpu_reserve(gpu, &area, 2 * buffer_bytes + needs.bytes));
    if (!area.start)
        return MILU_OK;

    uint64_t *buffers[2];
    for (unsigned i = 0; i < 2; i++)
        buffers[i] = area_take(&area, buffer_bytes);
    uint64_t *nodes = gpu_limbs(gpu, root);
    for (unsigned level = subtree.top; level-- > 0; nodes = buffers[level % 2])
        TRY(split(gpu, buffers[level % 2], nodes, subtree, level, area));
    uint64_t digits = digits_at(subtree, 0);
    union kernel_arguments a = {.digits = {nodes, (char *)gpu_limbs(gpu, text),
                                           (uint32_t)nodes_at(subtree, 0),
                                           (uint32_t)radix_limbs(digits), (uint32_t)digits}};
    return gpu_launch(gpu, KERNEL_DIGITS, ceil_div(a.digits.count, DIGITS_THREADS),
                      DIGITS_THREADS * a.digits.digits, &a);
}

milu_status gpu_convert(struct engine *engine, const struct digit_stream *stream,
                        struct number *node, const struct radix_tree *tree, unsigned level) {
    struct gpu *gpu = gpu_of(engine);
    uint64_t digits = tree->leaf_digits << level;
    struct number *text = number_create(engine, ceil_div(digits, sizeof(uint64_t)));
    TRY(engine->status);
    TRY(queue_digits(gpu, text, node, (struct subtree){tree, level}));
    TRY(gpu_drain(gpu));
    gpu->text = text;
    gpu->text_digits = digits;
    if (!gpu->queue)
        return MILU_OK;
    gpu->stream = *stream;
    return gpu->table->mark(gpu->queue);
}

/* While the stream has one slot, the others are being filled. */
static milu_status stream_text(struct gpu *gpu) {
    char *text = (char *)gpu_limbs(gpu, gpu->text);
    uint64_t size = gpu->tuning.slot_bytes;
    uint64_t pieces = ceil_div(gpu->text_digits, size);
    for (uint64_t piece = 0, asked = 0; piece < pieces; piece++) {
        for (; asked < word_min(pieces, piece + QUEUE_SLOTS); asked++) {
            struct transfer transfer = {BUS_TO_HOST, text + asked * size,
                                        gpu->queue->slots + asked % QUEUE_SLOTS * size,
                                        word_min(size, gpu->text_digits - asked * size)};
            TRY(gpu->table->transfer(gpu->queue, transfer, asked % QUEUE_SLOTS));
        }
        TRY(gpu->table->transferred(gpu->queue, piece % QUEUE_SLOTS));
        TRY(gpu->stream.put(gpu->stream.self, gpu->queue->slots + piece % QUEUE_SLOTS * size,
                            word_min(size, gpu->text_digits - piece * size)));
    }
    return MILU_OK;
}

milu_status gpu_drain(struct gpu *gpu) {
    milu_status status = gpu->text && gpu->queue ? stream_text(gpu) : MILU_OK;
    number_release(&gpu->engine, gpu->text);
    gpu->text = NULL;
    return status;
}
