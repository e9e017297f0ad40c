/* VEC_LANES of each vector header, for code that is compiled once. */
#ifndef MILU_BASE_SIMD_LANES_H
#define MILU_BASE_SIMD_LANES_H

#include "base/isa.h"

static inline unsigned isa_lanes(enum isa isa) {
    return isa == ISA_AVX512 ? 8 : isa == ISA_AVX2 ? 4 : 2;
}

#endif
