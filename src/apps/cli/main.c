#include "apps/cli/commands.h"
#include "apps/cli/session.h"
#include "base/os/process.h"

static int run(int argc, char **argv) {
    return session_main(&main_program, argc, argv);
}

int main(int argc, char **argv) {
    process_main(run, argc, argv);
}
