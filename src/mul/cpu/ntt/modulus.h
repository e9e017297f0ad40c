/* A prime in every lane. Include a vector_ISA.h first. */
#ifndef MILU_MUL_CPU_NTT_MODULUS_H
#define MILU_MUL_CPU_NTT_MODULUS_H

#include "base/simd/vector_limbs.h"
#include "mul/cpu/ntt/kernels.h"

struct modulus {
    vec p, inverse;
};

VEC_INLINE struct modulus modulus_of(double p) {
    return (struct modulus){vec_broadcast(p), vec_broadcast(1 / p)};
}

#endif
