/* Writes the man page and the shell completions from the tables behind `milu --help`. */
#ifndef MILU_TOOLS_MANUAL_H
#define MILU_TOOLS_MANUAL_H

#include "apps/cli/command.h"

/* Each prints to stdout. `commands` ends with NULL. */
void manual_bash(const struct command *const *commands);
void manual_zsh(const struct command *const *commands);

#endif
