/* One to three levels of the tree of tables.h, on points in memory. */
#ifndef MILU_MUL_CPU_FFT_PASS_H
#define MILU_MUL_CPU_FFT_PASS_H

#include "mul/cpu/fft/node.h"

/* Runs of `count` butterflies side by side, each on 2^levels points that are `step` apart. From one
 * run to the next, the points move on by `run_step` and the node by `node_step`. */
struct pass {
    const struct fft_node *node;
    unsigned levels;
    uint64_t count, step;
    uint64_t runs, run_step, node_step;
};

VEC_INLINE void pass_at_radix(struct point *points, struct pass pass, int radix, bool forward) {
    for (; pass.runs > 0; pass.runs--, points += pass.run_step, pass.node += pass.node_step)
        for (struct point *column = points; column < points + pass.count; column++) {
            struct point x[8];
#pragma GCC unroll 8
            for (int i = 0; i < radix; i++)
                x[i] = point_load(column + i * pass.step);
            if (forward)
                butterfly_forward(x, radix, pass.node);
            else
                butterfly_inverse(x, radix, pass.node);
#pragma GCC unroll 8
            for (int i = 0; i < radix; i++)
                point_store(column + i * pass.step, x[i]);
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

/* The top levels of up to FFT_ROWS_MAX nodes side by side, which each fill 2^levels lines. */
static void strip_run(struct point *points, const struct strip *strip, const uint64_t *angles,
                      unsigned count, unsigned levels, bool forward) {
    struct fft_node nodes[FFT_ROWS_MAX];
    for (unsigned i = 0; i < count; i++)
        node_at(&nodes[i], strip->fft, angles[i]);
    unsigned taken = levels == 4 ? 2 : (unsigned)word_min(levels, 3);
    unsigned left = levels - taken;
    struct pass pass = {nodes, taken, strip->width, strip->stride << left, .runs = 0};
    if (left == 0) {
        pass.runs = count;
        pass.run_step = strip->stride << levels;
        pass.node_step = 1;
        (forward ? pass_forward : pass_inverse)(points, &pass);
        return;
    }
    pass.runs = UINT64_C(1) << left;
    pass.run_step = strip->stride;
    for (unsigned i = 0; i < count; i++, pass.node++, points += strip->stride << levels) {
        uint64_t factors[8];
        for (unsigned j = 0; j >> taken == 0; j++)
            factors[j] = (angles[i] >> taken) + fft_factor_angle(j);
        if (forward)
            pass_forward(points, &pass);
        strip_run(points, strip, factors, 1U << taken, left, forward);
        if (!forward)
            pass_inverse(points, &pass);
    }
}

#endif
