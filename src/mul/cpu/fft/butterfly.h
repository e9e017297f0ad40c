/* Complex vectors and the butterflies of radix 2, 4 and 8. As for every part of the kernel,
 * include a vector_ISA.h first. Every radix is a constant where it is passed. */
#ifndef MILU_MUL_CPU_FFT_BUTTERFLY_H
#define MILU_MUL_CPU_FFT_BUTTERFLY_H

#include <math.h>

#include "mul/cpu/fft/kernel.h"

enum { BLOCK_POINTS = FFT_BLOCK / VEC_LANES };

struct point {
    vec re, im;
};

VEC_INLINE struct point point_load(const struct point *from) {
    return (struct point){from->re, from->im};
}

VEC_INLINE void point_store(struct point *to, struct point a) {
    to->re = a.re;
    to->im = a.im;
}

/* z^(i / radix) in every lane. */
VEC_INLINE struct point node_twiddle(const struct fft_node *node, int radix, int i) {
    return (struct point){vec_broadcast(node->re[i * 8 / radix]),
                          vec_broadcast(node->im[i * 8 / radix])};
}

VEC_INLINE struct point point_add(struct point a, struct point b) {
    return (struct point){vec_add(a.re, b.re), vec_add(a.im, b.im)};
}

VEC_INLINE struct point point_sub(struct point a, struct point b) {
    return (struct point){vec_sub(a.re, b.re), vec_sub(a.im, b.im)};
}

VEC_INLINE struct point point_mul(struct point a, struct point b) {
    return (struct point){vec_fnmadd(a.im, b.im, vec_mul(a.re, b.re)),
                          vec_fmadd(a.re, b.im, vec_mul(a.im, b.re))};
}

/* a times the conjugate of b. */
VEC_INLINE struct point point_mul_conjugate(struct point a, struct point b) {
    return (struct point){vec_fmadd(a.im, b.im, vec_mul(a.re, b.re)),
                          vec_fnmadd(a.re, b.im, vec_mul(a.im, b.re))};
}

/* a * b + c */
VEC_INLINE struct point point_mul_add(struct point a, struct point b, struct point c) {
    return (struct point){vec_fnmadd(a.im, b.im, vec_fmadd(a.re, b.re, c.re)),
                          vec_fmadd(a.re, b.im, vec_fmadd(a.im, b.re, c.im))};
}

/* a + b and a - b. */
VEC_INLINE void pair_plain(struct point *a, struct point *b) {
    struct point sum = point_add(*a, *b);
    *b = point_sub(*a, *b);
    *a = sum;
}

/* a + ib and a - ib. */
VEC_INLINE void pair_quarter(struct point *a, struct point *b) {
    struct point sum = {vec_sub(a->re, b->im), vec_add(a->im, b->re)};
    *b = (struct point){vec_add(a->re, b->im), vec_sub(a->im, b->re)};
    *a = sum;
}

/* a + wb and a - wb, with w = e^(2 pi i / 8), or i times that if `turned`. The two cases take the
 * doubles on either side of sqrt(1/2). With one double, every pass of radix 8 would scale the
 * product the same way, and those errors would add up in its largest coefficients. */
VEC_INLINE void pair_eighth(struct point *a, struct point *b, bool turned) {
    vec scale = vec_broadcast(turned ? 0x1.6a09e667f3bccp-1 : 0x1.6a09e667f3bcdp-1);
    vec less = vec_sub(b->re, b->im);
    vec more = vec_add(b->re, b->im);
    vec re = turned ? more : less;
    vec im = turned ? less : more;
    vec above = vec_fmadd(re, scale, a->re);
    vec below = vec_fnmadd(re, scale, a->re);
    *b = (struct point){turned ? above : below, vec_fnmadd(im, scale, a->im)};
    *a = (struct point){turned ? below : above, vec_fmadd(im, scale, a->im)};
}

/* The values at the roots of unity, in bit-reversed order. */
VEC_INLINE void butterfly_evaluate(struct point *x, int radix) {
#pragma GCC unroll 8
    for (int i = 0; i < radix / 2; i++)
        pair_plain(&x[i], &x[i + radix / 2]);
#pragma GCC unroll 8
    for (int i = 0; i < radix / 4; i++) {
        pair_plain(&x[i], &x[i + radix / 4]);
        pair_quarter(&x[i + radix / 2], &x[i + 3 * radix / 4]);
    }
    if (radix == 8) {
        pair_plain(&x[0], &x[1]);
        pair_quarter(&x[2], &x[3]);
        pair_eighth(&x[4], &x[5], false);
        pair_eighth(&x[6], &x[7], true);
    }
}

/* Reverses the bits of the indices and exchanges the parts, which only renames registers. Done on
 * both sides of a transform, it gives the inverse. */
VEC_INLINE void butterfly_mirror(struct point *to, const struct point *from, int radix) {
#pragma GCC unroll 8
    for (int i = 0; i < radix; i++) {
        int reversed = ((i & 1) << 2 | (i & 2) | i >> 2) * radix / 8;
        to[reversed] = (struct point){from[i].im, from[i].re};
    }
}

/* The inverse, which leaves a factor of `radix`. */
VEC_INLINE void butterfly_interpolate(struct point *x, int radix) {
    struct point mirrored[8];
    butterfly_mirror(mirrored, x, radix);
    butterfly_evaluate(mirrored, radix);
    butterfly_mirror(x, mirrored, radix);
}

/* From a polynomial modulo a node to its residues modulo the node's factors. */
VEC_INLINE void butterfly_forward(struct point *x, int radix, const struct fft_node *node) {
#pragma GCC unroll 8
    for (int i = 1; i < radix; i++)
        x[i] = point_mul(x[i], node_twiddle(node, radix, i));
    butterfly_evaluate(x, radix);
}

VEC_INLINE void butterfly_inverse(struct point *x, int radix, const struct fft_node *node) {
    butterfly_interpolate(x, radix);
#pragma GCC unroll 8
    for (int i = 1; i < radix; i++)
        x[i] = point_mul_conjugate(x[i], node_twiddle(node, radix, i));
}

VEC_INLINE void points_transpose(struct point x[VEC_LANES]) {
    vec re[VEC_LANES];
    vec im[VEC_LANES];
#pragma GCC unroll 8
    for (int i = 0; i < VEC_LANES; i++) {
        re[i] = x[i].re;
        im[i] = x[i].im;
    }
    vec_transpose(re);
    vec_transpose(im);
#pragma GCC unroll 8
    for (int i = 0; i < VEC_LANES; i++)
        x[i] = (struct point){re[i], im[i]};
}

/* A panel's lines lie too far apart for the hardware to foresee them. Their bytes are asked for so
 * many lines ahead. */
enum { LINES_AHEAD = 3 };

/* Asks the second-level cache for points that will soon be needed. */
VEC_INLINE void points_prefetch(const struct point *points, uint64_t count) {
#pragma GCC unroll 16
    for (uint64_t byte = 0; byte < count * sizeof *points; byte += 64)
        __builtin_prefetch((const char *)points + byte, 0, 2);
}

/* The same for bytes, which need not start on a cache line. */
VEC_INLINE void bytes_prefetch(const unsigned char *bytes, uint64_t count) {
    for (uint64_t byte = 0; byte < count; byte += 64)
        __builtin_prefetch(bytes + byte, 0, 2);
    __builtin_prefetch(bytes + count - 1, 0, 2);
}

#endif
