/* Exact products of any size by number-theoretic transforms. Nothing here allocates but
 * ntt_create, and any number of threads may use one `struct ntt` at once. */
#ifndef MILU_MUL_CPU_NTT_H
#define MILU_MUL_CPU_NTT_H

#include "mul/cpu/job.h"

struct ntt;

/* One set of tables serves every length. A thread has `cache_bytes` of second-level cache. NULL
 * when memory is short. */
struct ntt *ntt_create(enum isa isa, uint64_t cache_bytes);
void ntt_destroy(struct ntt *ntt);
uint64_t ntt_table_bytes(void);

/* The fastest layout that fits in `bytes_available` bytes, or the leanest if none does. */
struct cost ntt_cost(enum isa isa, uint64_t cache_bytes, const struct product_shape *shape,
                     int threads, uint64_t bytes_available);

/* Uses the layout that ntt_cost picks for the call's workspace, which must fit. */
void ntt_multiply(const struct ntt *ntt, const struct job *job, const struct job_call *call);

#endif
