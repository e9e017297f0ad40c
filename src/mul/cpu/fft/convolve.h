/* The convolutions along the lines. All the arrays of a task go down the tree of tables.h
 * together, depth first, so that a part that fits a cache is transformed, multiplied and
 * transformed back before it leaves. */
#ifndef MILU_MUL_CPU_FFT_CONVOLVE_H
#define MILU_MUL_CPU_FFT_CONVOLVE_H

#include "mul/cpu/fft/pass.h"
#include "mul/cpu/fft/twig.h"

/* 2^levels blocks from `start` in each array, which hold polynomials modulo a node. */
struct branch {
    uint64_t angle, start;
    unsigned levels;
    uint64_t ahead; /* as a twig's */
};

/* Levels that the next pass takes, of those above the leaves. Radix 4 is used until radix 8 will
 * reach them, but only once the branch fits the first-level cache. */
static inline unsigned pass_levels(unsigned above) {
    if (above <= 3)
        return above;
    return above % 3 == 0 || above > 5 ? 3 : 2;
}

static void convolve_branch(const struct fft_task *task, const struct fft *fft,
                            struct branch branch) {
    struct fft_node node;
    node_at(&node, fft, branch.angle);
    unsigned taken = pass_levels(branch.levels - LANE_LEVELS), left = branch.levels - taken;
    uint64_t points = (uint64_t)BLOCK_POINTS << left;
    struct pass pass = {&node, taken, points, points, .runs = 1};
    for (const struct fft_step *step = task->step; step < task->step + task->steps; step++)
        for (unsigned i = 0; i < step->inputs; i++)
            pass_forward((struct point *)step->input[i] + branch.start, &pass);
    uint64_t angle = branch.angle >> taken;
    if (left == LANE_LEVELS)
        twig_convolve(task, fft,
                      &(struct twig){angle, branch.start, points, 1U << taken, left, branch.ahead});
    else
        for (uint64_t i = 0; i >> taken == 0; i++)
            convolve_branch(task, fft,
                            (struct branch){angle + fft_factor_angle(i), branch.start + i * points,
                                            left, branch.ahead});
    for (const struct fft_step *step = task->step; step < task->step + task->steps; step++)
        if (step->terms > 0)
            pass_inverse((struct point *)step->out + branch.start, &pass);
}

static void convolve_line(const struct fft_task *task, const struct fft *fft,
                          const struct fft_plan *plan, uint64_t line) {
    uint64_t start = line * plan->stride;
    if (fft_lines_are_siblings(plan, VEC_LANES)) {
        twig_convolve(task, fft,
                      &(struct twig){fft_row_angle(fft, plan->rows, 0, (unsigned)line), start,
                                     plan->rows * plan->stride, VEC_LANES, plan->line_levels, 0});
        return;
    }
    unsigned row = (unsigned)(line >> plan->row_levels);
    uint64_t angle = fft_row_angle(fft, plan->rows, row / plan->rows, row % plan->rows);
    uint64_t factor = line - ((uint64_t)row << plan->row_levels);
    bool has_next = line + 1 < VEC_LANES * fft_lines(plan);
    convolve_branch(task, fft,
                    (struct branch){(angle >> plan->row_levels) + fft_factor_angle(factor), start,
                                    plan->line_levels,
                                    plan->prefetch_lines && has_next ? plan->stride : 0});
}

#endif
