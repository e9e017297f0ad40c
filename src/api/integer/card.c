/* Finds the CUDA card for an operation, and how much of its memory that may take. */
#include "base/card.h"
#include "api/integer/operation.h"
#include "base/count.h"
#include "engine/gpu/cuda/cuda.h"

/* The kernels index 2^31 limbs. */
#define PRODUCT_LIMBS_MAX UINT64_C(2000000000)

/* Left free on the card for the kernels' code. */
#define CODE_BYTES (UINT64_C(128) << 20)

static milu_status find_card(struct integer_card *found, const struct integer_cache *cache,
                             const struct operation *operation) {
    struct context *context = cache->context;
    struct engine_setup offer = {.context = context, .product_limbs = operation->product_limbs};
    if (offer.product_limbs > PRODUCT_LIMBS_MAX)
        return context_fail(
            context, MILU_INVALID,
            "%s takes a transform of %s limbs, and the most on a card is %s; use the CPU",
            operation->name, count_grouped(offer.product_limbs).text,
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
    if (card.integrated) /* the result's pages, not yet resident, are in the same memory */
        offer.capacity = sub_saturating(offer.capacity, operation->result_bytes);
    if (cache->gpu_memory)
        offer.capacity = word_min(offer.capacity, cache->gpu_memory);
    *found = (struct integer_card){cuda_engine_open,
                                   sub_saturating(offer.capacity, cuda_engine_overhead(&offer))};
    return MILU_OK;
}

milu_status operation_run_on_device(struct integer_cache *cache,
                                    const struct operation *operation) {
    enum device_kind device = cache->context->device.kind;
    if (device == DEVICE_OPENCL)
        return context_fail(cache->context, MILU_DEVICE,
                            "OpenCL does not multiply; set the device to cpu or gpu");
    if (device != DEVICE_GPU)
        return operation_run(cache, operation, NULL);
    struct integer_card card;
    TRY(find_card(&card, cache, operation));
    return operation_run(cache, operation, &card);
}
