#include "base/os/child.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include "base/os/clock.h"
#include "base/os/file.h"

enum { STREAMS = 3 };

static const double poll_seconds = 0.01;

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
        clock_sleep(poll_seconds);
    }
    child->seconds = clock_seconds() - started;
    child->code = WIFSIGNALED(state) ? 128 + WTERMSIG(state) : WEXITSTATUS(state);
}

static milu_status run(struct context *context, struct child *child, const int *streams,
                       const char *const *words, const char *input, double limit) {
    bool made = streams[0] >= 0 && streams[1] >= 0 && streams[2] >= 0;
    int error = made ? file_write_at(streams[0], input, strlen(input), 0) : errno;
    if (error)
        return context_fail(context, MILU_IO, "cannot make streams for %.200s: %s", words[0],
                            strerror(error));
    pid_t id;
    error = start(&id, streams, words);
    if (error)
        return context_fail(context, MILU_DEVICE, "cannot start %.200s: %s", words[0],
                            strerror(error));
    await(context, child, id, limit);
    TRY(context_poll(context));
    uint64_t bytes;
    if (file_read_text(streams[1], &child->output, &bytes, UINT64_MAX) != 0 ||
        file_read_text(streams[2], &child->errors, &bytes, UINT64_MAX) != 0)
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
        file_close(streams[i]);
    return status;
}

void child_clear(struct child *child) {
    free(child->output);
    free(child->errors);
}

bool child_split_words(struct child_words *words, const char *line) {
    wordexp_t split = {0};
    bool plain = wordexp(line, &split, WRDE_NOCMD) == 0;
    *words = (struct child_words){split.we_wordc, split.we_wordv};
    return plain;
}

void child_free_words(struct child_words *words) {
    wordfree(&(wordexp_t){.we_wordc = words->count, .we_wordv = words->words});
}
