/* What the public calls on integers share. Each checks its arguments in a few comparisons, and
 * hands short operands to GMP without entering the library, so that they cost hardly more than in
 * GMP itself. */
#ifndef MILU_API_INTEGER_ARGUMENTS_H
#define MILU_API_INTEGER_ARGUMENTS_H

#include <inttypes.h>

#include "api/call.h"
#include "api/integer/limbs.h"

/* No address space holds more, so sizes in bytes cannot overflow. */
#define LIMBS_MAX (UINT64_C(1) << 44)

/* The longest operand that goes to GMP without a thought for memory or cancellation. */
enum { GMP_LIMBS_MAX = 1 << 18 };

/* With an operand this short, GMP takes hardly any stack. */
enum { STACKLESS_LIMBS = 32 };

/* Runs a function that only calls GMP, on operands whose shorter has so many limbs. */
static inline milu_status call_gmp(milu_context *handle, uint64_t limbs, call_function *function,
                                   const void *arguments) {
    bool direct = !context_cancelled(&handle->context) &&
                  (limbs <= STACKLESS_LIMBS || stack_is_large_enough());
    return direct ? function(handle, arguments)
                  : call_unless_cancelled(handle, function, arguments);
}

static inline milu_status require_array(milu_context *handle, const uint64_t *array, uint64_t limbs,
                                        const char *name) {
    if (limbs > LIMBS_MAX)
        return context_fail(&handle->context, MILU_INVALID,
                            "%s has %" PRIu64 " limbs; the most is 2^44", name, limbs);
    return handle_require(handle, array || limbs == 0, name);
}

static inline milu_status require_apart(milu_context *handle, bool overlap, const char *result) {
    return overlap ? context_fail(&handle->context, MILU_INVALID,
                                  "%s overlaps another argument; give it memory of its own", result)
                   : MILU_OK;
}

#endif
