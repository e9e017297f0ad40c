/* The sizes of one transform: primes, coefficient width, length, and its shape as a matrix. */
#ifndef MILU_MUL_CPU_NTT_LAYOUT_H
#define MILU_MUL_CPU_NTT_LAYOUT_H

#include <stdbool.h>

#include "mul/shape.h"

enum {
    FIELD_BITS = 48,
    COEFFICIENT_BITS_MAX = 135,
    DEGREE_MIN = 4,
    DEGREE_MAX = 9,
    LANES_MAX = 8,
    COLUMN_LEVELS_MIN = 3, /* a whole band */
    ROW_LEVELS_MIN = 6,    /* whole limbs and whole panels in a row */
    PANEL_WIDTH_MAX = 64,
    LAYOUT_CANDIDATES = 20
};

struct ntt_layout {
    unsigned primes, bits;
    unsigned degree;                    /* 4, 5, 6, 7 or 9 */
    unsigned column_levels, row_levels; /* of the transforms down a column and along a row */
    uint64_t columns;                   /* degree << row_levels, in a whole matrix */
    unsigned width;                     /* columns in a panel */
    unsigned lanes;
    int threads;
};

/* What a transform must hold. */
struct ntt_demand {
    uint64_t cycle, depth; /* cyclic_length and product_depth */
};

/* The pieces in which a coefficient is read and written. Its width is a multiple of this. */
static inline unsigned layout_fields(unsigned primes) {
    return primes <= 4 ? 2 : 3;
}

static inline uint64_t layout_rows(const struct ntt_layout *layout) {
    return UINT64_C(1) << layout->column_levels;
}

static inline uint64_t layout_row_limbs(const struct ntt_layout *layout) {
    return layout->columns / 64 * layout->bits;
}

static inline uint64_t layout_bands(const struct ntt_layout *layout) {
    return layout_rows(layout) / layout->lanes;
}

/* Doubles from band to band. An odd number of cache lines keeps bands out of each other's sets. */
static inline uint64_t layout_band_stride(const struct ntt_layout *layout) {
    return layout->columns * layout->lanes + UINT64_C(33) * 8;
}

static inline uint64_t layout_plane_size(const struct ntt_layout *layout) {
    return layout_bands(layout) * layout_band_stride(layout);
}

static inline struct ntt_demand layout_demand(const struct product_shape *shape) {
    return (struct ntt_demand){cyclic_length_max(shape), product_depth(shape)};
}

/* Sets primes, bits and degree for one of the LAYOUT_CANDIDATES choices, and returns the fewest
 * levels, `least` or more, that meet the demand. Returns 0 if the primes run out of roots. */
unsigned layout_candidate(struct ntt_layout *layout, unsigned candidate, struct ntt_demand demand,
                          unsigned least);

/* Shares the levels between columns and rows, for at most `threads` threads that have
 * `cache_bytes` of second-level cache each. */
void layout_arrange(struct ntt_layout *layout, unsigned levels, unsigned lanes, int threads,
                    uint64_t cache_bytes);

/* The panel width for the layout's rows. */
unsigned layout_width(const struct ntt_layout *layout, uint64_t cache_bytes);

/* Time for the whole job, in rough cycles of a CPU with one lane. */
double layout_cost(const struct ntt_layout *layout, unsigned levels,
                   const struct product_shape *shape);

#endif
