/* Runs another program to its end, without a shell, and keeps what it writes. */
#ifndef MILU_BASE_OS_CHILD_H
#define MILU_BASE_OS_CHILD_H

#include "base/context.h"

struct child {
    char *output, *errors; /* what it wrote, never NULL after a success */
    int code;              /* its exit code, or 128 + the signal that ended it */
    bool timed_out;
    double seconds;
};

/* `words` ends with NULL, and its first is looked up on PATH. The program reads `input`. It is
 * stopped after `limit` seconds, which is no failure, or once the context is cancelled.
 * MILU_DEVICE if it cannot be started. Needs child_clear even after a failure. */
milu_status child_run(struct context *context, struct child *child, const char *const *words,
                      const char *input, double limit);

void child_clear(struct child *child);

#endif
