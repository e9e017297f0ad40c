#include "mul/cpu/fft/plan.h"

#include <stdbool.h>

/* The variance that one level adds over the three transforms, in units of 2^-106 of the mean
 * square. It is fitted to measurement. Of the kernels of two lanes, the portable one has no fused
 * multiply-add. NEON's shares its plans, and so has a little accuracy to spare. */
#define LEVEL_VARIANCE_FUSED 1.4
#define LEVEL_VARIANCE_UNFUSED 1.85
/* Levels share their rounded constants, so past this many their errors add up faster. */
#define LEVELS_APART 13.0
#define ERROR_DEVIATION_MAX 0.05
#define COEFFICIENT_DEVIATION_MAX 0x1p47

/* Chosen by timing with a second-level cache of 1 MiB. */
enum {
    WHOLE_BYTES = 3 << 17, /* an array up to this size is one panel */
    LINE_BYTES_MIN = 1 << 16,
    LINES_MAX = 80,
    PANEL_LINE_BYTES = 1 << 12,
    SPARE_BYTES = 1 << 10
};

/* What the hardest result of a job asks of the transform. */
struct demand {
    uint64_t cycle;
    double area;  /* pairs of limbs that are multiplied */
    double depth; /* the most pairs that meet in one limb of the result */
};

static unsigned floor_log2(uint64_t value) {
    return 63 - (unsigned)__builtin_clzll(value);
}

static unsigned length_holding(uint64_t blocks) {
    if (blocks <= 8)
        return (unsigned)blocks - 1;
    unsigned length = 8 + FFT_OCTAVE * (floor_log2(blocks - 1) - 3);
    while (fft_length_blocks(length) < blocks)
        length++;
    return length;
}

static bool is_accurate(unsigned lanes, unsigned bits, uint64_t digits, struct demand demand) {
    double per_limb = 64.0 / bits;
    double digit_variance = (double)(UINT64_C(1) << 2 * bits) / 12;
    double pair_variance = digit_variance * digit_variance;
    double energy = demand.area * per_limb * per_limb * pair_variance;
    double level = lanes == 2 ? LEVEL_VARIANCE_UNFUSED : LEVEL_VARIANCE_FUSED;
    double levels = floor_log2(digits) + 1;
    double growth = level * 0x1p-106 * levels * (levels > LEVELS_APART ? levels / LEVELS_APART : 1);
    return energy * growth <= ERROR_DEVIATION_MAX * ERROR_DEVIATION_MAX * (double)digits &&
           demand.depth * per_limb * pair_variance <=
               COEFFICIENT_DEVIATION_MAX * COEFFICIENT_DEVIATION_MAX;
}

struct fft_plan fft_plan_length(unsigned lanes, unsigned length) {
    uint64_t point_bytes = 2 * sizeof(double) * lanes;
    struct fft_plan plan = {.length = length, .blocks = fft_length_blocks(length), .panels = 1};
    plan.line_levels = (unsigned)__builtin_ctzll(plan.blocks * FFT_BLOCK);
    plan.rows = (unsigned)(plan.blocks * FFT_BLOCK >> plan.line_levels);
    plan.panel_blocks = fft_line_blocks(&plan);
    plan.stride = plan.panel_blocks * FFT_BLOCK + 1;
    if (plan.blocks * FFT_BLOCK * point_bytes <= WHOLE_BYTES)
        return plan;
    while (2 * fft_lines(&plan) <= LINES_MAX && point_bytes << plan.line_levels > LINE_BYTES_MIN) {
        plan.row_levels++;
        plan.line_levels--;
    }
    plan.panel_blocks = PANEL_LINE_BYTES / FFT_BLOCK / point_bytes;
    plan.panels = fft_line_blocks(&plan) / plan.panel_blocks;
    plan.stride = (UINT64_C(1) << plan.line_levels) + SPARE_BYTES / point_bytes + 1;
    return plan;
}

/* The shortest length that is accurate, with the narrowest digits that fit it. The digits hold at
 * least one bit more than the cycle, because balancing may carry out of an operand's top. */
static struct fft_plan plan_demand(unsigned lanes, struct demand demand) {
    uint64_t needed = 64 * demand.cycle + 1;
    uint64_t block_digits = 2 * (uint64_t)lanes * FFT_BLOCK;
    unsigned length = length_holding(ceil_div(needed, block_digits * FFT_BITS_MAX));
    for (;; length++) {
        uint64_t digits = fft_length_blocks(length) * block_digits;
        unsigned bits = (unsigned)word_max(ceil_div(needed, digits), FFT_BITS_MIN);
        if (is_accurate(lanes, bits, digits, demand)) {
            struct fft_plan plan = fft_plan_length(lanes, length);
            plan.bits = bits;
            return plan;
        }
    }
}

/* An operand counts as this much longer, since a few digits may all be large by chance. */
enum { SPARE_LIMBS = 3 };

struct fft_plan fft_plan(unsigned lanes, const struct product_shape *shape) {
    struct demand demand = {0};
    for (unsigned i = 0; i < shape->results; i++) {
        double area = 0;
        double depth = 0;
        for (unsigned j = 0; j < shape->result[i].terms; j++) {
            struct product_term term = shape->result[i].term[j];
            double a = (double)(shape->operand[term.a].limbs + SPARE_LIMBS);
            double b = (double)(shape->operand[term.b].limbs + SPARE_LIMBS);
            double repeats = term.a == term.b ? 2 : 1;
            area += repeats * a * b;
            depth += repeats * (a < b ? a : b);
        }
        demand.cycle = word_max(demand.cycle, cyclic_length(shape, i));
        demand.area = area > demand.area ? area : demand.area;
        demand.depth = depth > demand.depth ? depth : demand.depth;
    }
    return plan_demand(lanes, demand);
}

/* The hardest job is a sum of two squares whose operands fill the cycle. */
unsigned fft_length_max(unsigned lanes, uint64_t limbs) {
    double longest = (double)(limbs + SPARE_LIMBS);
    return plan_demand(lanes, (struct demand){limbs, 4 * longest * longest, 4 * longest}).length;
}
