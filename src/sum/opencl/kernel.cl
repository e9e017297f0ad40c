/* The kernel of every formula. The build joins its headers to it, and the launcher defines FORMULA
 * and BLOCK. Adds the threads' sums to `total`, a little-endian integer of 32-bit words. */
#pragma OPENCL FP_CONTRACT OFF
#ifndef SUM_INTEGERS_ONLY
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#include "sum/gpu_thread.h"

/* Every device adds 32-bit words atomically, so a block adds up its sums in pieces of 16 bits. */
__kernel __attribute__((reqd_work_group_size(BLOCK, 1, 1))) void add(__global uint *total,
                                                                     struct launch_job job) {
    __local uint pieces[4 * LAUNCH_WORDS_MAX];
    uint words = FORMULA == SUM_BELLARD ? launch_words(&job) : CHUNK_WORDS;
    for (uint i = get_local_id(0); i < 4 * words; i += BLOCK)
        pieces[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    ulong sum[FORMULA == SUM_BELLARD ? LAUNCH_WORDS_MAX : CHUNK_WORDS] = {0};
    gpu_thread_add(sum, (enum sum_formula)FORMULA, &job, get_global_id(0), get_global_size(0));
    for (uint i = 0; i < 4 * words; i++)
        atomic_add(&pieces[i], (uint)(sum[i / 4] >> 16 * (i % 4)) & 0xffff);
    barrier(CLK_LOCAL_MEM_FENCE);

    ulong carry = 0;
    for (uint i = 0; get_local_id(0) == 0 && i < 2 * words; i++, carry >>= 32) {
        carry += pieces[2 * i] + ((ulong)pieces[2 * i + 1] << 16);
        carry += atomic_add(&total[i], (uint)carry);
    }
}
