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

/* Chosen by timing, as were the shares of the cache below. */
enum {
    BLOCK_BYTES = 2 * sizeof(double) * FFT_BLOCK,
    PANEL_BLOCKS_MIN = 4, /* so that a panel has whole cache lines of the operand */
    LINE_BLOCKS_MIN = 2 * FFT_LANES_MAX,
    SPARE_BLOCKS_MAX = 8,
    LINES_PER_THREAD = 8,
    PANELS_PER_HELPER = 8,
    PREFETCHED_TASKS_PER_THREAD = 16 /* with fewer, the next is too often another thread's */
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

/* The shortest length of so many blocks or more. Lengths are up to 16 blocks, or 9 to 16 times a
 * power of two. A few are passed over because the next is faster: 13 and 15 rows, and 7 or more
 * rows of a single block, which each pay for twiddles of their own. */
static uint64_t length_holding(uint64_t blocks) {
    unsigned levels = blocks <= 16 ? 0 : floor_log2(blocks - 1) - 3;
    uint64_t factor = ((blocks - 1) >> levels) + 1;
    bool is_slow = factor % 2 && factor >= (levels ? 13 : 7);
    return (factor + is_slow) << levels;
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

/* The shortest length that is accurate, with the narrowest digits that fit it. The digits hold at
 * least one bit more than the cycle, because balancing may carry out of an operand's top. */
static struct fft_plan plan_demand(unsigned lanes, struct demand demand) {
    uint64_t needed = 64 * demand.cycle + 1;
    uint64_t block_digits = 2 * (uint64_t)lanes * FFT_BLOCK;
    for (uint64_t blocks = ceil_div(needed, block_digits * FFT_BITS_MAX);; blocks++) {
        blocks = length_holding(blocks);
        uint64_t digits = blocks * block_digits;
        unsigned bits = (unsigned)word_max(ceil_div(needed, digits), FFT_BITS_MIN);
        if (is_accurate(lanes, bits, digits, demand))
            return (struct fft_plan){.bits = bits, .blocks = blocks};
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

static uint64_t panel_bytes(const struct fft_plan *plan, unsigned lanes, uint64_t blocks) {
    return lanes * fft_lines(plan) * blocks * BLOCK_BYTES;
}

/* A pass takes up to three levels, and the leaves take those within V blocks. Whether the cut into
 * lines leaves two short passes where one would do. */
static bool wastes_a_pass(const struct fft_plan *plan, unsigned lanes) {
    unsigned above = plan->row_levels % 3;
    unsigned below = (plan->line_levels - (unsigned)__builtin_ctz(lanes)) % 3;
    return above > 0 && below > 0 && above + below <= 3;
}

/* Lines are halved until several arrays have room for two each in the cache, and until there are
 * enough for the threads. But more lines make a panel narrower, and leave fewer panels. */
static bool wants_more_lines(const struct fft_plan *plan, unsigned lanes, uint64_t cache_bytes,
                             uint64_t threads) {
    uint64_t lines = lanes * fft_lines(plan);
    if (fft_line_blocks(plan) <= LINE_BLOCKS_MIN)
        return false;
    if (threads > 1 && lines < LINES_PER_THREAD * threads &&
        2 * lines < fft_line_blocks(plan) / PANEL_BLOCKS_MIN)
        return panel_bytes(plan, lanes, PANEL_BLOCKS_MIN) <= cache_bytes / 2;
    return (fft_line_blocks(plan) * BLOCK_BYTES > cache_bytes / 8 || wastes_a_pass(plan, lanes)) &&
           2 * panel_bytes(plan, lanes, PANEL_BLOCKS_MIN) <= cache_bytes / 2;
}

static bool wants_more_panels(const struct fft_plan *plan, unsigned lanes, uint64_t cache_bytes,
                              uint64_t threads) {
    if (plan->panel_blocks <= PANEL_BLOCKS_MIN)
        return plan->panel_blocks > 1 &&
               panel_bytes(plan, lanes, plan->panel_blocks) > cache_bytes / 2;
    return panel_bytes(plan, lanes, plan->panel_blocks) > cache_bytes / 8 * 3 ||
           plan->panels < PANELS_PER_HELPER * (threads - 1);
}

void fft_plan_matrix(struct fft_plan *plan, unsigned lanes, uint64_t cache_bytes, int threads) {
    plan->line_levels = (unsigned)__builtin_ctzll(plan->blocks);
    plan->rows = (unsigned)(plan->blocks >> plan->line_levels);
    plan->row_levels = 0;
    while (wants_more_lines(plan, lanes, cache_bytes, (uint64_t)threads)) {
        plan->row_levels++;
        plan->line_levels--;
    }
    plan->panel_blocks = fft_line_blocks(plan);
    plan->panels = 1;
    while (wants_more_panels(plan, lanes, cache_bytes, (uint64_t)threads)) {
        plan->panel_blocks /= 2;
        plan->panels *= 2;
    }

    /* An odd stride spreads the lines over the first-level cache, and a panel's width between
     * them spreads a panel over the second. */
    uint64_t spare_blocks = plan->panels > 1 ? word_min(plan->panel_blocks, SPARE_BLOCKS_MAX) : 0;
    plan->stride = (fft_line_blocks(plan) + spare_blocks) * (FFT_BLOCK / lanes) +
                   (fft_line_blocks(plan) >= SPARE_BLOCKS_MAX);

    /* A few times the cache still comes quickly from the next level. */
    uint64_t bytes = panel_bytes(plan, lanes, fft_line_blocks(plan));
    plan->prefetch_panels = plan->panels > 1 && bytes > 5 * cache_bytes;
    plan->prefetch_lines =
        bytes > 2 * cache_bytes &&
        lanes * fft_lines(plan) >= PREFETCHED_TASKS_PER_THREAD * (uint64_t)threads;
}
