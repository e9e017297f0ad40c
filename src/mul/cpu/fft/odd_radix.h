/* The DFT of odd length r across the rows. Inputs j and r - j are added and subtracted first,
 * which leaves (r - 1)^2 real multiply-adds a column. Up to 11 that costs about what radix 2 would.
 *
 * Good's mapping takes point m as input m mod r of its column, so the order of the rows turns by
 * one from each column to the next. The inverse is the same transform with its inputs reversed. */
#ifndef MILU_MUL_CPU_FFT_ODD_RADIX_H
#define MILU_MUL_CPU_FFT_ODD_RADIX_H

#include "mul/cpu/fft/butterfly.h"

/* Where the rows start. Input j of column c lies at turning[j + (-c mod r)], and its output k at
 * fixed[k]. */
struct row_order {
    uint64_t turning[2 * FFT_ROWS_MAX], fixed[FFT_ROWS_MAX];
};

VEC_INLINE struct point point_scale_add(struct point a, double scale, struct point c) {
    return (struct point){vec_fmadd(a.re, vec_broadcast(scale), c.re),
                          vec_fmadd(a.im, vec_broadcast(scale), c.im)};
}

VEC_INLINE struct point point_scale_sub(struct point a, double scale, struct point c) {
    return (struct point){vec_fnmadd(a.re, vec_broadcast(scale), c.re),
                          vec_fnmadd(a.im, vec_broadcast(scale), c.im)};
}

VEC_INLINE void odd_radix_column(struct point *column, const uint64_t *from, const uint64_t *to,
                                 int rows, const struct fft_root *roots) {
    struct point sums[FFT_ROWS_MAX / 2 + 1];
    struct point differences[FFT_ROWS_MAX / 2 + 1];
    struct point first = point_load(column + from[0]);
    struct point total = first;
#pragma GCC unroll 8
    for (int j = 1; j <= rows / 2; j++) {
        sums[j] = point_load(column + from[j]);
        differences[j] = point_load(column + from[rows - j]);
        pair_plain(&sums[j], &differences[j]);
        total = point_add(total, sums[j]);
    }
    point_store(column + to[0], total);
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
        point_store(column + to[k], even);
        point_store(column + to[rows - k], odd);
    }
}

VEC_INLINE void odd_radix_rows(struct point *points, const struct fft *fft,
                               const struct fft_plan *plan, uint64_t panel, int rows,
                               bool forward) {
    struct row_order order;
    uint64_t stride = plan->stride << plan->row_levels;
    uint64_t width = plan->panel_blocks * FFT_BLOCK;
    int turn = (int)((UINT64_C(1) << (plan->row_levels + plan->line_levels)) % rows);
    for (int row = 0, input = 0; row < rows; row++) {
        order.turning[input] = order.turning[input + rows] = row * stride;
        order.fixed[forward || row == 0 ? row : rows - row] = row * stride;
        input += turn;
        input -= input < rows ? 0 : rows;
    }
    for (uint64_t line = 0; line >> plan->row_levels == 0; line++) {
        uint64_t first = (line << plan->line_levels) + panel * width;
        const uint64_t *turned = order.turning + (rows - first % rows) % rows;
        struct point *column = points + line * plan->stride + panel * width;
        for (const struct point *end = column + width; column < end; column++) {
            odd_radix_column(column, forward ? turned : order.fixed, forward ? order.fixed : turned,
                             rows, fft->odd[rows / 2]);
            turned = (turned == order.turning ? turned + rows : turned) - 1;
        }
    }
}

static void odd_radix_panel(struct point *points, const struct fft *fft,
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
