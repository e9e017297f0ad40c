#include "base/os/child.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include "base/os/native.h"

int native_child_stream(int *file) {
    *file = memfd_create("milu", MFD_CLOEXEC);
    return *file < 0 ? errno : 0;
}

int native_child_start(struct native_child *child, const struct child_request *request) {
    pid_t id = 0;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    for (int i = 0; i < CHILD_STREAMS; i++)
        posix_spawn_file_actions_adddup2(&actions, child->streams[i], i);
    if (request->end_descendants)
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int error = posix_spawnp(&id, request->words[0], &actions, &attributes,
                             (char *const *)request->words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    child->process = id;
    child->group = request->end_descendants ? -id : 0;
    return error;
}

/* The child is left unreaped, so that its id cannot yet be given to another process. */
bool native_child_is_running(const struct native_child *child) {
    siginfo_t ended = {0};
    return waitid(P_PID, (id_t)child->process, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           ended.si_pid == 0;
}

void native_child_stop(const struct native_child *child, bool force) {
    kill((pid_t)(child->group ? child->group : child->process), force ? SIGKILL : SIGTERM);
}

int native_child_finish(const struct native_child *child) {
    if (child->group)
        native_child_stop(child, true);
    int state = 0;
    waitpid((pid_t)child->process, &state, 0);
    return WIFSIGNALED(state) ? 128 + WTERMSIG(state) : WEXITSTATUS(state);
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
