/* The outer passes of the transform, one panel at a time: from limbs to lines that are ready to be
 * convolved, and back to bytes. */
#ifndef MILU_MUL_CPU_FFT_PANEL_H
#define MILU_MUL_CPU_FFT_PANEL_H

#include "mul/cpu/fft/carry.h"
#include "mul/cpu/fft/odd_radix.h"
#include "mul/cpu/fft/pass.h"
#include "mul/cpu/fft/split.h"

/* The levels along each row that leave it as separate lines. */
static void power_of_two_panel(struct point *points, const struct fft *fft,
                               const struct fft_plan *plan, uint64_t panel, bool forward) {
    struct strip strip = {fft, plan->panel_blocks * BLOCK_POINTS, plan->stride};
    points += panel * strip.width;
    for (unsigned stretch = 0; stretch < VEC_LANES && plan->row_levels > 0; stretch++) {
        uint64_t angles[FFT_ROWS_MAX];
        for (unsigned row = 0; row < plan->rows; row++)
            angles[row] = fft_row_angle(fft, plan->rows, stretch, row);
        strip_run(points + stretch * fft_lines(plan) * plan->stride, &strip, angles, plan->rows,
                  plan->row_levels, forward);
    }
}

static void panel_forward(void *points, const struct fft *fft, const struct fft_plan *plan,
                          uint64_t panel, const uint64_t *limbs, struct product_operand operand) {
    struct source source;
    source_init(&source, limbs, operand);
    split_panel(points, fft, plan, panel, &source);
    odd_radix_panel(points, fft, plan, panel, true);
    power_of_two_panel(points, fft, plan, panel, true);
}

static bool panels_inverse(const struct fft_output *output, struct fft_carries *carries,
                           const struct fft *fft, const struct fft_plan *plan, struct fft_span span,
                           void *points) {
    for (uint64_t panel = span.first; panel < span.last; panel++) {
        power_of_two_panel(points, fft, plan, panel, false);
        odd_radix_panel(points, fft, plan, panel, false);
        if (!carry_panel(output, carries, fft, plan, span, panel, points))
            return false;
    }
    return true;
}

#endif
