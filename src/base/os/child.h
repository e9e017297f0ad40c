/* Runs another program to its end, without a shell, and keeps what it writes. */
#ifndef MILU_BASE_OS_CHILD_H
#define MILU_BASE_OS_CHILD_H

#include <stddef.h>

#include "base/context.h"

enum { CHILD_OUTPUT_BYTES_MAX = 64 << 20 };

struct child_request {
    /* Ends with NULL; the first is looked up on PATH. "env NAME=VALUE... PROGRAM" works on every
     * system. */
    const char *const *words;
    const char *input; /* what the program reads; NULL for nothing */
    double limit_seconds;
    /* Also ends the processes that the program started and left. They cannot then ask for a
     * password on the terminal, as a launcher may need to. */
    bool end_descendants;
};

struct child {
    char *output, *errors; /* what it wrote, never NULL after a success */
    uint64_t output_bytes;
    int code;       /* its exit code, or 128 + the signal that ended it, or would have on Linux */
    bool timed_out; /* it was stopped at the limit */
    bool flooded;   /* it was stopped for writing more than CHILD_OUTPUT_BYTES_MAX */
    double seconds; /* from its start to its end, within 1% or 0.1 ms */
};

/* It is no failure that the program had to be stopped, unless the context was cancelled.
 * MILU_DEVICE if it cannot be started. Needs child_clear even after a failure. */
milu_status child_run(struct context *context, struct child *child, struct child_request request);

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
