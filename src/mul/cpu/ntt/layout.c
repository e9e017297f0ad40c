#include "mul/cpu/ntt/layout.h"

#include "mul/cpu/ntt/prime.h"

/* Chosen by timing balanced products of 10^5 to 10^8 limbs. */
enum {
    BANDS_IN_CACHE = 4,  /* rows grow until so many bands fill a thread's second-level cache */
    PANELS_IN_CACHE = 4, /* panels narrow until so many fit it */
    PANEL_WIDTH_MIN = 32,
    THREAD_COEFFICIENTS = 1 << 13, /* the least share that pays for a thread */
    TASKS_PER_THREAD = 8
};

/* A factor of n limbs touches at most 64n / bits + 2 coefficients, and each adds less than
 * 2^(2 bits) to a coefficient of the result. The total must stay below 0.99M (crt.h). */
static bool coefficients_fit(unsigned primes, double modulus, uint64_t bits, uint64_t depth) {
    if (bits > COEFFICIENT_BITS_MAX || bits > (uint64_t)layout_fields(primes) * FIELD_BITS)
        return false;
    double field = (double)(UINT64_C(1) << bits / layout_fields(primes));
    double coefficient = layout_fields(primes) == 2 ? field * field : field * field * field;
    return (64 * (double)depth / (double)bits + 4) * coefficient * coefficient < 0.99 * modulus;
}

unsigned layout_candidate(struct ntt_layout *layout, unsigned candidate, struct ntt_demand demand,
                          unsigned least) {
    static const unsigned degrees[] = {DEGREE_MIN, 5, 6, 7, DEGREE_MAX};
    enum { DEGREES = sizeof degrees / sizeof *degrees };
    unsigned primes = PRIMES_MIN + candidate / DEGREES;
    *layout = (struct ntt_layout){.primes = primes, .degree = degrees[candidate % DEGREES]};
    uint64_t total = ceil_div(64 * demand.cycle, layout->degree);
    double modulus = 1;
    for (unsigned i = 0; i < primes; i++)
        modulus *= (double)prime_value(i);
    least =
        (unsigned)word_max(least, 63 - (unsigned)__builtin_clzll(total / COEFFICIENT_BITS_MAX | 1));
    for (unsigned levels = least; levels <= PRIME_LEVELS; levels++) {
        uint64_t bits = ((total - 1) >> levels) + 1;
        if (bits > COEFFICIENT_BITS_MAX)
            continue;
        /* The floor fills every field and bounds the digits of M. */
        bits = word_round_up(word_max(bits, UINT64_C(20) * primes), layout_fields(primes));
        if (coefficients_fit(primes, modulus, bits, demand.depth)) {
            layout->bits = (unsigned)bits;
            return levels;
        }
    }
    return 0;
}

unsigned layout_width(const struct ntt_layout *layout, uint64_t cache_bytes) {
    unsigned width = PANEL_WIDTH_MAX;
    while (width > PANEL_WIDTH_MIN &&
           layout_rows(layout) * width * sizeof(double) > cache_bytes / PANELS_IN_CACHE)
        width /= 2;
    return width;
}

void layout_arrange(struct ntt_layout *layout, unsigned levels, unsigned lanes, int threads,
                    uint64_t cache_bytes) {
    uint64_t length = (uint64_t)layout->degree << levels;
    layout->lanes = lanes;
    layout->threads = (int)word_min((uint64_t)threads, length / THREAD_COEFFICIENTS + 1);
    uint64_t rows_wanted = (uint64_t)layout->threads * TASKS_PER_THREAD * lanes;
    unsigned row_levels = ROW_LEVELS_MIN;
    while (levels - row_levels > COLUMN_LEVELS_MIN) {
        uint64_t columns = (uint64_t)layout->degree << (row_levels + 1);
        uint64_t rows = length / columns;
        bool square = columns * lanes <= 2 * rows * PANEL_WIDTH_MIN;
        if (!square &&
            (columns * lanes * sizeof(double) > cache_bytes / BANDS_IN_CACHE || rows < rows_wanted))
            break;
        row_levels++;
    }
    layout->row_levels = row_levels;
    layout->column_levels = levels - row_levels;
    layout->columns = (uint64_t)layout->degree << row_levels;
    layout->width = layout_width(layout, cache_bytes);
}

double layout_cost(const struct ntt_layout *layout, unsigned levels,
                   const struct product_shape *shape) {
    unsigned fields = layout_fields(layout->primes);
    double transform = 1.4 * levels + 8;
    double cycles = shape->operands * (transform + 2.0 * fields);
    for (unsigned r = 0; r < shape->results; r++)
        cycles +=
            transform + 2.0 * layout->primes + shape->result[r].terms * (layout->degree + 5.0);
    return cycles * layout->primes * (double)((uint64_t)layout->degree << levels);
}
