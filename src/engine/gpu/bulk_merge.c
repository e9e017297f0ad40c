/* From decimal words to binary, a whole level of the product tree at a time.
 *
 * A leaf is one word, so the nodes of a level have c = 2^level limbs and k = 19 c digits. Two
 * neighbours read as one number are low + high B^c, and their parent is low + high 10^k. So a level
 * is one batch of products high (B^c - 10^k), which are then taken off all the nodes in a single
 * subtraction. No parent is negative, so no borrow passes between them. */
#include "engine/arena.h"
#include "engine/gpu/bulk.h"
#include "mul/gpu/crt_carry.h"

static struct source whole(const uint64_t *limbs, uint64_t count) {
    return (struct source){limbs, 0, (uint32_t)count, 0};
}

static milu_status subtract(struct gpu *gpu, uint64_t *result, uint64_t limbs, struct source a,
                            struct source b) {
    return gpu_combine(&gpu->multiplier, result, limbs, 1,
                       &(struct from_addends){{a, b}, {1, 1}, true}, gpu->spare);
}

/* Makes the parents of the nodes of `level`, which have `limbs` limbs in all. Until then the
 * parents' memory holds B^c - 10^k. */
static milu_status merge(struct gpu *gpu, uint64_t *parents, uint64_t *nodes, uint64_t limbs,
                         const struct radix_tree *tree, unsigned level, struct area area) {
    uint64_t c = UINT64_C(1) << level;
    struct source power = whole(gpu_limbs(gpu, tree->power[level]), tree->power[level]->limbs);
    power.shift = (uint32_t)radix_zero_limbs(WORD_DIGITS * c);
    TRY(subtract(gpu, parents, c, whole(nodes, 0), power));
    uint64_t *excess = area_take(&area, limbs * sizeof *excess);
    struct gpu_job job = {.shape = product_plain(c, c),
                          .batch = limbs / (2 * c),
                          .operand = {{nodes + c, 2 * c}, {parents, 0}},
                          .result = {{excess, 2 * c}}};
    TRY(gpu_product(&gpu->multiplier, &job, area));
    return subtract(gpu, parents, limbs, whole(nodes, limbs), whole(excess, limbs));
}

milu_status gpu_merge_words(struct engine *engine, struct number *node, struct number *words,
                            const struct radix_tree *tree, unsigned level) {
    struct gpu *gpu = gpu_of(engine);
    uint64_t limbs = node->limbs, bytes = area_bytes(limbs * sizeof(uint64_t));
    uint64_t bytes_available = sub_saturating(arena_bytes_available(engine), 2 * bytes);
    struct gpu_product_needs needs = {0};
    for (uint64_t c = 1; c < limbs; c *= 2) {
        struct product_shape shape = product_plain(c, c);
        gpu_product_needs_add(
            &needs, gpu_product_needs(&gpu->multiplier, &shape, limbs / (2 * c), bytes_available));
    }
    engine->cost.seconds += needs.seconds;
    struct area area;
    TRY(gpu_reserve(gpu, &area, 2 * bytes + needs.bytes));
    if (!area.start)
        return MILU_OK;

    /* The levels take turns between the two, so that the last lands in the node. */
    uint64_t *buffers[] = {gpu_limbs(gpu, node), area_take(&area, bytes)};
    TRY(subtract(gpu, buffers[level % 2], limbs, whole(gpu_limbs(gpu, words), words->limbs),
                 whole(buffers[0], 0)));
    for (unsigned left = level; left > 0; left--)
        TRY(merge(gpu, buffers[(left - 1) % 2], buffers[left % 2], limbs, tree, level - left,
                  area));
    return MILU_OK;
}
