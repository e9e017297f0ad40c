/* The bottom of the tree, where the transforms end and are multiplied. */
#ifndef MILU_MUL_CPU_FFT_TWIG_H
#define MILU_MUL_CPU_FFT_TWIG_H

#include <stddef.h>

#include "mul/cpu/fft/node.h"

enum { LANE_LEVELS = VEC_LANES == 8 ? 3 : VEC_LANES / 2 };

/* Up to eight siblings, `spacing` points apart, of 2^levels <= V blocks each. Sibling l has the
 * twig's angle plus fft_factor_angle(l).
 *
 * A leaf is V of those blocks, and is transformed in registers: its siblings are taken down to
 * single blocks, which are transposed so that each has a lane, and a last butterfly ends them. */
struct twig {
    uint64_t angle, start, spacing;
    unsigned siblings, levels;
    uint64_t ahead; /* points from here to a twig that is worth prefetching, or 0 */
};

/* What all the arrays of a twig share. */
struct twig_twiddles {
    struct fft_node sibling[FFT_TWIG_SIBLINGS];
    struct point leaf[FFT_TWIG_SIBLINGS][FFT_BLOCK];
};

VEC_INLINE unsigned twig_leaves(const struct twig *twig, unsigned levels) {
    return twig->siblings >> (LANE_LEVELS - levels);
}

VEC_INLINE void twig_twiddles_init(struct twig_twiddles *twiddles, const struct fft *fft,
                                   const struct twig *twig, unsigned levels) {
    struct fft_node first_sibling, first_block;
    node_at(&first_block, fft, twig->angle >> levels);
    if (levels > 0) {
        node_at(&first_sibling, fft, twig->angle);
#pragma GCC unroll 8
        for (unsigned l = 0; l < FFT_TWIG_SIBLINGS; l++)
            node_product(&twiddles->sibling[l], &first_sibling, fft_factor_node(fft, l));
    }
    for (unsigned leaf = 0; leaf < twig_leaves(twig, levels); leaf++) {
        const struct point *table = (const struct point *)fft->leaf[leaf];
#pragma GCC unroll 8
        for (int i = 1; i < FFT_BLOCK; i++)
            point_store(&twiddles->leaf[leaf][i],
                        point_mul(point_load(table + i), node_twiddle(&first_block, FFT_BLOCK, i)));
    }
}

/* Where a leaf has point i / V of its block i mod V. */
VEC_INLINE uint64_t leaf_place(int i, uint64_t spacing, unsigned levels) {
    int block = i % VEC_LANES;
    return (block >> levels) * spacing + block % (1 << levels) * BLOCK_POINTS + i / VEC_LANES;
}

VEC_INLINE void leaves_forward(struct point *points, const struct twig *twig,
                               const struct twig_twiddles *twiddles, unsigned levels) {
    const uint64_t spacing = twig->spacing, ahead = twig->ahead, siblings = VEC_LANES >> levels;
    const struct fft_node *nodes = twiddles->sibling;
    points += twig->start;
    for (unsigned leaf = 0, leaves = twig_leaves(twig, levels); leaf < leaves;
         leaf++, points += siblings * spacing, nodes += siblings) {
        struct point x[FFT_BLOCK];
#pragma GCC unroll 8
        for (int i = 0; i < FFT_BLOCK; i++)
            x[i] = point_load(points + leaf_place(i, spacing, levels));
        if (ahead)
            points_prefetch(points + ahead, FFT_BLOCK);
#pragma GCC unroll 8
        for (int i = 0; i < FFT_BLOCK; i += 1 << levels)
            butterfly_forward(x + i, 1 << levels, nodes + (i % VEC_LANES >> levels));
#pragma GCC unroll 8
        for (int i = 0; i < FFT_BLOCK; i += VEC_LANES)
            points_transpose(x + i);
#pragma GCC unroll 8
        for (int i = 1; i < FFT_BLOCK; i++)
            x[i] = point_mul(x[i], point_load(&twiddles->leaf[leaf][i]));
        butterfly_evaluate(x, FFT_BLOCK);
#pragma GCC unroll 8
        for (int i = 0; i < FFT_BLOCK; i++)
            point_store(points + leaf_place(i, spacing, levels), x[i]);
    }
}

