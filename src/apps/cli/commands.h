/* Declares every command. The build lists them in commands.def. */
#ifndef MILU_APPS_CLI_COMMANDS_H
#define MILU_APPS_CLI_COMMANDS_H

#include "apps/cli/command.h"

#define COMMAND(name) extern const struct command name;
#include "apps/cli/commands.def"
#undef COMMAND

extern const struct program main_program; /* milu, with all of them */

#endif
