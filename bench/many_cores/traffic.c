/* Counts the bytes that leave a core's caches, from the sizes of products and of passes.
 *
 * Work that threads share always counts, since one thread reads what another wrote. The work of one
 * thread counts if it is larger than CACHE_BYTES. A pass reads or writes each byte once. */
#include "base/linear.h"
#include "base/os/machine.h"
#include "mul/cpu/fft.h"
#include "mul/cpu/ntt/passes.h"
#include "record.h"
#include "support/wrap.h"

/* About what a core of a large server has of the last level. */
enum { CACHE_BYTES = 2 << 20 };

static void count(uint64_t bytes, uint64_t footprint, int threads) {
    if (threads > 1 || footprint > CACHE_BYTES)
        record_bytes((double)bytes);
}

static uint64_t operand_bytes(const struct product_shape *shape) {
    uint64_t limbs = 0;
    for (unsigned i = 0; i < shape->operands; i++)
        limbs += shape->operand[i].limbs;
    return limbs * sizeof(uint64_t);
}

static uint64_t result_bytes(const struct product_shape *shape) {
    return shape->results * cyclic_length_max(shape) * sizeof(uint64_t);
}

/* Each transform writes an array and reads it back. One that was made ahead is only read. */
WRAP(bool, fft_multiply,
     (const struct fft *fft, const struct job *job, const void *pretransformed,
      const struct job_call *call)) {
    const struct product_shape *shape = &job->shape;
    if (!real_fft_multiply(fft, job, pretransformed, call))
        return false;
    if (call->threads > 1 || cyclic_length_max(shape) > CACHE_BYTES / 256) {
        uint64_t array = fft_pretransformed_bytes(
            (struct fft_target){call->context->isa, machine_cache_bytes()}, shape, call->threads);
        uint64_t passes = 2 * (shape->operands + shape->results) - (pretransformed != NULL);
        count(passes * array + operand_bytes(shape) + result_bytes(shape), 2 * array,
              call->threads);
    }
    return true;
}

/* For one prime: the limbs are read, an operand's plane is written and read, and a result's is
 * written and read twice. */
WRAP(void, passes_convolve,
     (const struct ntt_team *team, const struct ntt_transform *transform,
      const struct product_shape *shape, const struct ntt_plane planes[])) {
    const struct ntt_layout *layout = transform->layout;
    uint64_t plane = layout_plane_size(layout) * sizeof(double);
    count((2 * shape->operands + 4 * shape->results) * plane + operand_bytes(shape) +
              result_bytes(shape) / layout->primes,
          layout->primes * plane, team->threads);
    real_passes_convolve(team, transform, shape, planes);
}

WRAP(void, linear_combine,
     (const struct context *context, uint64_t *result, uint64_t limbs, struct linear_term a,
      struct linear_term b, bool subtract, int threads)) {
    uint64_t bytes = (limbs + a.count + b.count) * sizeof(uint64_t);
    count(bytes, bytes, threads);
    real_linear_combine(context, result, limbs, a, b, subtract, threads);
}

WRAP(uint64_t, linear_residue,
     (const struct context *context, const uint64_t *limbs, uint64_t length, int threads)) {
    count(length * sizeof *limbs, length * sizeof *limbs, threads);
    return real_linear_residue(context, limbs, length, threads);
}

WRAP(void, linear_move,
     (const struct context *context, char *to, const char *from, uint64_t bytes, int threads)) {
    count(2 * bytes, bytes, threads);
    real_linear_move(context, to, from, bytes, threads);
}
