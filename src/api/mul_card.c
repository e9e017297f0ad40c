/* Finds the CUDA card for milu_mul, and how much of its memory a product may take. */
#include "api/mul.h"
#include "base/card.h"
#include "base/count.h"
#include "engine/gpu/cuda/cuda.h"

/* The kernels index 2^31 limbs. */
#define PRODUCT_LIMBS_MAX UINT64_C(2000000000)

/* Left free on the card for the kernels' code. */
#define CODE_BYTES (UINT64_C(128) << 20)

milu_status mul_card_find(struct mul_card *found, const struct mul_cache *cache, uint64_t limbs) {
    struct context *context = cache->context;
    struct engine_setup offer = {.context = context, .product_limbs = limbs};
    if (offer.product_limbs > PRODUCT_LIMBS_MAX)
        return context_fail(context, MILU_INVALID,
                            "a product on a card has at most %s limbs; use the CPU",
                            count_short(PRODUCT_LIMBS_MAX).text);

    /* On every call, since the thread and its current card may have changed. */
    struct device_choice workers;
    struct card card;
    TRY(card_workers(context, &workers));
    TRY(card_open(context, &card, workers.index[0]));

    uint64_t kept_bytes = 0;
    if (cache->engine) {
        const struct engine_setup *kept = &cache->engine->setup;
        kept_bytes = kept->capacity + cuda_engine_overhead(kept);
        offer.product_limbs = word_max(offer.product_limbs, kept->product_limbs);
    }
    offer.capacity = sub_saturating(card.free_bytes + kept_bytes, CODE_BYTES);
    if (card.integrated) /* the product's own pages, not yet resident, are in the same memory */
        offer.capacity = sub_saturating(offer.capacity, limbs * sizeof(uint64_t));
    if (cache->gpu_memory)
        offer.capacity = word_min(offer.capacity, cache->gpu_memory);
    *found = (struct mul_card){cuda_engine_open,
                               sub_saturating(offer.capacity, cuda_engine_overhead(&offer))};
    return MILU_OK;
}
