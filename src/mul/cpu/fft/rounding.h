/* The test that decides whether the coefficients of a floating-point product may be rounded. */
#ifndef MILU_MUL_CPU_FFT_ROUNDING_H
#define MILU_MUL_CPU_FFT_ROUNDING_H

#include <stdbool.h>

/* Over the coefficients of one panel, `distance` is the greatest from an integer, and `peak` is the
 * greatest magnitude. */
bool fft_rounding_is_sound(unsigned lanes, double distance, double peak);

#endif
