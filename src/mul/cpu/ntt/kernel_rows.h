/* Convolution of the rows of a band: forward transforms, products and inverse transforms in one
 * descent of the tree, so that each block is multiplied while it is in the first-level cache.
 *
 * The tree stops at polynomials of m coefficients, which are multiplied modulo x^m - w by the
 * schoolbook rule. With wide sums that costs no more than the levels it replaces, and gives lengths
 * m * 2^k with no further roots of unity. Factors are reduced to p/2 and wrapped ones to 0.55p, so
 * a sum of m <= 9 products is below 2.5p^2, which is below both 2^101 and 2^51 p. */
#ifndef MILU_MUL_CPU_NTT_KERNEL_ROWS_H
#define MILU_MUL_CPU_NTT_KERNEL_ROWS_H

#include <string.h>

enum { POLY_UNIT = 50, POLY_BATCH = 4 };

struct rows {
    const struct product_shape *shape;
    vec *band[PRODUCT_OPERANDS_MAX];
    struct tree forward, inverse;
};

/* The twiddles of `levels` levels below a node, which is `node + lane` in each lane. */
static void twiddles_fill(vec *twiddles, const double *root, double p, uint64_t node,
                          unsigned levels) {
    struct modulus modulus = modulus_of(p);
    uint64_t last = node + VEC_LANES - 1;
    vec first = vec_broadcast(1);
    for (unsigned bit = 0; last >> bit; bit++) {
        double factor[VEC_LANES];
        for (uint64_t lane = 0; lane < VEC_LANES; lane++)
            factor[lane] = (node + lane) >> bit & 1 ? root[bit + levels - 1] : 1;
        first = twiddle_multiply(first, vec_load(factor), modulus);
    }
    for (unsigned level = levels; level-- > 0;) {
        vec *row = twiddles + (UINT64_C(1) << level);
        row[0] = first;
        first = twiddle_multiply(first, first, modulus);
        for (unsigned bit = 0; bit < level; bit++) {
            vec factor = vec_broadcast(root[bit]);
            uint64_t known = UINT64_C(1) << bit;
            for (uint64_t i = 0; i < known; i++)
                row[known + i] = twiddle_multiply(row[i], factor, modulus);
        }
    }
}

VEC_INLINE void poly_multiply(vec *product, const vec *a, const vec *b, vec w,
                              struct modulus modulus, unsigned m) {
    vec left[DEGREE_MAX];
    vec right[2 * DEGREE_MAX]; /* right[m + i] multiplies x^i, for -m < i < m */
#pragma GCC unroll 9
    for (unsigned i = 0; i < m; i++) {
        left[i] = mod_reduce(a[i], modulus);
        right[m + i] = mod_reduce(b[i], modulus);
        if (!VEC_SPILL_FREE)
            right[i] = mod_multiply(right[m + i], w, modulus);
    }
#pragma GCC unroll 9
    for (unsigned done = 0; done < m; done++) {
        unsigned k = VEC_SPILL_FREE ? m - 1 - done : done;
        struct wide sum = wide_start(POLY_UNIT, left[0], right[m + k]);
#pragma GCC unroll 9
        for (unsigned i = 1; i < m; i++)
            sum = wide_add(sum, left[i], right[m + k - i]);
        product[k] = wide_residue(sum, modulus);
        if (VEC_SPILL_FREE) /* from the top down, a factor is wrapped after its last plain use */
            right[k] = mod_multiply(right[m + k], w, modulus);
    }
}

VEC_INLINE void polys_of_degree(vec *product, const vec *a, const vec *b, const struct tree *tree,
                                uint64_t first, uint64_t count, unsigned m) {
    struct modulus modulus = modulus_of(tree->p);
    for (uint64_t i = 0; i < count; i++) {
        vec w = vec_mul(tree_twiddle(tree, (first + i) / 2), vec_broadcast(i % 2 ? -1 : 1));
        poly_multiply(product + i * m, a + i * m, b + i * m, w, modulus, m);
    }
}

