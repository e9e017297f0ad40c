#include "base/simd/vector_neon.h"

#include "sum/cpu/bellard_vector.h"
#include "sum/cpu/chunk_vector.h"

const struct sum_kernel sum_kernel_neon = {bellard_add_vectors, chunk_add_vectors};
