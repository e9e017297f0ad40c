/* Usage errors for an unknown word, naming what was probably meant. All return MILU_INVALID. */
#ifndef MILU_APPS_CLI_SUGGEST_H
#define MILU_APPS_CLI_SUGGEST_H

#include "apps/cli/command.h"

milu_status suggest_command(struct context *context, const struct program *program,
                            const char *word);

milu_status suggest_option(struct context *context, const struct program *program,
                           const struct command *command, const char *word);

/* For an operand too many, which may be the value of an option that is missing from `options`. */
milu_status suggest_operand(struct context *context, const struct program *program,
                            const struct command *command, const struct option_values *options,
                            const char *word);

#endif