/* Products of `count` polynomials from the even entry `first`. They may replace either factor. */
static void polys_multiply(vec *product, const vec *a, const vec *b, const struct tree *tree,
                           uint64_t first, uint64_t count, uint64_t m) {
    if (m == 4)
        polys_of_degree(product, a, b, tree, first, count, 4);
    else if (m == 5)
        polys_of_degree(product, a, b, tree, first, count, 5);
    else if (m == 6)
        polys_of_degree(product, a, b, tree, first, count, 6);
    else if (m == 7)
        polys_of_degree(product, a, b, tree, first, count, 7);
    else
        polys_of_degree(product, a, b, tree, first, count, DEGREE_MAX);
}

/* Every result of POLY_BATCH polynomials, set aside until all have read their operands. */
static void polys_combine(const struct rows *rows, uint64_t at, uint64_t first, uint64_t m) {
    struct modulus modulus = modulus_of(rows->forward.p);
    vec products[PRODUCT_RESULTS_MAX][2][POLY_BATCH * DEGREE_MAX];
    for (unsigned r = 0; r < rows->shape->results; r++) {
        const struct product_window *window = &rows->shape->result[r];
        for (unsigned t = 0; t < window->terms; t++)
            polys_multiply(products[r][t], rows->band[window->term[t].a] + at,
                           rows->band[window->term[t].b] + at, &rows->forward, first, POLY_BATCH,
                           m);
    }
    for (unsigned r = 0; r < rows->shape->results; r++) {
        vec *to = rows->band[r] + at;
        if (rows->shape->result[r].terms == 1)
            memcpy(to, products[r][0], POLY_BATCH * m * sizeof(vec));
        else
            for (uint64_t i = 0; i < POLY_BATCH * m; i++)
                to[i] = mod_reduce(vec_add(products[r][0][i], products[r][1][i]), modulus);
    }
}

static void convolve_block(const struct rows *rows, struct node node, uint64_t at) {
    const struct product_shape *shape = rows->shape;
    uint64_t polys = UINT64_C(1) << node.levels;
    uint64_t first = node.entry << node.levels;
    for (unsigned i = 0; i < shape->operands; i++)
        forward_block(rows->band[i] + at, &rows->forward, node);
    if (shape->results == 1 && shape->result[0].terms == 1) {
        struct product_term term = shape->result[0].term[0];
        polys_multiply(rows->band[0] + at, rows->band[term.a] + at, rows->band[term.b] + at,
                       &rows->forward, first, polys, node.degree);
    } else {
        for (uint64_t i = 0; i < polys; i += POLY_BATCH)
            polys_combine(rows, at + i * node.degree, first + i, node.degree);
    }
    for (unsigned r = 0; r < shape->results; r++)
        inverse_block(rows->band[r] + at, &rows->inverse, node);
}

static void convolve_node(const struct rows *rows, struct node node, uint64_t at) {
    const struct product_shape *shape = rows->shape;
    if (node.levels <= 4 || node_size(node) * sizeof(vec) * shape->operands <= BLOCK_BYTES) {
        convolve_block(rows, node, at);
        return;
    }
    unsigned step = node_step(node);
    for (unsigned i = 0; i < shape->operands; i++)
        forward_step(rows->band[i] + at, &rows->forward, node);
    for (uint64_t i = 0; i >> step == 0; i++)
        convolve_node(rows, node_child(node, step, i), at + i * (node_size(node) >> step));
    for (unsigned r = 0; r < shape->results; r++)
        inverse_step(rows->band[r] + at, &rows->inverse, node);
}

static void rows_convolve(const struct ntt_transform *transform, const struct product_shape *shape,
                          double *const bands[], uint64_t band, double *scratch) {
    const struct ntt_layout *layout = transform->layout;
    const struct prime *prime = transform->prime;
    double p = (double)prime->value;
    double *inverse = scratch + ((uint64_t)VEC_LANES << layout->row_levels);
    uint64_t node = (transform->node << layout->column_levels) + band * VEC_LANES;
    struct rows rows = {shape, {0}, {p, scratch, true}, {p, inverse, true}};
    for (unsigned i = 0; i < product_arrays(shape); i++)
        rows.band[i] = (vec *)bands[i];
    twiddles_fill((vec *)scratch, prime->root, p, node, layout->row_levels);
    twiddles_fill((vec *)inverse, prime->inverse_root, p, node, layout->row_levels);
    convolve_node(&rows, (struct node){1, layout->degree, layout->row_levels}, 0);
}

#endif
