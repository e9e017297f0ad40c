/* The DFT of odd length r across the rows. Inputs j and r - j are added and subtracted first,
 * which leaves (r - 1)^2 real multiply-adds a column. Up to 11 that costs about what radix 2 would.
 *
 * The inverse is the same transform with its inputs reversed. */
#ifndef MILU_MUL_CPU_FFT_ODD_RADIX_H
#define MILU_MUL_CPU_FFT_ODD_RADIX_H

#include "mul/cpu/fft/butterfly.h"

VEC_INLINE struct point point_scale_add(struct point a, double scale, struct point c) {
    return (struct point){vec_fmadd(a.re, vec_broadcast(scale), c.re),
                          vec_fmadd(a.im, vec_broadcast(scale), c.im)};
}

VEC_INLINE struct point point_scale_sub(struct point a, double scale, struct point c) {
    return (struct point){vec_fnmadd(a.re, vec_broadcast(scale), c.re),
                          vec_fnmadd(a.im, vec_broadcast(scale), c.im)};
}

VEC_INLINE void odd_radix_column(struct point *column, uint64_t step, int rows,
                                 const struct fft_root *roots, bool forward) {
    struct point sums[FFT_ROWS_MAX / 2 + 1];
    struct point differences[FFT_ROWS_MAX / 2 + 1];
    struct point first = point_load(column);
    struct point total = first;
#pragma GCC unroll 8
    for (int j = 1; j <= rows / 2; j++) {
        sums[j] = point_load(column + (forward ? j : rows - j) * step);
        differences[j] = point_load(column + (forward ? rows - j : j) * step);
        pair_plain(&sums[j], &differences[j]);
        total = point_add(total, sums[j]);
    }
    point_store(column, total);
#pragma GCC unroll 8
    for (int k = 1; k <= rows / 2; k++) {
        vec sine = vec_broadcast(roots[k].im);
        struct point even = point_scale_add(sums[1], roots[k].re, first);
        struct point odd = {vec_mul(differences[1].re, sine), vec_mul(differences[1].im, sine)};
#pragma GCC unroll 8
        for (int j = 2; j <= rows / 2; j++) {
            int turn = j * k % rows;
            bool upper = turn <= rows / 2;
            const struct fft_root *root = &roots[upper ? turn : rows - turn];
            even = point_scale_add(sums[j], root->re, even);
            odd = upper ? point_scale_add(differences[j], root->im, odd)
                        : point_scale_sub(differences[j], root->im, odd);
        }
        pair_quarter(&even, &odd);
        point_store(column + k * step, even);
        point_store(column + (rows - k) * step, odd);
    }
}

VEC_INLINE void odd_radix_rows(struct point *points, const struct fft *fft,
                               const struct fft_plan *plan, uint64_t panel, int rows,
                               bool forward) {
    const uint64_t stride = plan->stride, step = stride << plan->row_levels;
    const uint64_t width = plan->panel_blocks * BLOCK_POINTS;
    points += panel * width;
    for (int stretch = 0; stretch < VEC_LANES; stretch++, points += rows * step)
        for (struct point *line = points; line < points + step; line += stride)
            for (struct point *column = line; column < line + width; column++)
                odd_radix_column(column, step, rows, fft->odd[rows / 2], forward);
}

VEC_INLINE void odd_radix_panel(struct point *points, const struct fft *fft,
                                const struct fft_plan *plan, uint64_t panel, bool forward) {
    if (plan->rows == 3)
        odd_radix_rows(points, fft, plan, panel, 3, forward);
    else if (plan->rows == 5)
        odd_radix_rows(points, fft, plan, panel, 5, forward);
    else if (plan->rows == 7)
        odd_radix_rows(points, fft, plan, panel, 7, forward);
    else if (plan->rows == 9)
        odd_radix_rows(points, fft, plan, panel, 9, forward);
    else if (plan->rows == 11)
        odd_radix_rows(points, fft, plan, panel, 11, forward);
}

#endif
