#include "sum/cpu/lanes_portable.h"

#include "sum/cpu/chunk_lanes.h"

enum { CHUNK_SLICE = 256 };

struct sum_kernel chunk_kernel(enum isa isa) {
    static sum_adder *const kernels[] = PER_ISA(chunk_add_lanes, chunk_add_avx2, chunk_add_avx512);
    return (struct sum_kernel){kernels[isa], CHUNK_SLICE};
}
