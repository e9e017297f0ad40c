/* Plans for machines that need not exist. */
#ifndef MILU_RUN_AS_IF_H
#define MILU_RUN_AS_IF_H

#include "run/digits.h"

/* As digits_plan, for the first of `ranks` like machines. Each has the context's threads, a disk of
 * any size, and the request's limits as its memory and its card's. A limit of 0 stands for what
 * this machine has. */
milu_status digits_plan_as_if(struct context *context, struct plan_needs *plan,
                              const struct digits_request *request, unsigned ranks);

#endif
