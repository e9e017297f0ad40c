/* A progress bar on stderr, with the phase and the time left. */
#ifndef MILU_APPS_CLI_PROGRESS_H
#define MILU_APPS_CLI_PROGRESS_H

#include "base/context.h"

struct progress {
    double started, next_draw;
    bool visible;
};

/* Listens to the context if stderr is a terminal. */
void progress_attach(struct progress *progress, struct context *context);

/* Erases the bar, so that something else can be printed. The next report draws it again. */
void progress_erase(struct progress *progress);

#endif
