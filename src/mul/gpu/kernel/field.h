/* Arithmetic modulo a prime p between 2^29 and 2^30, so that 4p fits a word and 8p does not. */
#ifndef MILU_MUL_GPU_KERNEL_FIELD_H
#define MILU_MUL_GPU_KERNEL_FIELD_H

#include "mul/gpu/kernel/block.h"

enum { PRIMES_MIN = 5, PRIMES_MAX = 6, ORDER_MAX = 23, BUTTERFLY_LEVELS_MAX = 5 };

/* The multiples are stored, because the compiler would make them again in every butterfly. */
struct field {
    uint32_t p, twice, negated;
    uint32_t inverse; /* of p, modulo 2^32 */
} __attribute__((aligned(16)));

/* A constant below p, with floor(value 2^32 / p) for Shoup's multiplication. */
struct factor {
    uint32_t value, quotient;
} __attribute__((aligned(8)));

HOST_DEVICE struct factor factor_of(uint32_t value, uint32_t p) {
    struct factor factor = {value, (uint32_t)(((uint64_t)value << 32) / p)};
    return factor;
}

/* 1 / 2^order, which is -(p - 1) / 2^order. */
HOST_DEVICE struct factor field_inverse_power_of_two(unsigned order, uint32_t p) {
    return factor_of(p - ((p - 1) >> order), p);
}

KERNEL_PART uint32_t field_high(uint32_t a, uint32_t b) {
#ifdef __CUDACC__
    return __umulhi(a, b);
#else
    return (uint32_t)((uint64_t)a * b >> 32);
#endif
}

/* From below 2 bound to below bound. */
KERNEL_PART uint32_t field_fold(uint32_t x, uint32_t bound) {
    uint32_t less = x - bound;
    return less < x ? less : x;
}

/* From below 4p to below p. */
KERNEL_PART uint32_t field_least(uint32_t x, struct field field) {
    return field_fold(field_fold(x, field.twice), field.p);
}

/* Any word in, below 2p out. */
KERNEL_PART uint32_t field_times(uint32_t x, struct factor by, struct field field) {
    return x * by.value + field_high(x, by.quotient) * field.negated;
}

/* x / 2^32 by Montgomery's method. Any x in, below 3p out. */
KERNEL_PART uint32_t field_reduce(uint64_t x, struct field field) {
    uint32_t p = field.p;
    uint32_t high = field_fold(field_fold((uint32_t)(x >> 32), 2 * field.twice), field.twice);
    return high + p - field_high((uint32_t)x * field.inverse, p);
}

#endif
