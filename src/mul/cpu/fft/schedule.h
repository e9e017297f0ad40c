/* Which array of points holds what. A result takes over the array of an operand that has had its
 * last use. If the results are made in turn, later operands do too, so that a merge needs four
 * arrays and not six. If they are made together, they share the twiddles and the barriers. */
#ifndef MILU_MUL_CPU_FFT_SCHEDULE_H
#define MILU_MUL_CPU_FFT_SCHEDULE_H

#include "mul/shape.h"

/* The bytes of a result go to an idle array, or else to this one, which is only as long as they. */
enum { SCHEDULE_SHORT_ARRAY = PRODUCT_OPERANDS_MAX + 1 };

struct schedule {
    bool together;
    unsigned arrays; /* without the short one */
    unsigned short_arrays;
    unsigned operand[PRODUCT_OPERANDS_MAX];
    unsigned result[PRODUCT_RESULTS_MAX], bytes[PRODUCT_RESULTS_MAX];
    unsigned fresh[PRODUCT_RESULTS_MAX]; /* a bit for each operand that no earlier result read */
};

void schedule_init(struct schedule *schedule, const struct product_shape *shape, bool together);

#endif
