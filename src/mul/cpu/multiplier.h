/* Any multiplication job on host memory, by the method that suits its size and its workspace:
 *
 *   basecase       GMP, if every product has a short operand
 *   mul_split_sum  a long sum of two products, as two jobs
 *   mul_single     one convolution, by the FFT if that fits and otherwise by the NTT
 *   mul_grouped    the results in groups, when memory is short
 *   mul_blocked    one result as a sum of smaller products, when it is shorter still
 *
 * Sizing a job and running it make the same choice, so a job runs in exactly the workspace that was
 * found for it. */
#ifndef MILU_MUL_CPU_MULTIPLIER_H
#define MILU_MUL_CPU_MULTIPLIER_H

#include "base/tuning.h"
#include "mul/cpu/fft.h"
#include "mul/cpu/job.h"

struct multiplier {
    struct context *context;
    struct tuning tuning;
    uint64_t limbs;
    struct fft *fft;
    struct ntt *ntt;
};

static inline struct fft_target multiplier_fft_target(const struct multiplier *multiplier) {
    return (struct fft_target){multiplier->context->isa, multiplier->tuning.cache_bytes};
}

/* For jobs whose cyclic_length is at most `limbs`. Sizes can be asked for at once; running a job
 * needs multiplier_load. */
void multiplier_init(struct multiplier *multiplier, struct context *context,
                     const struct tuning *tuning, uint64_t limbs);
milu_status multiplier_load(struct multiplier *multiplier);
void multiplier_clear(struct multiplier *multiplier);
uint64_t multiplier_table_bytes(void);

/* Whether the job is short enough for the FFT. */
bool multiplier_suits_fft(const struct multiplier *multiplier, const struct product_shape *shape);

/* How many of `threads` the job can keep busy. */
int multiplier_threads(const struct multiplier *multiplier, const struct product_shape *shape,
                       int threads);

/* The workspace of the fastest method that fits in `bytes_available`, or of the leanest if none
 * does. */
uint64_t multiplier_workspace(const struct multiplier *multiplier,
                              const struct product_shape *shape, int threads,
                              uint64_t bytes_available);

/* Many jobs that share their shape and operand 1, and run on `job_threads` each, can share its
 * transform. This is the size of that, or 0 if the method keeps none. multiplier_pretransform makes
 * it, on `threads`. */
uint64_t multiplier_pretransformed_bytes(const struct multiplier *multiplier,
                                         const struct product_shape *shape, int job_threads);
void multiplier_pretransform(const struct multiplier *multiplier, void *pretransformed,
                             const struct product_shape *shape, const uint64_t *operand,
                             int job_threads, int threads);

/* `pretransformed` may be NULL. The results mean nothing once the context is cancelled. */
void multiplier_run(const struct multiplier *multiplier, const struct job *job,
                    const void *pretransformed, struct workspace workspace, int threads);

#endif
