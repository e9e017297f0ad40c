/* Division and inverse square roots by Newton's iteration. docs/error-budget.md has the bounds. */
#ifndef MILU_ARITH_NEWTON_H
#define MILU_ARITH_NEWTON_H

#include "engine/number.h"

/* B^n W / D in n + 1 limbs, within 300. W and D have n + 3 limbs and are released; n >= 4,
 * D >= B^(n + 3) / 2^120, and 1 <= W / D < 2^10. */
struct number *newton_divide(struct engine *engine, struct number *w, struct number *d, uint64_t n);

/* B^(k + 1) / sqrt(c) in k + 1 limbs, too high by less than 2^27. c is even and in [2^12, 2^16). */
struct number *newton_inverse_root(struct engine *engine, uint64_t c, uint64_t k);

#endif
