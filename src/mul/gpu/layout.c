#include "mul/gpu/layout.h"

#include <math.h>

#include "mul/gpu/kernel/products.h"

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
        .order = order, .degree = degree, .span = best, .length = degree << order, .bits = 64};
}

unsigned layout_order_max(const struct gpu_mul_tuning *tuning, uint64_t limbs) {
    return layout_for_length(tuning, ceil_div(64 * limbs, NARROW_BITS_MIN)).order;
}

/* The widest coefficients that five primes hold, where each bit less leaves room for four times the
 * products. Each of two terms may have two coefficients that are only partly filled. */
static unsigned five_prime_bits(const struct gpu_mul_tuning *tuning, uint64_t depth) {
    unsigned bits = 63;
    while (bits >= NARROW_BITS_MIN &&
           (64 * depth / bits + 4) >> 2 * (64 - bits) >= tuning->five_prime_max)
        bits--;
    return bits;
}

/* A whole product has one coefficient fewer than limbs. One that is too deep for five primes takes
 * a sixth, or narrow coefficients. It takes whichever needs less memory one prime at a time: that
 * is the faster too, and so no product needs more memory than a longer and deeper one. */
struct layout layout_for_shape(const struct gpu_mul_tuning *tuning,
                               const struct product_shape *shape) {
    uint64_t limbs = 0, depth = product_depth(shape);
    for (unsigned i = 0; i < shape->results; i++)
        limbs = word_max(limbs, word_min(cyclic_length(shape, i), product_span(shape, i) - 1));
    struct layout wide = layout_for_length(tuning, limbs);
    wide.primes = depth <= tuning->five_prime_max ? PRIMES_MIN : PRIMES_MAX;
    if (wide.primes == PRIMES_MIN)
        return wide;
    unsigned bits = five_prime_bits(tuning, depth);
    struct layout narrow = layout_for_length(tuning, ceil_div(64 * cyclic_length_max(shape), bits));
    narrow.primes = PRIMES_MIN;
    narrow.bits = bits;
    bool is_possible = bits >= NARROW_BITS_MIN && narrow.order >= NARROW_ORDER_MIN;
    return is_possible && (PRIMES_MIN + 1) * narrow.length < (PRIMES_MAX + 1) * wide.length ? narrow
                                                                                            : wide;
}

bool layout_is_better_apart(struct layout product, struct layout job) {
    return 3 * product.length < 2 * job.length;
}

bool layout_is_one_pass(struct layout layout) {
    return layout.order <= ROW_LEVELS + 1 && !layout_has_long_polys(layout);
}

/* Passes over columns are bound by memory traffic and the pass over rows by arithmetic, so the
 * columns take as many levels as they can without another pass. The first pass also reduces the
 * limbs, and is slow with six or seven levels, where a thread has only eight words. The most levels
 * are slower too, since they read half cache lines, and are taken only to save a pass. */
unsigned layout_passes(unsigned *starts, const struct gpu_mul_tuning *tuning,
                       struct layout layout) {
    bool rows = !layout_has_long_polys(layout);
    uint64_t each = tuning->column_levels;
    uint64_t least = sub_saturating(layout.order, rows ? ROW_LEVELS : 0);
    uint64_t passes = ceil_div(least, each);
    if (each == COLUMN_LEVELS_MAX && least <= passes * (each - 1))
        each--;
    starts[0] = layout_is_one_pass(layout) ? (unsigned)least : 0;
    if (layout_is_one_pass(layout))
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

/* Picoseconds for one word of one array, fitted to bench_gpu on an H100. */
static const struct {
    double first_pass, long_first_pass, pass, carry;
    double narrow, lean; /* more for the first pass; narrow coefficients take longer to carry too */
    double row, row_level, whole_row, folded_row, long_poly;
    double product; /* for each coefficient of a polynomial */
    double launch;  /* of a kernel */
} picoseconds = {.first_pass = 1.8,
                 .long_first_pass = 2.25,
                 .pass = 3.1,
                 .carry = 1.85,
                 .narrow = 0.5,
                 .lean = 0.8,
                 .row = 0.7,
                 .row_level = 0.14,
                 .whole_row = 0.1,
                 .folded_row = 0.8,
                 .long_poly = 1.6,
                 .product = 0.19,
                 .launch = 5e6};

/* For one word of an operand, before the kernel in the middle. */
static double forward_picoseconds(const unsigned *starts, unsigned passes) {
    if (passes == 0)
        return starts[0] ? picoseconds.folded_row : picoseconds.whole_row;
    return (starts[1] > BUTTERFLY_LEVELS_MAX ? picoseconds.long_first_pass
                                             : picoseconds.first_pass) +
           (passes - 1) * picoseconds.pass;
}

/* For one word of all arrays. The products of long polynomials run beside their loads and stores.
 */
static double middle_picoseconds(struct layout layout, const struct product_shape *shape,
                                 unsigned levels) {
    double arrays = shape->operands + shape->results, products = 0;
    for (unsigned i = 0; i < shape->results; i++)
        products += picoseconds.product * shape->result[i].terms * (double)layout.degree;
    double traffic = arrays * picoseconds.long_poly;
    return layout_has_long_polys(layout)
               ? sqrt(traffic * traffic + products * products)
               : arrays * (picoseconds.row + levels * picoseconds.row_level) + products;
}

double layout_seconds(const struct gpu_mul_tuning *tuning, struct layout layout,
                      const struct product_shape *shape, uint64_t batch, bool lean) {
    unsigned starts[ORDER_MAX + 1];
    unsigned passes = layout_passes(starts, tuning, layout);
    double narrow = layout.bits < 64 ? picoseconds.narrow : 0;
    double word =
        shape->operands * (forward_picoseconds(starts, passes) + narrow + lean * picoseconds.lean) +
        middle_picoseconds(layout, shape, layout.order - starts[passes]) +
        shape->results * (passes * picoseconds.pass + picoseconds.carry + narrow);
    unsigned launches = (2 * passes + 1) * (lean ? layout.primes : 1) + 2;
    return 1e-12 *
           (word * (double)(batch * layout.length * layout.primes) + launches * picoseconds.launch);
}

bool layout_possible(struct layout layout) {
    return layout.length <= UINT64_C(3) << 30 && layout.degree / layout.span <= BASEMUL_THREADS;
}
