/* Which array of points holds what. An operand is transformed when a result first needs it, and
 * gives up its array after its last use, so that a merge needs four arrays and not six. */
#ifndef MILU_MUL_CPU_FFT_SCHEDULE_H
#define MILU_MUL_CPU_FFT_SCHEDULE_H

#include "mul/shape.h"

/* The bytes of a result go to an idle array, or else to this one, which is only as long as they. */
enum { SCHEDULE_SHORT_ARRAY = PRODUCT_OPERANDS_MAX + 1 };

struct schedule {
    unsigned arrays; /* without the short one */
    unsigned short_arrays;
    unsigned operand[PRODUCT_OPERANDS_MAX];
    unsigned result[PRODUCT_RESULTS_MAX], bytes[PRODUCT_RESULTS_MAX];
    unsigned fresh[PRODUCT_RESULTS_MAX]; /* a bit for each operand that no earlier result read */
};

void schedule_init(struct schedule *schedule, const struct product_shape *shape);

#endif
