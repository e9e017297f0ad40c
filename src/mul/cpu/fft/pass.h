/* One to three levels of the tree of tables.h, on points in memory. */
#ifndef MILU_MUL_CPU_FFT_PASS_H
#define MILU_MUL_CPU_FFT_PASS_H

#include "mul/cpu/fft/butterfly.h"

/* `count` butterflies side by side, each on 2^levels points that are `step` apart. */
struct pass {
    const struct fft_node *node;
    bool twiddled;
    unsigned levels;
    uint64_t count, step;
};

/* Up to eight nodes with one parent. Those that the table lacks are made in `spare`. */
VEC_INLINE const struct fft_node *nodes_find(struct fft_node *spare, const struct fft *fft,
                                             uint64_t first, uint64_t count) {
    const struct fft_node *near = &fft->near[first % FFT_NEAR];
    const struct fft_node *far = &fft->far[first / FFT_NEAR];
    if (first < FFT_NEAR)
        return near;
#pragma GCC unroll 4
    for (int i = 0; i < 8; i += VEC_LANES) {
        struct point turn = {vec_load(far->re + i), vec_load(far->im + i)};
        for (uint64_t j = 0; j < count; j++) {
            struct point root = {vec_load(near[j].re + i), vec_load(near[j].im + i)};
            root = point_add(root, point_mul(root, turn));
            vec_store(spare[j].re + i, root.re);
            vec_store(spare[j].im + i, root.im);
        }
    }
    return spare;
}

VEC_INLINE void pass_at_radix(struct point *points, struct pass pass, int radix, bool forward) {
    for (const struct point *end = points + pass.count; points < end; points++) {
        struct point x[8];
#pragma GCC unroll 8
        for (int i = 0; i < radix; i++)
            x[i] = point_load(points + i * pass.step);
        if (forward)
            butterfly_forward(x, radix, pass.node, pass.twiddled);
        else
            butterfly_inverse(x, radix, pass.node, pass.twiddled);
#pragma GCC unroll 8
        for (int i = 0; i < radix; i++)
            point_store(points + i * pass.step, x[i]);
    }
}

VEC_INLINE void pass_run(struct point *points, const struct pass *pass, bool forward) {
    if (pass->levels == 3)
        pass_at_radix(points, *pass, 8, forward);
    else if (pass->levels == 2)
        pass_at_radix(points, *pass, 4, forward);
    else if (pass->levels == 1)
        pass_at_radix(points, *pass, 2, forward);
}

static __attribute__((noinline)) void pass_forward(struct point *points, const struct pass *pass) {
    pass_run(points, pass, true);
}

static __attribute__((noinline)) void pass_inverse(struct point *points, const struct pass *pass) {
    pass_run(points, pass, false);
}

/* The same `width` columns of several lines, which stay in cache for more levels than one pass. */
struct strip {
    const struct fft *fft;
    uint64_t width, stride;
};

/* The top levels of a node that fills 2^levels lines. */
static void strip_run(struct point *points, const struct strip *strip, uint64_t node,
                      unsigned levels, bool forward) {
    struct fft_node spare;
    unsigned taken = levels == 4 ? 2 : (unsigned)word_min(levels, 3);
    unsigned left = levels - taken;
    struct pass pass = {nodes_find(&spare, strip->fft, node, 1), node != 0, taken, strip->width,
                        strip->stride << left};
    for (uint64_t line = 0; forward && line >> left == 0; line++)
        pass_forward(points + line * strip->stride, &pass);
    for (uint64_t i = 0; left > 0 && i >> taken == 0; i++)
        strip_run(points + i * pass.step, strip, (node << taken) + i, left, forward);
    for (uint64_t line = 0; !forward && line >> left == 0; line++)
        pass_inverse(points + line * strip->stride, &pass);
}

#endif
