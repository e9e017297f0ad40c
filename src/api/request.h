/* From the options of a computation to what is computed. The library's functions and the commands
 * both come through here, so an option means the same to both. */
#ifndef MILU_API_REQUEST_H
#define MILU_API_REQUEST_H

#include "base/options.h"
#include "run/digits.h"
#include "sum/sum.h"

#define REQUEST_METHODS "leibniz|midpoint|trapezoid|montecarlo|halton"

/* The fault that --inject-fault names, or FAULT_NONE. */
enum fault request_fault(const struct compute_options *options);

/* The constant that --constant and --formula name, or MILU_INVALID. */
milu_status request_constant(struct context *context, struct constant *constant,
                             const struct compute_options *options);

/* The request refers to the constant and to the options' strings. */
struct digits_request request_digits(const struct compute_options *options,
                                     const struct constant *constant, uint64_t digits);

/* The job of an estimate by one of REQUEST_METHODS. */
milu_status request_estimate(struct context *context, struct sum_job *job,
                             const struct compute_options *options, const char *method,
                             uint64_t terms);

#endif
