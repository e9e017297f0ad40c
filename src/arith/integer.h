/* Exact arithmetic on natural numbers in a caller's memory, by any engine that holds all its
 * numbers itself. Nothing here checks its results, and they mean nothing unless the engine is live
 * afterwards. An operand's top limb is not zero.
 *
 * No cyclic_length is more than INTEGER_SLACK above the limbs of the longest operand, or in a
 * conversion above twice that. */
#ifndef MILU_ARITH_INTEGER_H
#define MILU_ARITH_INTEGER_H

#include "engine/number.h"

enum { INTEGER_SLACK = 16 };

/* a has m limbs and d has n, where 2 <= n <= m. The quotient has m - n + 1, and the remainder n. */
void integer_divide(struct engine *engine, uint64_t *quotient, uint64_t *remainder,
                    const uint64_t *a, uint64_t m, const uint64_t *d, uint64_t n);

/* a has m limbs. The root has ceil(m / 2), and the remainder one more. */
void integer_root(struct engine *engine, uint64_t *root, uint64_t *remainder, const uint64_t *a,
                  uint64_t m);

/* Streams a < 10^digits as that many digits, and perhaps some more. The last may come only in
 * engine_wait. */
void integer_to_decimal(struct engine *engine, struct digit_stream stream, uint64_t digits,
                        const uint64_t *a, uint64_t m);

/* Turns words in base WORD_POWER into as many limbs, in place. */
void integer_from_decimal(struct engine *engine, uint64_t *words, uint64_t count);

#endif
