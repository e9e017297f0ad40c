/* Reciprocals, division and roots by Newton's iteration. docs/internals/error-budget.md has the
 * bounds. */
#ifndef MILU_ARITH_NEWTON_H
#define MILU_ARITH_NEWTON_H

#include "engine/number.h"

/* 1 / d in k + 3 limbs, of which k + 1 are after the point, too high by a factor below 1 + B^-k.
 * d is D as a fraction, and is at least 2^-120. D has k + 3 limbs or more. */
struct number *newton_reciprocal(struct engine *engine, struct number *d, uint64_t k);

/* B^n W / D in n + 1 limbs, within 300. W and D have n + 3 limbs and are released; n >= 4,
 * D >= B^(n + 3) / 2^120, and 2^-64 <= W / D < 2^10. */
struct number *newton_divide(struct engine *engine, struct number *w, struct number *d, uint64_t n);

/* B^(k + 1) / c^(1 / degree) in k + 1 limbs, too high by less than 2^33. The degree is 2, 4 or 8,
 * and c is a multiple of it below 2^36. */
enum { NEWTON_DEGREE_MAX = 8 };
struct number *newton_inverse_root(struct engine *engine, uint64_t c, unsigned degree, uint64_t k);

/* B^k sqrt(a) in k limbs, too low by less than NEWTON_ROOT_ERROR; k >= 2. a is A / B^point, and
 * B^-2 <= a < 1. */
enum { NEWTON_ROOT_ERROR = 1 << 11 };
struct number *newton_root(struct engine *engine, struct number *a, uint64_t point, uint64_t k);

#endif
