/* Usage errors for an unknown word, naming the nearest known one. Both return MILU_INVALID. */
#ifndef MILU_APPS_CLI_SUGGEST_H
#define MILU_APPS_CLI_SUGGEST_H

#include "apps/cli/command.h"

milu_status suggest_command(struct context *context, const struct program *program,
                            const char *word);

milu_status suggest_option(struct context *context, const struct program *program,
                           const struct command *command, const char *word);

#endif
