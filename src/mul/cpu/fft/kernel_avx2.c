#include "base/simd/vector_avx2.h"

#include "mul/cpu/fft/convolve.h"
#include "mul/cpu/fft/panel.h"

const struct fft_kernel fft_kernel_avx2 = {panel_forward, convolve_line, panels_inverse};
