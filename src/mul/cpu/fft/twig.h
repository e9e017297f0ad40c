/* The bottom of the tree, where the transforms end and are multiplied. */
#ifndef MILU_MUL_CPU_FFT_TWIG_H
#define MILU_MUL_CPU_FFT_TWIG_H

#include <stddef.h>

#include "mul/cpu/fft/pass.h"

/* V siblings of 2^levels blocks each, `spacing` points apart. Sibling l has the twig's angle plus
 * fft_factor_angle(l). One pass takes each down to its blocks. A leaf is the same block of every
 * sibling, and is transposed so that each has a lane. */
struct twig {
    uint64_t angle, start, spacing;
    unsigned levels;
    uint64_t ahead; /* points from here to a twig that is worth prefetching, or 0 */
};

/* What all the arrays of a twig share. */
struct twig_twiddles {
    struct fft_node sibling[VEC_LANES];
    struct point leaf[1 << FFT_TWIG_LEVELS][FFT_BLOCK];
};

VEC_INLINE void twig_twiddles_init(struct twig_twiddles *twiddles, const struct fft *fft,
                                   struct twig twig) {
    struct fft_node node, first_leaf;
    node_at(&first_leaf, fft, twig.angle >> twig.levels);
    if (twig.levels > 0) {
        node_at(&node, fft, twig.angle);
#pragma GCC unroll 8
        for (int l = 0; l < VEC_LANES; l++)
            node_product(&twiddles->sibling[l], &node, fft_factor_node(fft, l));
    }
    uint64_t leaves = UINT64_C(1) << twig.levels;
    for (uint64_t leaf = 0; leaf < leaves; leaf++) {
        const struct point *table = (const struct point *)fft->leaf[leaves + leaf];
#pragma GCC unroll 8
        for (int i = 1; i < FFT_BLOCK; i++)
            point_store(&twiddles->leaf[leaf][i],
                        point_mul(point_load(table + i), node_twiddle(&first_leaf, FFT_BLOCK, i)));
    }
}

VEC_INLINE const struct point *twig_ahead(const struct point *points, struct twig twig) {
    return points && twig.ahead ? points + twig.start + twig.ahead : NULL;
}

/* Where point i of a leaf lies. */
VEC_INLINE uint64_t leaf_place(struct twig twig, uint64_t leaf, int i) {
    return twig.start + leaf * BLOCK_POINTS + i % VEC_LANES * twig.spacing + i / VEC_LANES;
}

VEC_INLINE void leaves_forward(struct point *points, struct twig twig,
                               const struct twig_twiddles *twiddles, const struct point *ahead) {
    for (uint64_t leaf = 0; leaf >> twig.levels == 0; leaf++) {
        struct point x[FFT_BLOCK];
#pragma GCC unroll 8
        for (int i = 0; i < FFT_BLOCK; i++)
            x[i] = point_load(points + leaf_place(twig, leaf, i));
        if (ahead)
            points_prefetch(ahead + leaf * FFT_BLOCK / 2, FFT_BLOCK / 2);
#pragma GCC unroll 8
        for (int i = 0; i < FFT_BLOCK; i += VEC_LANES)
            points_transpose(x + i);
#pragma GCC unroll 8
        for (int i = 1; i < FFT_BLOCK; i++)
            x[i] = point_mul(x[i], point_load(&twiddles->leaf[leaf][i]));
        butterfly_evaluate(x, FFT_BLOCK);
#pragma GCC unroll 8
        for (int i = 0; i < FFT_BLOCK; i++)
            point_store(points + leaf_place(twig, leaf, i), x[i]);
    }
}

VEC_INLINE void leaves_multiply(const struct fft_step *step, struct twig twig,
                                const struct twig_twiddles *twiddles, unsigned terms) {
    const struct point *a = step->factor[0][0];
    const struct point *b = step->factor[0][1];
    const struct point *c = step->factor[1][0];
    const struct point *d = step->factor[1][1];
    struct point *out = step->out;
    const struct point *ahead = twig_ahead(step->kept, twig);
    for (uint64_t leaf = 0; leaf >> twig.levels == 0; leaf++) {
        struct point x[FFT_BLOCK];
#pragma GCC unroll 8
        for (int i = 0; i < FFT_BLOCK; i++) {
            uint64_t at = leaf_place(twig, leaf, i);
            x[i] = point_mul(point_load(a + at), point_load(b + at));
            if (terms == 2)
                x[i] = point_mul_add(point_load(c + at), point_load(d + at), x[i]);
        }
        if (ahead)
            points_prefetch(ahead + leaf * FFT_BLOCK, FFT_BLOCK);
        butterfly_interpolate(x, FFT_BLOCK);
#pragma GCC unroll 8
        for (int i = 1; i < FFT_BLOCK; i++)
            x[i] = point_mul_conjugate(x[i], point_load(&twiddles->leaf[leaf][i]));
#pragma GCC unroll 8
        for (int i = 0; i < FFT_BLOCK; i += VEC_LANES)
            points_transpose(x + i);
#pragma GCC unroll 8
        for (int i = 0; i < FFT_BLOCK; i++)
            point_store(out + leaf_place(twig, leaf, i), x[i]);
    }
}

static __attribute__((noinline)) void twig_convolve(const struct fft_task *task,
                                                    const struct fft *fft, struct twig twig) {
    struct twig_twiddles twiddles;
    twig_twiddles_init(&twiddles, fft, twig);
    struct pass pass = {twiddles.sibling, twig.levels,       BLOCK_POINTS,
                        BLOCK_POINTS,     .runs = VEC_LANES, .run_step = twig.spacing,
                        .node_step = 1};
    for (const struct fft_step *step = task->step; step < task->step + task->steps; step++) {
        for (unsigned i = 0; i < step->inputs; i++) {
            /* The prefetches are spread over both, so that memory keeps up. */
            pass.ahead = twig_ahead(step->input[i], twig);
            pass_forward((struct point *)step->input[i] + twig.start, &pass);
            leaves_forward(step->input[i], twig, &twiddles,
                           pass.ahead ? pass.ahead + (FFT_BLOCK / 2 << twig.levels) : NULL);
        }
        pass.ahead = NULL;
        if (step->terms == 1)
            leaves_multiply(step, twig, &twiddles, 1);
        else if (step->terms == 2)
            leaves_multiply(step, twig, &twiddles, 2);
        if (step->terms > 0)
            pass_inverse((struct point *)step->out + twig.start, &pass);
    }
}

#endif
