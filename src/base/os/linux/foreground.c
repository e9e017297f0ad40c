#include "base/os/foreground.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/signals.h"

int foreground_set(const char *name, const char *value) {
    return (value ? setenv(name, value, 1) : unsetenv(name)) == 0 ? 0 : errno;
}

/* The loader splits the list at spaces and colons, and expands what follows a dollar sign. */
int foreground_preload(const char *path) {
    if (strpbrk(path, " :$"))
        return EINVAL;
    const char *others = getenv("LD_PRELOAD");
    char *list;
    if (asprintf(&list, "%s%s%s", path, others ? ":" : "", others ? others : "") < 0)
        return ENOMEM;
    int error = foreground_set("LD_PRELOAD", list);
    free(list);
    return error;
}

/* The pipe closes when the program starts, and otherwise carries the errno. */
static _Noreturn void become(const char *const *words, const sigset_t *mask, int failure_pipe) {
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* the one signal that cannot be passed on */
    signals_restore();
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(words[0], (char *const *)words);
    int error = errno;
    _exit(write(failure_pipe, &error, sizeof error) < 0 || error != ENOENT ? 126 : 127);
}

/* A key at the terminal signals the program too, which is in the same process group. */
static struct foreground_ending await(pid_t child, const sigset_t *awaited) {
    int state = 0;
    while (waitpid(child, &state, WNOHANG) == 0) {
        siginfo_t about;
        int number = sigwaitinfo(awaited, &about);
        if (number < 0 || number == SIGCHLD)
            continue;
        bool typed = (number == SIGINT || number == SIGQUIT) && about.si_code == SI_KERNEL;
        if (!typed && about.si_pid != child)
            kill(child, number);
    }
    return WIFSIGNALED(state) ? (struct foreground_ending){128 + WTERMSIG(state), WTERMSIG(state)}
                              : (struct foreground_ending){WEXITSTATUS(state), 0};
}

int foreground_run(struct foreground_ending *ending, const char *const *words,
                   bool output_to_stderr) {
    static const int numbers[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT,
                                  SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    sigset_t awaited, before;
    sigemptyset(&awaited);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaddset(&awaited, numbers[i]);
    int failure_pipe[2];
    *ending = (struct foreground_ending){.code = 126};
    if (pipe2(failure_pipe, O_CLOEXEC) != 0)
        return errno;
    sigprocmask(SIG_BLOCK, &awaited, &before);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, the exit code would be lost */
    pid_t child = fork();
    if (child == 0 && output_to_stderr)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    if (child == 0)
        become(words, &before, failure_pipe[1]);
    int error = child < 0 ? errno : 0;
    close(failure_pipe[1]);
    if (child > 0 && read(failure_pipe[0], &error, sizeof error) >= 0)
        *ending = await(child, &awaited);
    close(failure_pipe[0]);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return error;
}

void foreground_end_by(int number) {
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, number);
    prctl(PR_SET_DUMPABLE, 0); /* this process's core would replace the program's */
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    raise(number);
}
