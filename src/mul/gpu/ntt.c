#include "mul/gpu/ntt.h"

#include "mul/gpu/crt_carry.h"

static uint64_t plane_bytes(const struct gpu_ntt_plan *plan) {
    uint64_t words =
        word_round_up(plan->batch << plan->layout.order, ROW_POLYS) * plan->layout.degree;
    return area_bytes(words * sizeof(uint32_t));
}

static unsigned planes_for(const struct product_shape *shape, const struct gpu_ntt_plan *plan,
                           unsigned array) {
    if (array < shape->results)
        return plan->layout.primes;
    if (layout_is_one_pass(plan->layout))
        return 0;
    return plan->lean ? 1 : plan->layout.primes;
}

uint64_t gpu_ntt_bytes(const struct product_shape *shape, const struct gpu_ntt_plan *plan) {
    uint64_t planes = 0;
    for (unsigned array = 0; array < product_arrays(shape); array++)
        planes += planes_for(shape, plan, array);
    return planes * plane_bytes(plan);
}

static uint32_t middle_shared_bytes(unsigned operands, unsigned results, struct layout layout) {
    return layout_has_long_polys(layout)
               ? basemul_shared_bytes(operands, layout.span)
               : rows_shared_bytes((unsigned)word_max(operands, results), layout.span);
}

uint32_t gpu_ntt_shared_bytes(const struct product_shape *shape, struct layout layout) {
    return middle_shared_bytes(shape->operands, shape->results, layout);
}

void gpu_job_sources(struct source *sources, const struct gpu_job *job) {
    for (unsigned i = 0; i < job->shape.operands; i++)
        sources[i] = (struct source){job->operand[i].limbs, (uint32_t)job->operand[i].stride,
                                     (uint32_t)job->shape.operand[i].limbs,
                                     (uint32_t)job->shape.operand[i].shift};
}

/* Levels `above` up to `end`. */
static milu_status columns(const struct gpu_multiplier *multiplier,
                           union product_arguments *arguments, enum column_pass pass,
                           unsigned above, unsigned end) {
    struct transform_arguments *a = &arguments->transform;
    unsigned levels = end - above;
    a->arrays = divisor_of(pass == COLUMNS_BACKWARD ? a->results : a->operands);
    a->stride = divisor_of((uint64_t)a->degree << (a->order - end));
    a->stride_bytes = a->stride.value * sizeof(uint32_t);
    a->above = above;
    uint64_t tiles = ceil_div(columns_count(a, levels), columns_width(levels));
    return gpu_multiplier_launch(multiplier, KERNEL_COLUMNS + pass * COLUMN_LEVELS_MAX + levels - 1,
                                 tiles * a->arrays.value * a->primes.value,
                                 columns_shared_bytes(levels), arguments);
}

static milu_status middle(const struct gpu_multiplier *multiplier,
                          const union product_arguments *arguments, struct layout layout) {
    const struct transform_arguments *a = &arguments->transform;
    uint64_t polys = (uint64_t)a->batch << a->order;
    unsigned variant = layout.span - SPAN_MIN;
    uint32_t shared_bytes = middle_shared_bytes(a->operands, a->results, layout);
    if (layout_has_long_polys(layout))
        return gpu_multiplier_launch(
            multiplier, KERNEL_BASEMUL + variant,
            ceil_div(polys, basemul_polys_per_block(a->degree, layout.span)) * a->primes.value,
            shared_bytes, arguments);
    enum row_kind kind = !layout_is_one_pass(layout) ? ROWS_FROM_PLANES
                         : a->above                  ? ROWS_FOLDED
                                                     : ROWS_WHOLE;
    uint64_t blocks = kind == ROWS_FOLDED ? a->batch : ceil_div(polys, ROW_POLYS);
    return gpu_multiplier_launch(multiplier, KERNEL_ROWS + kind * SPAN_KINDS + variant,
                                 blocks * a->primes.value, shared_bytes, arguments);
}

union product_arguments gpu_ntt_arguments(const struct gpu_multiplier *multiplier,
                                          struct layout layout, unsigned operands,
                                          unsigned results) {
    union product_arguments a = {.transform = {.operands = operands,
                                               .results = results,
                                               .batch = 1,
                                               .order = layout.order,
                                               .degree = (uint32_t)layout.degree,
                                               .bits = layout.bits,
                                               .table = multiplier->twiddles,
                                               .table_stride = multiplier->twiddle_count,
                                               .primes = divisor_of(1)}};
    for (unsigned i = 0; i < PRIMES_MAX; i++)
        a.transform.field[i] = multiplier->crt[PRIMES_MAX - PRIMES_MIN].field[i];
    return a;
}

milu_status gpu_ntt_columns(const struct gpu_multiplier *multiplier, union product_arguments *a,
                            struct layout layout, enum column_pass first_pass) {
    unsigned starts[ORDER_MAX + 1];
    unsigned passes = layout_passes(starts, &multiplier->tuning, layout);
    for (unsigned step = 0; step < passes; step++) {
        bool back = first_pass == COLUMNS_BACKWARD;
        unsigned i = back ? passes - 1 - step : step;
        TRY(columns(multiplier, a, back || i == 0 ? first_pass : COLUMNS_FORWARD, starts[i],
                    starts[i + 1]));
    }
    a->transform.above = starts[passes];
    return MILU_OK;
}

milu_status gpu_ntt_convolve(const struct gpu_multiplier *multiplier, union product_arguments *a,
                             struct layout layout, enum column_pass first_pass) {
    TRY(gpu_ntt_columns(multiplier, a, layout, first_pass));
    TRY(middle(multiplier, a, layout));
    return gpu_ntt_columns(multiplier, a, layout, COLUMNS_BACKWARD);
}

milu_status gpu_ntt_multiply(const struct gpu_multiplier *multiplier, const struct gpu_job *job,
                             const struct gpu_ntt_plan *plan, struct area area) {
    const struct product_shape *shape = &job->shape;
    struct layout layout = plan->layout;
    if (!layout_possible(layout) || !gpu_multiplier_has_levels(multiplier, layout.order))
        return context_fail(multiplier->context, MILU_NO_MEMORY,
                            "a product is too long for the card's transforms; use --device cpu");
    union product_arguments arguments =
        gpu_ntt_arguments(multiplier, layout, shape->operands, shape->results);
    union product_arguments carrying = crt_carry_arguments(multiplier, layout);
    struct transform_arguments *a = &arguments.transform;
    a->batch = (uint32_t)job->batch;
    a->primes = divisor_of(plan->lean ? 1 : layout.primes);
    gpu_job_sources(a->source, job);
    for (unsigned i = 0; i < product_arrays(shape); i++) {
        unsigned planes = planes_for(shape, plan, i);
        a->planes[i] = (struct planes){area_take(&area, planes * plane_bytes(plan)),
                                       planes > 1 ? plane_bytes(plan) / sizeof(uint32_t) : 0,
                                       i >= shape->results && !job->operand[i].stride &&
                                           !layout_has_long_polys(layout)};
    }
    for (unsigned i = 0; i < shape->results; i++) {
        a->window[i] = shape->result[i];
        carrying.carry.from.planes.planes[i] = a->planes[i];
    }
    for (; a->first_prime < layout.primes; a->first_prime += a->primes.value)
        TRY(gpu_ntt_convolve(multiplier, &arguments, layout,
                             layout.bits < 64 ? COLUMNS_FROM_BITS : COLUMNS_FROM_LIMBS));
    return crt_carry(multiplier, &carrying, crt_carry_source(layout), job, area);
}
