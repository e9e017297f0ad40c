/* Turns signals into a clean stop, so that files are tidied and a status is reported. */
#ifndef MILU_BASE_OS_SIGNALS_H
#define MILU_BASE_OS_SIGNALS_H

#include "base/context.h"

/* SIGINT, SIGTERM and SIGHUP cancel `context`, which must last as long as the process. A closed
 * pipe or an oversized file becomes an error from write(). On Windows, Ctrl-C, Ctrl-Break and
 * closing the console all count as SIGINT. */
void signals_watch(struct context *context);

/* Whether SIGUSR1 has come since the last call. That signal interrupts nothing. */
bool signals_take_status_request(void);

/* Sets those signals as they were before, for a child that is about to run another program.
 * Only with SYSTEM_HAS_PRELOAD. */
void signals_restore(void);

/* The exit code for MILU_CANCELLED or MILU_CLOSED: what a shell would show had the signal behind it
 * killed the process. */
int signals_exit_code(milu_status status);

#endif
