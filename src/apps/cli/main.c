#include "apps/cli/commands.h"
#include "apps/cli/process.h"
#include "apps/cli/session.h"

#define COMMAND(name) &(name),
static const struct command *const commands[] = {
#include "apps/cli/commands.def"
    NULL};

static int run(int argc, char **argv) {
    static const struct program milu = {
        .name = "milu",
        .summary = "checked digits of pi",
        .commands = commands,
        .shorthand = &digits_command,
    };
    return session_main(&milu, argc, argv);
}

int main(int argc, char **argv) {
    process_main(run, argc, argv);
}
