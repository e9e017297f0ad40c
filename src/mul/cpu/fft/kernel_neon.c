#include "base/simd/vector_neon.h"

#include "mul/cpu/fft/convolve.h"
#include "mul/cpu/fft/panel.h"

const struct fft_kernel fft_kernel_neon = {panel_forward, convolve_line, panels_inverse};
