/* The single-threaded steps of a product, one table for each instruction set.
 *
 * The coefficients form a matrix, row after row. A *panel* is a few adjacent columns, stored row
 * after row. A *band* is as many adjacent rows as a vector has lanes, stored column after column.
 * Either way a transform only ever combines whole vectors. */
#ifndef MILU_MUL_CPU_NTT_KERNELS_H
#define MILU_MUL_CPU_NTT_KERNELS_H

#include <stdbool.h>

#include "mul/cpu/ntt/crt.h"
#include "mul/cpu/ntt/layout.h"

/* The number limbs * B^shift, with zeros above. */
struct ntt_number {
    const uint64_t *limbs;
    uint64_t count, shift;
};

/* Residues in memory: `stride` doubles from band to band, or else from row to row. */
struct ntt_plane {
    double *data;
    uint64_t stride;
    bool banded;
};

/* The transform of a matrix modulo one prime. */
struct ntt_transform {
    const struct ntt_layout *layout;
    const struct prime *prime;
    uint64_t node;    /* of the remainder tree, where the whole matrix stands */
    double *twiddles; /* for columns: `rows` forward ones, then as many inverse */
};

/* `pack` puts so many residues in so many words. */
enum { PACK_RESIDUES = 5, PACK_WORDS = 4 };

struct ntt_kernels {
    unsigned lanes;

    void (*prepare)(const struct ntt_transform *transform);

    /* These three transform the panel that starts at `column`, using `panel` as scratch. */
    void (*split_forward)(const struct ntt_transform *transform, struct ntt_plane to,
                          struct ntt_number from, uint64_t column, double *panel);
    void (*forward)(const struct ntt_transform *transform, struct ntt_plane to,
                    struct ntt_plane from, uint64_t column, double *panel);
    void (*inverse)(const struct ntt_transform *transform, struct ntt_plane to,
                    struct ntt_plane from, uint64_t column, double *panel);

    /* Turns band `band` of each operand into that of each result, in place: result i replaces
     * operand i. The scratch holds 2 << row_levels vectors. */
    void (*convolve)(const struct ntt_transform *transform, const struct product_shape *shape,
                     double *const bands[], uint64_t band, double *scratch);

    /* Makes a band of `columns` columns from rows that are `stride` doubles apart. */
    void (*make_band)(double *band, const double *rows, uint64_t stride, uint64_t columns);

    /* Sums each row of a band, given for every prime, into columns * bits / 64 limbs, row after
     * row. What a row carries out goes to its `spill`. Columns are a multiple of CRT_COLUMNS. */
    void (*recombine)(uint64_t *limbs, struct crt_carry spill[], const struct crt *crt,
                      const double *const bands[], uint64_t columns);

    /* For a multiple of PACK_RESIDUES * lanes residues, which come back reduced modulo p. */
    void (*pack)(uint64_t *words, const double *residues, uint64_t count, uint64_t p);
    void (*unpack)(double *residues, const uint64_t *words, uint64_t count);
};

extern const struct ntt_kernels ntt_kernels_portable, ntt_kernels_avx2, ntt_kernels_avx512,
    ntt_kernels_neon;

#endif
