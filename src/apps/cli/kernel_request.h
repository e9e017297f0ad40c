/* From the arguments of `milu kernel` to what is to be run. */
#ifndef MILU_APPS_CLI_KERNEL_REQUEST_H
#define MILU_APPS_CLI_KERNEL_REQUEST_H

#include "apps/cli/session.h"
#include "apps/lab/kernel/kernel.h"

enum { KERNEL_INTEGRAL = KERNEL_NBODY + 1 };

/* Sets *kernel to an enum kernel_id or KERNEL_INTEGRAL, and records the request. Refuses an option
 * that belongs to another kernel. */
milu_status kernel_request(struct session *session, int *kernel, struct kernel_request *request);

#endif
