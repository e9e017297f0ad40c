/* The formulas are written on the types of base/simd/vector.h, and sum one chunk in each lane. A
 * CPU kernel includes a vector_ISA.h first. Elsewhere, as in a GPU thread, a vector has one lane.
 */
#ifndef MILU_SUM_FORMULA_VECTOR_H
#define MILU_SUM_FORMULA_VECTOR_H

#include "sum/portable.h"

#ifndef VEC_LANES
typedef double vec;
typedef uint64_t ivec;

union vec_bits {
    vec real;
    ivec word;
};

HOST_DEVICE vec vec_broadcast(double value) {
    return value;
}

HOST_DEVICE ivec ivec_broadcast(uint64_t value) {
    return value;
}

HOST_DEVICE ivec vec_to_bits(vec real) {
    union vec_bits both;
    both.real = real;
    return both.word;
}

HOST_DEVICE vec vec_from_bits(ivec word) {
    union vec_bits both;
    both.word = word;
    return both.real;
}
#endif

/* Exact, for an index below 2^52. */
HOST_DEVICE vec vec_from_index(ivec index) {
    return vec_from_bits(index | (uint64_t)(1023 + 52) << 52) - 0x1p52;
}

#endif
