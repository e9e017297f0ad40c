#include "base/simd/vector_ifma.h"

#include "engine/cpu/leaf/digits.h"
#include "engine/cpu/leaf/schoolbook_ifma.h"
#include "engine/cpu/leaf/splitting.h"

const struct leaf_kernel leaf_kernel_ifma = {LEAF_SUMS, leaf_digits_ifma};
