#include "base/simd/vector_avx512.h"

#include "mul/cpu/fft/convolve.h"
#include "mul/cpu/fft/panel.h"

const struct fft_kernel fft_kernel_avx512 = {panel_forward, convolve_line, panels_inverse};
