/* The twiddles of a node of any angle (tables.h). */
#ifndef MILU_MUL_CPU_FFT_NODE_H
#define MILU_MUL_CPU_FFT_NODE_H

#include "mul/cpu/fft/butterfly.h"

VEC_INLINE struct point node_load(const struct fft_node *node, int first) {
    return (struct point){vec_load(node->re + first), vec_load(node->im + first)};
}

VEC_INLINE void node_store(struct fft_node *node, int first, struct point roots) {
    vec_store(node->re + first, roots.re);
    vec_store(node->im + first, roots.im);
}

/* e^(ix) - 1 by Taylor's series. For |x| < 0.043 the terms left out are below 2^-59. */
VEC_INLINE struct point small_turn(vec x) {
    vec square = vec_mul(x, x);
    vec cosine = vec_fmadd(square, vec_broadcast(1.0 / 40320), vec_broadcast(-1.0 / 720));
    vec sine = vec_fmadd(square, vec_broadcast(-1.0 / 5040), vec_broadcast(1.0 / 120));
    cosine = vec_fmadd(square, cosine, vec_broadcast(1.0 / 24));
    sine = vec_fmadd(square, sine, vec_broadcast(-1.0 / 6));
    cosine = vec_fmadd(square, cosine, vec_broadcast(-1.0 / 2));
    return (struct point){vec_mul(square, cosine), vec_fmadd(vec_mul(x, square), sine, x)};
}

/* Only a small correction is added to the table's roots, so each is rounded just once more. */
VEC_INLINE void node_at(struct fft_node *node, const struct fft *fft, uint64_t angle) {
    static const double powers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    uint64_t nearest = ((angle >> (63 - FFT_NODE_BITS)) + 1) / 2;
    int64_t rest = (int64_t)(angle - (nearest << (64 - FFT_NODE_BITS)));
    vec radians = vec_broadcast((double)rest * (2 * M_PI / 8 * 0x1p-64));
#pragma GCC unroll 4
    for (int i = 0; i < 8; i += VEC_LANES) {
        struct point root = node_load(&fft->node[nearest], i);
        struct point turn = small_turn(vec_mul(radians, vec_load(powers + i)));
        node_store(node, i, point_add(root, point_mul(root, turn)));
    }
}

/* The node whose angle is the sum of two. */
VEC_INLINE void node_product(struct fft_node *node, const struct fft_node *a,
                             const struct fft_node *b) {
#pragma GCC unroll 4
    for (int i = 0; i < 8; i += VEC_LANES)
        node_store(node, i, point_mul(node_load(a, i), node_load(b, i)));
}

#endif
