#include "base/simd/vector_neon.h"

#include "mul/cpu/residue54/horner.h"

uint64_t residue54_neon(const struct residue54 *tables, struct limb_span span) {
    return horner_residue(tables, span);
}