/* Forms a step's sum of products, and takes it back up through the leaves. */
VEC_INLINE void leaves_multiply(const struct fft_step *step, const struct twig *twig,
                                const struct twig_twiddles *twiddles, unsigned levels) {
    const uint64_t spacing = twig->spacing, siblings = VEC_LANES >> levels;
    const struct fft_node *nodes = twiddles->sibling;
    const struct point *kept = twig->ahead ? step->kept : NULL;
    const bool is_sum = step->terms == 2;
    struct point *out = step->out;
    uint64_t start = twig->start;
    for (unsigned leaf = 0, leaves = twig_leaves(twig, levels); leaf < leaves;
         leaf++, start += siblings * spacing, nodes += siblings) {
        struct point x[FFT_BLOCK];
        const struct point *a = (const struct point *)step->factor[0][0] + start,
                           *b = (const struct point *)step->factor[0][1] + start;
#pragma GCC unroll 8
        for (int i = 0; i < FFT_BLOCK; i++) {
            uint64_t at = leaf_place(i, spacing, levels);
            x[i] = point_mul(point_load(a + at), point_load(b + at));
        }
        if (is_sum) {
            const struct point *c = (const struct point *)step->factor[1][0] + start,
                               *d = (const struct point *)step->factor[1][1] + start;
#pragma GCC unroll 8
            for (int i = 0; i < FFT_BLOCK; i++) {
                uint64_t at = leaf_place(i, spacing, levels);
                x[i] = point_mul_add(point_load(c + at), point_load(d + at), x[i]);
            }
        }
        if (kept)
            points_prefetch(kept + start + twig->ahead, FFT_BLOCK);
        butterfly_interpolate(x, FFT_BLOCK);
#pragma GCC unroll 8
        for (int i = 1; i < FFT_BLOCK; i++)
            x[i] = point_mul_conjugate(x[i], point_load(&twiddles->leaf[leaf][i]));
#pragma GCC unroll 8
        for (int i = 0; i < FFT_BLOCK; i += VEC_LANES)
            points_transpose(x + i);
#pragma GCC unroll 8
        for (int i = 0; i < FFT_BLOCK; i += 1 << levels)
            butterfly_inverse(x + i, 1 << levels, nodes + (i % VEC_LANES >> levels));
#pragma GCC unroll 8
        for (int i = 0; i < FFT_BLOCK; i++)
            point_store(out + start + leaf_place(i, spacing, levels), x[i]);
    }
}

VEC_INLINE void twig_at_levels(const struct fft_task *task, const struct fft *fft,
                               const struct twig *twig, unsigned levels) {
    struct twig_twiddles twiddles;
    twig_twiddles_init(&twiddles, fft, twig, levels);
    for (const struct fft_step *step = task->step; step < task->step + task->steps; step++) {
        for (unsigned i = 0; i < step->inputs; i++)
            leaves_forward(step->input[i], twig, &twiddles, levels);
        if (step->terms > 0)
            leaves_multiply(step, twig, &twiddles, levels);
    }
}

static __attribute__((noinline)) void
twig_convolve(const struct fft_task *task, const struct fft *fft, const struct twig *twig) {
    if (twig->levels == LANE_LEVELS)
        twig_at_levels(task, fft, twig, LANE_LEVELS);
    else if (twig->levels == 0)
        twig_at_levels(task, fft, twig, 0);
    else if (twig->levels == 1 && LANE_LEVELS > 1)
        twig_at_levels(task, fft, twig, 1);
    else if (LANE_LEVELS > 2)
        twig_at_levels(task, fft, twig, 2);
}

#endif
