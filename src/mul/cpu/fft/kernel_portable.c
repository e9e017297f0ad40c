#include "base/simd/vector_portable.h"

#include "mul/cpu/fft/convolve.h"
#include "mul/cpu/fft/panel.h"

const struct fft_kernel fft_kernel_portable = {panel_forward, convolve_line, panels_inverse};
