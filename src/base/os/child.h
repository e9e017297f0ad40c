/* Runs another program to its end, without a shell, and keeps what it writes. */
#ifndef MILU_BASE_OS_CHILD_H
#define MILU_BASE_OS_CHILD_H

#include <stddef.h>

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

struct child_words {
    size_t count;
    char **words;
};

/* Splits a line as a shell would, but runs no command in it. False unless it is one plain command;
 * otherwise it needs child_free_words. */
bool child_split_words(struct child_words *words, const char *line);
void child_free_words(struct child_words *words);

#endif
