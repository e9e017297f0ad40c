/* Single passes over any number of limbs in host memory, most of them shared between threads. */
#ifndef MILU_BASE_LINEAR_H
#define MILU_BASE_LINEAR_H

#include "base/context.h"
#include "base/strided_copy.h"

/* limbs[0, count) * word * B^shift */
struct linear_term {
    const uint64_t *limbs;
    uint64_t count, word, shift;
};

/* These change result[0, count) by the limbs of the term that fall in it, on the calling thread.
 * They return the carry or the borrow. */
uint64_t linear_add(uint64_t *result, uint64_t count, struct linear_term term);
uint64_t linear_subtract(uint64_t *result, uint64_t count, struct linear_term term);

/* result = a + b or a - b, modulo B^count. The result may be a itself, unshifted. */
void linear_combine(const struct context *context, uint64_t *result, uint64_t count,
                    struct linear_term a, struct linear_term b, bool subtract, int threads);

/* The residue mod 2^61 - 1. */
uint64_t linear_residue(const struct context *context, const uint64_t *limbs, uint64_t count,
                        int threads);

/* The ranges are apart. */
void linear_copy(const struct context *context, void *to, const void *from, uint64_t bytes,
                 int threads);

/* The same for each run, on the context's threads. */
void linear_copy_strided(const struct context *context, struct strided_copy copy);

/* Copies downwards, to < from. The ranges may overlap. */
void linear_move(const struct context *context, char *to, const char *from, uint64_t bytes,
                 int threads);

/* Has the context's threads fault in the pages of memory that holds nothing yet. */
void linear_touch(const struct context *context, void *memory, uint64_t bytes);

#endif
