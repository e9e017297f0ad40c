/* Logarithms that have the same bits on every system, for sizes that checkpoints and ranks must
 * agree on. Those of the C libraries differ in their last bits. */
#ifndef MILU_BASE_LOGARITHM_H
#define MILU_BASE_LOGARITHM_H

/* log2 x, within 2^-52 of it or a unit in the last place. It is exact for a power of two. */
double binary_log(double x);

/* The natural logarithm of Gamma(x) for x > 0, within 10^-13 or three units in the last place. */
double log_gamma(double x);

#endif
