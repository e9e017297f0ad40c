#include "base/os/child.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/clock.h"

enum { STREAMS = 3, POLL_MICROSECONDS = 10000 };

/* After SIGTERM, the time that a launcher gets to take its ranks down. */
static const double grace_seconds = 3;

/* The streams are files in memory, so that neither side can block on a pipe. */
static int start(pid_t *id, const int *streams, const char *const *words) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAMS; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    int error = posix_spawnp(id, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static void await(struct context *context, struct child *child, pid_t id, double limit) {
    double started = clock_seconds(), stopped = 0;
    int state = 0;
    while (waitpid(id, &state, WNOHANG) == 0) {
        double now = clock_seconds();
        if (!stopped && (now - started > limit || context_cancelled(context))) {
            child->timed_out = true;
            stopped = now;
            kill(id, SIGTERM);
        } else if (stopped && now - stopped > grace_seconds) {
            kill(id, SIGKILL);
        }
        usleep(POLL_MICROSECONDS);
    }
    child->seconds = clock_seconds() - started;
    child->code = WIFSIGNALED(state) ? 128 + WTERMSIG(state) : WEXITSTATUS(state);
}

static char *read_back(int stream) {
    off_t bytes = lseek(stream, 0, SEEK_END);
    char *text = bytes < 0 ? NULL : calloc((size_t)bytes + 1, 1);
    if (text && pread(stream, text, (size_t)bytes, 0) != bytes)
        text[0] = '\0';
    return text;
}

static milu_status run(struct context *context, struct child *child, const int *streams,
                       const char *const *words, const char *input, double limit) {
    size_t bytes = strlen(input);
    if (streams[0] < 0 || streams[1] < 0 || streams[2] < 0 ||
        pwrite(streams[0], input, bytes, 0) != (ssize_t)bytes)
        return context_fail(context, MILU_IO, "cannot make streams for %.200s: %s", words[0],
                            strerror(errno));
    pid_t id;
    int error = start(&id, streams, words);
    if (error)
        return context_fail(context, MILU_DEVICE, "cannot start %.200s: %s", words[0],
                            strerror(error));
    await(context, child, id, limit);
    TRY(context_poll(context));
    child->output = read_back(streams[1]);
    child->errors = read_back(streams[2]);
    if (!child->output || !child->errors)
        return context_fail(context, MILU_NO_MEMORY, "no memory for what %.200s wrote", words[0]);
    return MILU_OK;
}

milu_status child_run(struct context *context, struct child *child, const char *const *words,
                      const char *input, double limit) {
    *child = (struct child){0};
    int streams[STREAMS];
    for (int i = 0; i < STREAMS; i++)
        streams[i] = memfd_create("milu", MFD_CLOEXEC);
    milu_status status = run(context, child, streams, words, input, limit);
    for (int i = 0; i < STREAMS; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return status;
}

void child_clear(struct child *child) {
    free(child->output);
    free(child->errors);
}
