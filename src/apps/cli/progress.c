#include "apps/cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/count.h"
#include "base/os/clock.h"
#include "base/os/file.h"

static const double first_draw_seconds = 0.2;
static const double redraw_seconds = 0.1;

static void draw(void *listener, const char *phase, double done) {
    static const char full[] = "##############################";
    enum { CELLS = sizeof full - 1 };
    struct progress *progress = listener;
    double now = clock_seconds();
    if (now < progress->next_draw)
        return;
    progress->next_draw = now + redraw_seconds;
    progress->visible = true;

    done = fmin(fmax(done, 0), 1);
    char left[48] = "";
    double elapsed = now - progress->started;
    if (done >= 0.01 || (done > 0 && elapsed > 5)) {
        double seconds = ceil(elapsed * (1 - done) / done);
        if (seconds < 120)
            snprintf(left, sizeof left, ", %.0f s left", seconds);
        else
            snprintf(left, sizeof left, ", %s left", count_duration(seconds).text);
    }
    char line[160];
    snprintf(line, sizeof line, "[%-*.*s] %3d%% %s%s", CELLS, (int)(done * CELLS), full,
             (int)(done * 100), phase, left);
    fprintf(stderr, "\r%.*s\033[K", file_terminal_columns(FILE_STDERR) - 1, line);
}

void progress_attach(struct progress *progress, struct context *context) {
    double now = clock_seconds();
    *progress = (struct progress){.started = now, .next_draw = now + first_draw_seconds};
    const char *terminal = getenv("TERM");
    if (file_is_terminal(FILE_STDERR) && !(terminal && strcmp(terminal, "dumb") == 0)) {
        context->progress = draw;
        context->listener = progress;
    }
}

void progress_erase(struct progress *progress) {
    if (progress->visible)
        fputs("\r\033[K", stderr);
    progress->visible = false;
}
