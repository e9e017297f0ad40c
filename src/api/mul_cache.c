/* The tables and workspace that a context keeps between products. */

#include "api/mul.h"
#include "base/count.h"
#include "base/os/machine.h"
#include "base/os/mapping.h"
#include "base/os/memory_limit.h"
#include "engine/number.h"

/* Less workspace than this is taken without asking how much memory is free. */
enum { MODEST_BYTES = 16 << 20 };

void mul_cache_init(struct mul_cache *cache, struct context *context, uint64_t memory,
                    uint64_t gpu_memory) {
    uint64_t least = isa_table[context->isa].fft_min_unplanned;
    *cache = (struct mul_cache){.context = context,
                                .memory = memory,
                                .gpu_memory = gpu_memory,
                                .transform_min = least,
                                .square_min = least + least / 2};
    residue54_init(&cache->residue, context->isa);
}

static void free_tables(struct mul_cache *cache) {
    if (cache->multiplier.limbs)
        multiplier_clear(&cache->multiplier);
    cache->multiplier.limbs = 0;
}

static void free_workspace(struct mul_cache *cache) {
    host_unmap(cache->workspace.start, cache->workspace.bytes);
    cache->workspace = (struct workspace){0};
}

void mul_cache_clear(struct mul_cache *cache) {
    free_tables(cache);
    free_workspace(cache);
    engine_close(cache->engine);
    cache->engine = NULL;
}

/* Both tables and workspace grow ahead of need, so rising sizes renew them only now and then. */
milu_status mul_cache_tables(struct mul_cache *cache, uint64_t limbs) {
    if (limbs <= cache->multiplier.limbs)
        return MILU_OK;
    limbs = word_max(limbs, 2 * cache->multiplier.limbs);
    free_tables(cache);
    struct tuning tuning = tuning_default(cache->context->isa);
    multiplier_init(&cache->multiplier, cache->context, &tuning, limbs);
    milu_status status = multiplier_load(&cache->multiplier);
    if (status != MILU_OK)
        free_tables(cache);
    return status;
}

/* `room` is the most that may be taken. */
static milu_status keep_workspace(struct mul_cache *cache, uint64_t bytes,
                                  struct memory_limit room) {
    if (bytes <= cache->workspace.bytes)
        return MILU_OK;
    if (bytes > room.bytes)
        return context_fail(cache->context, MILU_NO_MEMORY,
                            "the product needs %s of workspace and %s", count_bytes(bytes).text,
                            memory_limit_text(room).text);
    bytes = word_min(word_max(bytes, cache->workspace.bytes / 2 * 3), room.bytes);
    free_workspace(cache);
    void *start;
    TRY(host_map(cache->context, &start, bytes));
    cache->workspace = (struct workspace){start, bytes};
    return MILU_OK;
}

/* What the workspace may grow to. The product's own pages may not be resident yet. */
static struct memory_limit room_for(const struct mul_cache *cache, uint64_t wanted,
                                    uint64_t product_limbs) {
    if (wanted <= cache->workspace.bytes || (wanted <= MODEST_BYTES && !cache->memory))
        return (struct memory_limit){.bytes = word_max(cache->workspace.bytes, MODEST_BYTES)};
    struct memory_limit limit = memory_limit_capped(memory_limit_physical(0), cache->memory);
    limit = memory_limit_less(limit, machine_resident_bytes() + 8 * product_limbs);
    limit = memory_limit_tighter(limit, memory_limit_mappable());
    limit.bytes += cache->workspace.bytes;
    return limit;
}

milu_status mul_cache_workspace(struct mul_cache *cache, struct workspace *workspace,
                                const struct product_shape *shape, uint64_t front, uint64_t limbs) {
    int threads = cache->context->threads;
    uint64_t bytes =
        shape ? multiplier_workspace(&cache->multiplier, shape, threads, UINT64_MAX) : 0;
    struct memory_limit room = room_for(cache, front + bytes, limbs);
    if (shape && front + bytes > room.bytes)
        bytes = multiplier_workspace(&cache->multiplier, shape, threads,
                                     sub_saturating(room.bytes, front));
    TRY(keep_workspace(cache, front + bytes, room));
    *workspace = (struct workspace){cache->workspace.start + front, bytes};
    return MILU_OK;
}
