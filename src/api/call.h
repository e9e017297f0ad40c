/* The boundary between the library and the host, which is the program that calls it.
 *
 * A result must not depend on the state of the host's thread, and that state must survive the call:
 * the floating-point environment, the current CUDA context, and a stack of any size. Every public
 * function that does real work enters by call_library, and every callback leaves by call_host. */
#ifndef MILU_API_CALL_H
#define MILU_API_CALL_H

#include "api/handle.h"

typedef milu_status call_function(milu_context *handle, const void *arguments);

milu_status call_library(milu_context *handle, call_function *function, const void *arguments);

/* The same, but MILU_CANCELLED if the handle is. */
milu_status call_unless_cancelled(milu_context *handle, call_function *function,
                                  const void *arguments);

/* From within call_library, runs a function of the host's in the host's own state. */
void call_host(milu_context *handle, stack_function *function, void *self);

#endif
