/* What test_child.c needs of Linux. */
#ifndef MILU_TESTS_BASE_OS_LINUX_PIPE_AND_KEYS_H
#define MILU_TESTS_BASE_OS_LINUX_PIPE_AND_KEYS_H

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Makes the two the ends of one new pipe. */
static inline void join_stdout_to_stdin(void) {
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    if (pipe((int[2]){0}) != 0)
        abort();
}

static inline void press_ctrl_c(void) {
    kill(getpid(), SIGINT);
}

#endif
