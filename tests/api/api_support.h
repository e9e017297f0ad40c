/* Assertions on the public interface alone, with GMP as the judge of integers. */
#ifndef MILU_TESTS_API_SUPPORT_H
#define MILU_TESTS_API_SUPPORT_H

#include "milu.h"
#include "support/hard_integers.h"
#include "support/hard_operands.h"

/* A context with these options: names and values in turn, then NULL. */
milu_context *context_with(const char *const *options);
#define CONTEXT_WITH(...) context_with((const char *const[]){__VA_ARGS__, NULL})

void assert_succeeds(const milu_context *context, milu_status status);

/* The call returned `wanted`, and its message holds `text`. */
void assert_fails(const milu_context *context, milu_status status, milu_status wanted,
                  const char *text);

/* A b_limbs of SQUARE multiplies a by itself. The limbs around the product must stay untouched. */
#define SQUARE UINT64_MAX
void assert_product(milu_context *context, uint64_t a_limbs, uint64_t b_limbs, enum fill fill,
                    uint64_t *seed);

/* The same for the one product of a job, whose result it fills. */
void assert_job(milu_context *context, const struct job *job);

/* A square, a balanced or an unbalanced product of a hard family, whose operands each have from
 * `least` to `most` limbs. */
void assert_hard_product(milu_context *context, enum hard_family family, enum isa isa,
                         uint64_t least, uint64_t most, uint64_t *seed);

/* Balanced, very unbalanced, squared and one-limb products of up to `most` limbs, with each fill.
 */
void assert_products(milu_context *context, uint64_t most);

/* Hard operands of about these sizes, some with leading zeros, in arrays with room to spare or
 * none. assert_text goes both ways. */
void assert_division(milu_context *context, uint64_t a_limbs, uint64_t d_limbs, uint64_t *seed);
void assert_root(milu_context *context, uint64_t limbs, uint64_t *seed);
void assert_text(milu_context *context, uint64_t limbs, int base, uint64_t *seed);

/* All of those, so many times, at random sizes. */
void assert_integers(milu_context *context, uint64_t least, uint64_t most, int rounds,
                     uint64_t *seed);

#endif
