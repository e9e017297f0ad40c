/* The primes of the card's transforms, and the constants that follow from them. */
#ifndef MILU_MUL_GPU_PRIMES_H
#define MILU_MUL_GPU_PRIMES_H

#include "engine/gpu/state.h"

/* Fills the engine's CRT constants, and lowers five_prime_max to what is safe. */
void primes_init(struct gpu *gpu);

milu_status primes_fill_twiddles(struct gpu *gpu);

/* The constants for results of a transform of `order` levels. */
struct crt primes_crt(const struct gpu *gpu, unsigned primes, unsigned order);

#endif
