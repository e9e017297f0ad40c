/* The cyclic convolutions along the lines. All the arrays of a task go down the tree of tables.h
 * together, depth first, so that a part that fits a cache is transformed, multiplied and
 * transformed back before it leaves. */
#ifndef MILU_MUL_CPU_FFT_CONVOLVE_H
#define MILU_MUL_CPU_FFT_CONVOLVE_H

#include "mul/cpu/fft/pass.h"

/* A branch is a subtree. It ends in leaves of LEAF points, which are transformed in registers. */
enum {
    LEAF_BITS = 3,
    LEAF = 1 << LEAF_BITS,
    STRIP_BYTES = 1 << 12,
    STRIP_LEVELS = 6,
    STRIP_BITS = 15,  /* from this size a pass takes STRIP_LEVELS, a strip at a time */
    CACHED_BITS = 10, /* a longer branch is not expected to fit a cache */
    TWIG_BITS = 6     /* a branch of this size or less is one pass above its leaves */
};

/* 2^bits points from `start` in each array, which hold polynomials modulo a node. */
struct branch {
    uint64_t node, start;
    unsigned bits;
};

/* Levels that the next pass takes. Radix 4 is used until radix 8 will reach the leaves. */
static inline unsigned pass_levels(unsigned bits) {
    if (bits <= TWIG_BITS)
        return bits - LEAF_BITS;
    if (bits >= STRIP_BITS)
        return STRIP_LEVELS;
    return bits % 3 == 0 || bits > CACHED_BITS ? 3 : 2;
}

VEC_INLINE void leaves_forward(struct point *points, struct branch twig,
                               const struct fft_node *nodes) {
    uint64_t leaves = UINT64_C(1) << (twig.bits - LEAF_BITS);
    for (uint64_t leaf = 0; leaf < leaves; leaf++) {
        struct point *at = points + twig.start + leaf * LEAF;
        struct point x[LEAF];
#pragma GCC unroll 8
        for (int i = 0; i < LEAF; i++)
            x[i] = point_load(at + i);
        butterfly_forward(x, LEAF, nodes + leaf, twig.node || leaf);
#pragma GCC unroll 8
        for (int i = 0; i < LEAF; i++)
            point_store(at + i, x[i]);
    }
}

VEC_INLINE void leaves_multiply(const struct fft_task *task, struct branch twig,
                                const struct fft_node *nodes) {
    const struct point *a = task->factor[0][0];
    const struct point *b = task->factor[0][1];
    const struct point *c = task->factor[1][0];
    const struct point *d = task->factor[1][1];
    struct point *out = task->out;
    uint64_t leaves = UINT64_C(1) << (twig.bits - LEAF_BITS);
    for (uint64_t leaf = 0; leaf < leaves; leaf++) {
        uint64_t at = twig.start + leaf * LEAF;
        struct point x[LEAF];
#pragma GCC unroll 8
        for (int i = 0; i < LEAF; i++)
            x[i] = point_mul(point_load(a + at + i), point_load(b + at + i));
        if (task->terms == 2) {
#pragma GCC unroll 8
            for (int i = 0; i < LEAF; i++)
                x[i] = point_mul_add(point_load(c + at + i), point_load(d + at + i), x[i]);
        }
        butterfly_inverse(x, LEAF, nodes + leaf, twig.node || leaf);
#pragma GCC unroll 8
        for (int i = 0; i < LEAF; i++)
            point_store(out + at + i, x[i]);
    }
}

static __attribute__((noinline)) void convolve_twig(const struct fft_task *task,
                                                    const struct fft *fft, struct branch twig,
                                                    const struct pass *pass) {
    struct fft_node spare[8];
    const struct fft_node *nodes =
        nodes_find(spare, fft, twig.node << pass->levels, UINT64_C(1) << pass->levels);
    for (unsigned i = 0; i < task->inputs; i++) {
        pass_forward((struct point *)task->input[i] + twig.start, pass);
        leaves_forward(task->input[i], twig, nodes);
    }
    if (task->terms > 0) {
        leaves_multiply(task, twig, nodes);
        pass_inverse((struct point *)task->out + twig.start, pass);
    }
}

static void branch_pass(struct point *points, const struct fft *fft, struct branch branch,
                        const struct pass *pass, bool forward) {
    points += branch.start;
    if (pass->levels < STRIP_LEVELS) {
        (forward ? pass_forward : pass_inverse)(points, pass);
        return;
    }
    struct strip strip = {fft, STRIP_BYTES / sizeof *points, pass->step};
    for (uint64_t column = 0; column < pass->step; column += strip.width)
        strip_run(points + column, &strip, branch.node, pass->levels, forward);
}

static void convolve_branch(const struct fft_task *task, const struct fft *fft,
                            struct branch branch) {
    struct fft_node spare;
    unsigned levels = pass_levels(branch.bits);
    unsigned bits = branch.bits - levels;
    struct pass pass = {nodes_find(&spare, fft, branch.node, 1), branch.node != 0, levels,
                        UINT64_C(1) << bits, UINT64_C(1) << bits};
    if (branch.bits <= TWIG_BITS) {
        convolve_twig(task, fft, branch, &pass);
        return;
    }
    for (unsigned i = 0; i < task->inputs; i++)
        branch_pass(task->input[i], fft, branch, &pass, true);
    for (uint64_t i = 0; i >> levels == 0; i++)
        convolve_branch(
            task, fft,
            (struct branch){(branch.node << levels) + i, branch.start + (i << bits), bits});
    if (task->terms > 0)
        branch_pass(task->out, fft, branch, &pass, false);
}

static void convolve_line(const struct fft_task *task, const struct fft *fft,
                          const struct fft_plan *plan, uint64_t line) {
    uint64_t node = line & ((UINT64_C(1) << plan->row_levels) - 1);
    convolve_branch(task, fft, (struct branch){node, line * plan->stride, plan->line_levels});
}

#endif
