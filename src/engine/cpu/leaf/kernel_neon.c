#include "base/simd/vector_neon.h"

#include "engine/cpu/leaf/schoolbook_double.h"
#include "engine/cpu/leaf/splitting.h"

const struct leaf_kernel leaf_kernel_neon = {LEAF_SUMS};
