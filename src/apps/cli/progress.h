/* How far a command has come, on stderr: a bar for a terminal, or timed lines for a log. SIGUSR1
 * prints one such line in any mode. */
#ifndef MILU_APPS_CLI_PROGRESS_H
#define MILU_APPS_CLI_PROGRESS_H

#include "base/ticker.h"

enum progress_mode { PROGRESS_AUTO, PROGRESS_LINES, PROGRESS_NONE }; /* as --progress lists them */

/* A report of the share that is done, and when it came. */
struct progress_mark {
    double seconds, done;
};

/* Zeroed, it shows nothing. */
struct progress {
    const char *program;
    bool has_bar, has_lines;
    double started;

    /* One step of a huge run takes hours, so the ticker's thread keeps the lines coming. The lock
     * guards all that follows. */
    struct ticker ticker;
    struct mutex lock;
    char phase[96];
    struct progress_mark first, latest; /* the pace between the two gives the time left */
    double next_draw, next_line;
    bool is_bar_visible;

    /* Lines that wait until the run has proved to be a long one. */
    bool holds_lines;
    char held[4096];
};

/* Listens to the context until progress_stop. The struct must not move. */
void progress_start(struct progress *progress, struct context *context, const char *program,
                    enum progress_mode mode);
void progress_stop(struct progress *progress);

/* Erases the bar, so that something else can be printed. The next report draws it again. */
void progress_erase(struct progress *progress);

/* For a command that streams its result to stdout. If stderr is the same file, a line would land
 * among the digits, so none is printed. */
void progress_spare_stdout(struct progress *progress);

#endif
