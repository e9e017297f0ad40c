#include "base/simd/vector_neon.h"

#include "engine/cpu/leaf/splitting.h"

void leaf_kernel_neon(uint64_t *sums, const struct leaf_plan *plan, uint64_t first, void *scratch) {
    sum_units(sums, plan, first, scratch);
}
