#include "base/simd/vector_portable.h"

#include "engine/cpu/leaf/schoolbook_double.h"
#include "engine/cpu/leaf/splitting.h"

const struct leaf_kernel leaf_kernel_portable = {LEAF_SUMS};
