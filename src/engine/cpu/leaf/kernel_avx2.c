#include "base/simd/vector_avx2.h"

#include "engine/cpu/leaf/schoolbook_double.h"
#include "engine/cpu/leaf/splitting.h"

const struct leaf_kernel leaf_kernel_avx2 = {LEAF_SUMS};
