/* The COMMAND of --program as the words of a process. No shell is involved: it is split at spaces,
 * single or double quotes keep a word together, and nothing else is special but {terms} and
 * {workers}. */
#ifndef MILU_APPS_CLI_LAB_COMMAND_LINE_H
#define MILU_APPS_CLI_LAB_COMMAND_LINE_H

#include "base/context.h"

#define COMMAND_TERMS "{terms}"
#define COMMAND_WORKERS "{workers}"

struct command_line {
    const char **words; /* ends with NULL */
    size_t count;
    char *bytes; /* of the words */
};

/* MILU_INVALID for a quote that is not closed. Needs command_line_clear even after a failure. */
milu_status command_line_split(struct context *context, struct command_line *line, const char *text,
                               uint64_t terms, uint64_t workers);

void command_line_clear(struct command_line *line);

#endif
