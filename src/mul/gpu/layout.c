#include "mul/gpu/layout.h"

#include "mul/gpu/kernel/rows.h"

/* What the passes cost for each coefficient, in multiplications of the schoolbook product. */
enum { PASSES_COST = 200 };

/* The cost of one long polynomial. Each coefficient takes `degree` schoolbook products, and two
 * more for each span that wraps around. */
static uint64_t long_poly_cost(uint64_t spans, unsigned span) {
    return spans * span * (PASSES_COST + spans * (span + 2));
}

struct layout layout_for_length(const struct gpu_mul_tuning *tuning, uint64_t limbs) {
    unsigned order = ROUND_LEVELS;
    while (order < tuning->order_max && (uint64_t)SPAN_MAX << order < limbs)
        order++;
    uint64_t least = word_max(SPAN_MIN, ceil_div(limbs, UINT64_C(1) << order));
    unsigned best = (unsigned)word_min(least, SPAN_MAX);
    for (unsigned span = SPAN_MIN; span < SPAN_MAX && least > SPAN_MAX; span++)
        if (long_poly_cost(ceil_div(least, span), span) <
            long_poly_cost(ceil_div(least, best), best))
            best = span;
    uint64_t degree = word_round_up(least, best);
    return (struct layout){
        .order = order, .degree = degree, .span = best, .length = degree << order};
}

/* A whole product has one coefficient fewer than limbs. */
struct layout layout_for_shape(const struct gpu_mul_tuning *tuning,
                               const struct product_shape *shape) {
    uint64_t limbs = 0;
    for (unsigned i = 0; i < shape->results; i++)
        limbs = word_max(limbs, word_min(cyclic_length(shape, i), product_span(shape, i) - 1));
    struct layout layout = layout_for_length(tuning, limbs);
    layout.primes = product_depth(shape) <= tuning->five_prime_max ? PRIMES_MIN : PRIMES_MAX;
    return layout;
}

bool layout_is_better_apart(struct layout product, struct layout job) {
    return 3 * product.length < 2 * job.length;
}

bool layout_is_one_row(struct layout layout) {
    return layout.order <= ROW_LEVELS && !layout_has_long_polys(layout);
}

/* Passes over columns are bound by memory traffic and the pass over rows by arithmetic, so the
 * columns take as many levels as they can without another pass. The first pass also reduces the
 * limbs, and is slow with six or seven levels, where a thread has only eight words. */
unsigned layout_passes(unsigned *starts, const struct gpu_mul_tuning *tuning,
                       struct layout layout) {
    bool rows = !layout_has_long_polys(layout);
    uint64_t each = tuning->column_levels;
    uint64_t least = sub_saturating(layout.order, rows ? ROW_LEVELS : 0);
    uint64_t passes = ceil_div(least, each);
    starts[0] = 0;
    if (passes == 0)
        return 0;
    uint64_t levels = word_min(passes * each, layout.order - (rows ? ROUND_LEVELS : 0));
    uint64_t later = (passes - 1) * each;
    uint64_t first = word_max(sub_saturating(levels, later), word_min(levels / passes, 4));
    if (first == 6 || first == 7)
        first = later + 5 >= least ? 5 : passes > 1 && each >= 8 ? 8 : first;
    levels = word_min(levels, first + later);
    for (uint64_t i = 1; i <= passes; i++)
        starts[i] = (unsigned)(first + (i > 1 ? (levels - first) * (i - 1) / (passes - 1) : 0));
    return (unsigned)passes;
}

double layout_seconds(const struct gpu_mul_tuning *tuning, struct layout layout,
                      const struct product_shape *shape, uint64_t batch) {
    unsigned starts[ORDER_MAX + 1];
    unsigned passes = layout_passes(starts, tuning, layout), terms = 0;
    for (unsigned i = 0; i < shape->results; i++)
        terms += shape->result[i].terms;
    double word = (shape->operands + shape->results) * (2.6 + 2.7 * passes) + 2 * shape->results +
                  (layout_has_long_polys(layout) ? terms * 0.22 * (double)layout.degree : 0);
    return 1e-12 * word * (double)(batch * layout.length * layout.primes) + 5e-6 * (2 * passes + 3);
}

bool layout_possible(struct layout layout) {
    return layout.length <= UINT64_C(3) << 30 && layout.degree / layout.span <= BASEMUL_THREADS;
}
