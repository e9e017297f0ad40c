#include "mul/gpu/crt_carry.h"

/* An exact window needs the carry of everything below it. */
static uint64_t lead_of(const struct product_shape *shape, unsigned result) {
    return shape->mode == PRODUCT_WRAPPED ? CRT_CARRY_WRAPPED_LEAD
                                          : gpu_window_first(shape, result);
}

static uint64_t kept_of(const struct product_shape *shape, unsigned result) {
    return lead_of(shape, result) + shape->result[result].count;
}

/* A segment of narrow coefficients lies within one item. */
static uint64_t width_of(const struct product_shape *shape, unsigned result,
                         enum carry_source from) {
    return word_round_up(kept_of(shape, result),
                         from == FROM_NARROW ? carry_segment_limbs(from) : 1);
}

uint64_t crt_carry_bytes(const struct product_shape *shape, uint64_t batch,
                         enum carry_source from) {
    uint64_t segments = 0;
    for (unsigned i = 0; i < shape->results; i++)
        segments += ceil_div(batch * width_of(shape, i, from), carry_segment_limbs(from));
    return area_bytes(segments * sizeof(struct segment));
}

union product_arguments crt_carry_arguments(const struct gpu_multiplier *multiplier,
                                            struct layout layout) {
    return (union product_arguments){
        .carry.from.planes = {.crt = gpu_multiplier_crt(multiplier, layout.primes, layout.order),
                              .degree = divisor_of(layout.degree),
                              .length = (uint32_t)layout.length,
                              .filled = (uint32_t)layout.degree,
                              .bits = divisor_of(layout.bits)}};
}

static milu_status launch_carries(const struct gpu_multiplier *multiplier,
                                  union product_arguments *arguments, enum carry_source from) {
    struct carry_arguments *a = &arguments->carry;
    a->segments = 0;
    a->segment_limbs = carry_segment_limbs(from);
    for (unsigned i = 0; i < a->results; i++) {
        a->target[i].first_segment = a->segments;
        a->segments += (uint32_t)ceil_div(a->target[i].places, a->segment_limbs);
    }
    TRY(gpu_multiplier_launch(multiplier, KERNEL_CRT_CARRY + from, a->segments,
                              carry_shared_bytes(from), arguments));
    if (a->segments == a->results)
        return MILU_OK;
    return gpu_multiplier_launch(multiplier, KERNEL_SEGMENT_CARRY,
                                 ceil_div(a->segments, CARRY_THREADS), 0, arguments);
}

milu_status crt_carry(const struct gpu_multiplier *multiplier, union product_arguments *a,
                      enum carry_source from, const struct gpu_job *job, struct area area) {
    const struct product_shape *shape = &job->shape;
    a->carry.results = shape->results;
    a->carry.segment = area_take(&area, crt_carry_bytes(shape, job->batch, from));
    for (unsigned i = 0; i < shape->results; i++)
        a->carry.target[i] = (struct carry_target){
            .limbs = job->result[i].limbs,
            .lead_limbs = job->below,
            .stride = (uint32_t)job->result[i].stride,
            .lead = (uint32_t)lead_of(shape, i),
            .first = (uint32_t)gpu_window_first(shape, i),
            .width = divisor_of(width_of(shape, i, from)),
            .kept = (uint32_t)kept_of(shape, i),
            .places = (uint32_t)((job->batch - 1) * width_of(shape, i, from) + kept_of(shape, i)),
            .dense = lead_of(shape, i) == 0 &&
                     (job->batch == 1 ||
                      (from != FROM_NARROW && job->result[i].stride == kept_of(shape, i))),
        };
    return launch_carries(multiplier, a, from);
}

uint64_t gpu_combine_bytes(uint64_t limbs) {
    return (limbs / SEGMENT_LIMBS + 1) * sizeof(struct segment);
}

milu_status gpu_combine(const struct gpu_multiplier *multiplier, uint64_t *result, uint64_t limbs,
                        uint64_t batch, const struct from_addends *addends, void *workspace) {
    union product_arguments arguments = {.carry = {
                                             .target = {{.width = divisor_of(limbs),
                                                         .places = (uint32_t)(batch * limbs),
                                                         .dense = true}},
                                             .results = 1,
                                             .segment = workspace,
                                             .from.addends = *addends,
                                         }};
    arguments.carry.target[0].limbs = result;
    return launch_carries(multiplier, &arguments, FROM_ADDENDS);
}
