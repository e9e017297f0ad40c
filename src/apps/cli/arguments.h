/* Splits a command line into a command, its options and its operands. */
#ifndef MILU_APPS_CLI_ARGUMENTS_H
#define MILU_APPS_CLI_ARGUMENTS_H

#include <jansson.h>

#include "apps/cli/command.h"
#include "run/constant.h"

struct arguments {
    const struct command *command; /* NULL if none was recognised */
    struct option_values options;
    struct constant constant; /* that the options name */
    int operand_count;
    const char **operands;
    json_t *file_names; /* holds the operands, if they are files */
};

/* `words` leaves out the program's name and must outlive the result. Options may stand anywhere
 * before "--". Even after a failure, the command and --json are filled in where they could be
 * read, and arguments_clear is needed. With --help or --version the rest is not checked. */
milu_status arguments_init(struct context *context, struct arguments *arguments,
                           const struct program *program, int count, const char *const *words);

void arguments_clear(struct arguments *arguments);

#endif
