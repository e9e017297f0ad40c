#include "mul/gpu/crt_carry.h"

static uint64_t segments_for(uint64_t places) {
    return ceil_div(places, SEGMENT_LIMBS);
}

/* An exact window needs the carry of everything below it. */
static uint64_t lead_of(const struct product_shape *shape, unsigned result) {
    return shape->mode == PRODUCT_WRAPPED ? CRT_CARRY_WRAPPED_LEAD
                                          : gpu_window_first(shape, result);
}

static uint64_t width_of(const struct product_shape *shape, unsigned result) {
    return lead_of(shape, result) + shape->result[result].count;
}

uint64_t settle_product_bytes(const struct product_shape *shape, uint64_t batch) {
    uint64_t segments = 0;
    for (unsigned i = 0; i < shape->results; i++)
        segments += segments_for(batch * width_of(shape, i));
    return area_bytes(segments * sizeof(struct segment));
}

static milu_status settle(struct gpu *gpu, union kernel_arguments *arguments,
                          enum settle_from from) {
    struct settle_arguments *a = &arguments->settle;
    a->segments = 0;
    for (unsigned i = 0; i < a->results; i++) {
        a->target[i].first_segment = a->segments;
        a->segments += (uint32_t)segments_for(a->target[i].places);
    }
    TRY(gpu_launch(gpu, KERNEL_SETTLE + from, a->segments, sizeof(struct settle_shared),
                   arguments));
    if (a->segments == a->results)
        return MILU_OK;
    return gpu_launch(gpu, KERNEL_CARRY, ceil_div(a->segments, SETTLE_THREADS), 0, arguments);
}

milu_status settle_product(struct gpu *gpu, union kernel_arguments *a, enum settle_from from,
                           const struct gpu_job *job, struct area area) {
    const struct product_shape *shape = &job->shape;
    a->settle.results = shape->results;
    a->settle.segment = area_take(&area, settle_product_bytes(shape, job->batch));
    for (unsigned i = 0; i < shape->results; i++)
        a->settle.target[i] = (struct settle_target){
            .limbs = job->result[i].limbs,
            .lead_limbs = job->below,
            .stride = (uint32_t)job->result[i].stride,
            .lead = (uint32_t)lead_of(shape, i),
            .first = (uint32_t)gpu_window_first(shape, i),
            .width = divisor_of(width_of(shape, i)),
            .places = (uint32_t)(job->batch * width_of(shape, i)),
            .dense = lead_of(shape, i) == 0 &&
                     (job->batch == 1 || job->result[i].stride == width_of(shape, i)),
        };
    return settle(gpu, a, from);
}

static struct source source_of(const struct gpu *gpu, struct addend addend, uint64_t limbs) {
    struct slice value = addend.value;
    return (struct source){value.number ? gpu_limbs(gpu, value.number) + value.first : NULL, 0,
                           (uint32_t)word_min(value.count, sub_saturating(limbs, addend.shift)),
                           (uint32_t)addend.shift};
}

/* The notes of 2^31 limbs take 8 MiB. A dry engine is not told of this call, so they go in the
 * spare buffer. */
milu_status settle_combine(struct engine *engine, struct number *result, struct addend a,
                           struct addend b, bool subtract) {
    struct gpu *gpu = gpu_of(engine);
    uint64_t limbs = result->limbs;
    union kernel_arguments arguments = {
        .settle = {
            .target = {{.limbs = gpu_limbs(gpu, result),
                        .width = divisor_of(limbs),
                        .places = (uint32_t)limbs,
                        .dense = true}},
            .results = 1,
            .segment = (struct segment *)(void *)gpu->spare,
            .from.addends = {{source_of(gpu, a, limbs), source_of(gpu, b, limbs)},
                             {a.word, b.word},
                             subtract},
        }};
    return settle(gpu, &arguments, SETTLE_ADDENDS);
}
