/* vector.h for AVX-512, and beyond it the 52-bit multiply-adds of AVX-512 IFMA. They read the low
 * 52 bits of each factor. */
#ifndef MILU_BASE_SIMD_VECTOR_IFMA_H
#define MILU_BASE_SIMD_VECTOR_IFMA_H

#include "base/simd/vector_avx512.h"

/* sum + (a * b mod 2^52) */
VEC_INLINE ivec ivec_madd52_low(ivec sum, ivec a, ivec b) {
    return (ivec)_mm512_madd52lo_epu64((__m512i)sum, (__m512i)a, (__m512i)b);
}

/* sum + floor(a * b / 2^52) */
VEC_INLINE ivec ivec_madd52_high(ivec sum, ivec a, ivec b) {
    return (ivec)_mm512_madd52hi_epu64((__m512i)sum, (__m512i)a, (__m512i)b);
}

#endif
