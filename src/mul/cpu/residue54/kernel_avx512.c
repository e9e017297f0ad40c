#include "base/simd/vector_avx512.h"

#include "mul/cpu/residue54/horner.h"

uint64_t residue54_avx512(const struct residue54 *tables, struct limb_span span) {
    return horner_residue(tables, span);
}
