#include "apps/cli/commands.h"

#define COMMAND(name) &(name),
static const struct command *const commands[] = {
#include "apps/cli/commands.def"
    NULL};

const struct program main_program = {
    .name = "milu",
    .summary = "checked digits of pi and other constants",
    .commands = commands,
    .shorthand = &digits_command,
};
