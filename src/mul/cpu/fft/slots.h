/* The inputs of the butterfly across the stretches, as splitting and carrying both see them. */
#ifndef MILU_MUL_CPU_FFT_SLOTS_H
#define MILU_MUL_CPU_FFT_SLOTS_H

#include "mul/cpu/fft/butterfly.h"

struct slots {
    uint64_t at[VEC_LANES]; /* bytes from the first stretch to that of each slot's real parts */
    uint64_t imaginary;     /* bytes from there to its imaginary parts */
    const struct fft_node *twiddles;
};

/* `line` counts within a stretch, and the stretches are `stretch` bytes apart. */
VEC_INLINE struct slots slots_of(const struct fft *fft, const struct fft_plan *plan, uint64_t line,
                                 uint64_t stretch) {
    const struct fft_row *row = &fft->row[plan->rows / 2][line >> plan->row_levels];
    struct slots slots = {.imaginary = VEC_LANES * stretch, .twiddles = &row->twiddles};
#pragma GCC unroll 8
    for (int i = 0; i < VEC_LANES; i++)
        slots.at[i] = row->stretch[i] * stretch;
    return slots;
}

#endif
