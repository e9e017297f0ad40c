/* Products by a floating-point transform whose rounding error is checked. It does about half the
 * arithmetic of the NTT, in twice the memory. Nothing here allocates but fft_create, and any number
 * of threads may use one `struct fft` at once. */
#ifndef MILU_MUL_CPU_FFT_H
#define MILU_MUL_CPU_FFT_H

#include "mul/cpu/job.h"

/* The largest cyclic_length that the transform takes. */
enum { FFT_LIMBS_MAX = 1 << 27 };

struct fft;

/* The machine that transforms are planned for. */
struct fft_target {
    enum isa isa;
    uint64_t cache_bytes; /* of the second level, for each thread */
};

/* NULL when memory is short. */
struct fft *fft_create(struct fft_target target);
void fft_destroy(struct fft *fft);
uint64_t fft_table_bytes(void);

/* For a job whose cyclic_length is at most FFT_LIMBS_MAX. */
struct cost fft_cost(struct fft_target target, const struct product_shape *shape, int threads);

/* Operand 1 of a job with one result, transformed once for many jobs of that shape, which must
 * then run on `job_threads` each. The call that makes it needs no workspace.
 * `pretransformed` has fft_pretransformed_bytes bytes and starts on a 64-byte boundary. */
uint64_t fft_pretransformed_bytes(struct fft_target target, const struct product_shape *shape,
                                  int job_threads);
void fft_pretransform(const struct fft *fft, void *pretransformed,
                      const struct product_shape *shape, const uint64_t *operand, int job_threads,
                      const struct job_call *call);

/* `pretransformed` is NULL or stands in for operand 1. False if rounding came too near to failing,
 * or the workspace is too small: the caller must then multiply another way. A result that the job
 * adds to is then as it was. */
bool fft_multiply(const struct fft *fft, const struct job *job, const void *pretransformed,
                  const struct job_call *call);

#endif
