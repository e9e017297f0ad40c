#include "base/os/child.h"

#include <errno.h>
#include <math.h>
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

/* The wait between two looks at the child grows with its age, so that its time is accurate. */
static const double poll_share = 0.005, poll_seconds_min = 2e-5, poll_seconds_max = 0.01;

/* After SIGTERM, the time that a launcher gets to take its ranks down. One that fills memory with
 * its output gets less. */
static const double grace_seconds = 3, flood_grace_seconds = 0.5;

/* The streams are files in memory, so that neither side can block on a pipe. */
static int start(pid_t *id, const int *streams, const struct child_request *request) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    for (int i = 0; i < STREAMS; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (request->end_descendants)
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int error = posix_spawnp(id, request->words[0], &actions, &attributes,
                             (char *const *)request->words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static bool is_flooded(const int *streams) {
    struct file_info output = {0}, errors = {0};
    file_info(&output, streams[1]);
    file_info(&errors, streams[2]);
    return output.bytes + errors.bytes > CHILD_OUTPUT_BYTES_MAX;
}

/* The child is left unreaped, so that its id cannot yet be given to another process. */
static bool is_running(pid_t id) {
    siginfo_t ended = {0};
    return waitid(P_PID, (id_t)id, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0;
}

static void await(struct context *context, struct child *child, pid_t id, const int *streams,
                  const struct child_request *request, double started) {
    pid_t target = request->end_descendants ? -id : id;
    double stopped = 0;
    while (is_running(id)) {
        double age = clock_seconds() - started;
        if (!stopped) {
            child->flooded = is_flooded(streams);
            child->timed_out = age > request->limit_seconds || context_cancelled(context);
            stopped = child->flooded || child->timed_out ? age : 0;
            if (stopped)
                kill(target, SIGTERM);
        } else if (age - stopped > (child->flooded ? flood_grace_seconds : grace_seconds)) {
            kill(target, SIGKILL);
        }
        clock_sleep(fmin(fmax(poll_share * age, poll_seconds_min), poll_seconds_max));
    }
    child->seconds = clock_seconds() - started;
    if (request->end_descendants)
        kill(target, SIGKILL);
    int state = 0;
    waitpid(id, &state, 0);
    child->code = WIFSIGNALED(state) ? 128 + WTERMSIG(state) : WEXITSTATUS(state);
}

static milu_status run(struct context *context, struct child *child, const int *streams,
                       const struct child_request *request) {
    const char *name = request->words[0], *input = request->input ? request->input : "";
    bool made = streams[0] >= 0 && streams[1] >= 0 && streams[2] >= 0;
    int error = made ? file_write_at(streams[0], input, strlen(input), 0) : errno;
    if (error)
        return context_fail(context, MILU_IO, "cannot make streams for %.200s: %s", name,
                            strerror(error));
    pid_t id;
    double started = clock_seconds();
    error = start(&id, streams, request);
    if (error)
        return context_fail(context, MILU_DEVICE, "cannot start %.200s: %s", name, strerror(error));
    await(context, child, id, streams, request, started);
    TRY(context_poll(context));
    uint64_t bytes;
    if (file_read_text(streams[1], &child->output, &child->output_bytes, CHILD_OUTPUT_BYTES_MAX) ||
        file_read_text(streams[2], &child->errors, &bytes, CHILD_OUTPUT_BYTES_MAX))
        return context_fail(context, MILU_NO_MEMORY, "no memory for what %.200s wrote", name);
    return MILU_OK;
}

milu_status child_run(struct context *context, struct child *child, struct child_request request) {
    *child = (struct child){0};
    int streams[STREAMS];
    for (int i = 0; i < STREAMS; i++)
        streams[i] = memfd_create("milu", MFD_CLOEXEC);
    milu_status status = run(context, child, streams, &request);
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
