/* How long a sum will take on this machine, from timing samples of it. */
#ifndef MILU_SUM_DURATION_H
#define MILU_SUM_DURATION_H

#include "sum/sum.h"

/* For all of the job on the context's device, without its start. Takes at most about `budget`
 * seconds. */
milu_status sum_duration(struct context *context, double *seconds, const struct sum_job *job,
                         double budget);

#endif
