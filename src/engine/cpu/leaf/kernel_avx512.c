#include "base/simd/vector_avx512.h"

#include "engine/cpu/leaf/schoolbook_double.h"
#include "engine/cpu/leaf/splitting.h"

const struct leaf_kernel leaf_kernel_avx512 = {LEAF_SUMS};
