/* Chooses how to multiply. As memory gets shorter it takes fewer items at a time, then one prime at
 * a time, then one result at a time. A card with little shared memory also takes the widest jobs
 * one result at a time. */
#include "mul/gpu/product.h"

#include "mul/gpu/crt_carry.h"
#include "mul/gpu/ntt.h"

/* Coefficients that keep any card busy. More in one launch would only take memory. */
enum { BATCH_LIMBS = 1 << 25 };

struct method {
    bool direct; /* by the schoolbook method */
    bool apart;  /* one result at a time */
    struct gpu_ntt_plan plan;
    uint64_t bytes;
};

static struct gpu_job job_of_result(const struct gpu_job *job, unsigned result) {
    struct product_part part = product_part_of(&job->shape, result);
    struct gpu_job single = {.shape = part.shape,
                             .batch = job->batch,
                             .result = {job->result[result]},
                             .below = job->below};
    for (unsigned i = 0; i < part.shape.operands; i++)
        single.operand[i] = job->operand[part.source[i]];
    return single;
}

/* Splits the last result and the last operand off a job, if that is faster and no other result uses
 * that operand. In a merge of the series the result is P, which can be under half as long as T. */
static bool split_off_last(struct gpu_job parts[2], const struct gpu_multiplier *multiplier,
                           const struct gpu_job *job) {
    const struct product_shape *shape = &job->shape;
    if (shape->results < PRODUCT_RESULTS_MAX)
        return false;
    parts[0] = *job;
    parts[0].shape.operands--;
    parts[0].shape.results--;
    parts[1] = job_of_result(job, shape->results - 1);
    for (unsigned i = 0; i < parts[0].shape.results; i++)
        for (unsigned j = 0; j < shape->result[i].terms; j++)
            if (word_max(shape->result[i].term[j].a, shape->result[i].term[j].b) >=
                parts[0].shape.operands)
                return false;
    return layout_is_better_apart(layout_for_shape(&multiplier->tuning, &parts[1].shape),
                                  layout_for_shape(&multiplier->tuning, shape));
}

static uint64_t bytes_for(const struct product_shape *shape, const struct gpu_ntt_plan *plan) {
    return crt_carry_bytes(shape, plan->batch, crt_carry_source(plan->layout)) +
           gpu_ntt_bytes(shape, plan);
}

static struct method choose(const struct gpu_multiplier *multiplier,
                            const struct product_shape *shape, uint64_t batch,
                            uint64_t bytes_available) {
    unsigned terms = 1;
    for (unsigned i = 0; i < shape->results; i++)
        terms = (unsigned)word_max(terms, shape->result[i].terms);
    struct method method = {.plan = {layout_for_shape(&multiplier->tuning, shape), batch, false}};
    struct gpu_ntt_plan *plan = &method.plan;
    if (product_depth(shape) <= terms * multiplier->tuning.direct_max) {
        method.direct = true;
        method.bytes = crt_carry_bytes(shape, batch, FROM_SCHOOLBOOK);
        return method;
    }
    while (plan->batch > 1 && (plan->batch * plan->layout.length > BATCH_LIMBS ||
                               bytes_for(shape, plan) > bytes_available))
        plan->batch = ceil_div(plan->batch, 2);
    plan->lean = bytes_for(shape, plan) > bytes_available;
    method.bytes = bytes_for(shape, plan);
    method.apart = method.bytes > bytes_available && shape->results > 1;
    return method;
}

struct gpu_product_needs gpu_product_needs(const struct gpu_multiplier *multiplier,
                                           const struct product_shape *shape, uint64_t batch,
                                           uint64_t bytes_available) {
    struct gpu_product_needs needs = {0};
    struct gpu_job parts[2];
    if (split_off_last(parts, multiplier, &(struct gpu_job){.shape = *shape})) {
        for (unsigned i = 0; i < 2; i++)
            gpu_product_needs_add(
                &needs, gpu_product_needs(multiplier, &parts[i].shape, batch, bytes_available));
        return needs;
    }
    struct method method = choose(multiplier, shape, batch, bytes_available);
    if (!method.apart)
        return (struct gpu_product_needs){method.bytes,
                                          layout_seconds(&multiplier->tuning, method.plan.layout,
                                                         shape, batch, method.plan.lean)};
    for (unsigned i = 0; i < shape->results; i++) {
        struct product_part part = product_part_of(shape, i);
        gpu_product_needs_add(&needs,
                              gpu_product_needs(multiplier, &part.shape, batch, bytes_available));
    }
    return needs;
}

static struct gpu_job job_of_items(const struct gpu_job *job, uint64_t first, uint64_t most) {
    struct gpu_job part = *job;
    part.batch = word_min(most, job->batch - first);
    for (unsigned i = 0; i < job->shape.operands; i++)
        part.operand[i].limbs += first * job->operand[i].stride;
    for (unsigned i = 0; i < job->shape.results; i++)
        part.result[i].limbs += first * job->result[i].stride;
    return part;
}

static milu_status multiply_directly(const struct gpu_multiplier *multiplier,
                                     const struct gpu_job *job, struct area area) {
    union product_arguments a = {.carry = {.results = 0}};
    gpu_job_sources(a.carry.from.limbs.source, job);
    for (unsigned i = 0; i < job->shape.results; i++)
        a.carry.from.limbs.window[i] = job->shape.result[i];
    return crt_carry(multiplier, &a, FROM_SCHOOLBOOK, job, area);
}

milu_status gpu_product(const struct gpu_multiplier *multiplier, const struct gpu_job *job,
                        struct area area) {
    struct gpu_job parts[2];
    if (split_off_last(parts, multiplier, job)) {
        TRY(gpu_product(multiplier, &parts[0], area));
        return gpu_product(multiplier, &parts[1], area);
    }
    struct method method = choose(multiplier, &job->shape, job->batch, area.bytes);
    if (method.direct)
        return multiply_directly(multiplier, job, area);
    /* A dry run cannot know the card's shared memory, so it reserved the workspace of the whole
     * job. No single result needs more. */
    method.apart |=
        gpu_ntt_shared_bytes(&job->shape, method.plan.layout) > multiplier->queue->shared_bytes;
    for (unsigned i = 0; method.apart && i < job->shape.results; i++) {
        struct gpu_job part = job_of_result(job, i);
        TRY(gpu_product(multiplier, &part, area));
    }
    for (uint64_t done = 0; !method.apart && done < job->batch; done += method.plan.batch) {
        struct gpu_job part = job_of_items(job, done, method.plan.batch);
        TRY(gpu_ntt_multiply(multiplier, &part, &method.plan, area));
    }
    return MILU_OK;
}
