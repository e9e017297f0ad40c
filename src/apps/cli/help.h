/* Help on stdout, generated from the tables. */
#ifndef MILU_APPS_CLI_HELP_H
#define MILU_APPS_CLI_HELP_H

#include "apps/cli/command.h"

void help_program(const struct program *program);
void help_command(const struct program *program, const struct command *command);

#endif
