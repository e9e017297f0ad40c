#include "apps/cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/count.h"
#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/os/signals.h"

static const double first_draw_seconds = 0.2;
static const double redraw_seconds = 0.1;
static const double long_run_seconds = 5;

/* A month's log then has fewer than 10,000 lines. */
static double seconds_between_lines(double elapsed) {
    return elapsed < 60 ? long_run_seconds : elapsed < 3600 ? 30 : 300;
}

struct time_left {
    char text[64];
};

/* Empty until the pace is known. A resumed run starts with work that it has not done, so the pace
 * counts from the first report. */
static struct time_left time_left(const struct progress *progress, double now) {
    struct time_left left = {""};
    double gained = progress->latest.done - progress->first.done;
    double taken = progress->latest.seconds - progress->first.seconds;
    if (gained <= 0 || (gained < 0.01 && taken < long_run_seconds))
        return left;
    double seconds =
        ceil(taken * (1 - progress->latest.done) / gained - (now - progress->latest.seconds));
    if (seconds >= 120)
        snprintf(left.text, sizeof left.text, ", %s left", count_duration(seconds).text);
    else if (seconds > 0)
        snprintf(left.text, sizeof left.text, ", %.0f s left", seconds);
    return left;
}

static void draw_bar(struct progress *progress, double now) {
    static const char full[] = "##############################";
    enum { CELLS = sizeof full - 1 };
    double done = progress->latest.done;
    char line[224];
    snprintf(line, sizeof line, "[%-*.*s] %3d%% %s%s", CELLS, (int)(done * CELLS), full,
             (int)(done * 100), progress->phase, time_left(progress, now).text);
    fprintf(stderr, "\r%.*s\033[K", file_terminal_columns(FILE_STDERR) - 1, line);
    progress->next_draw = now + redraw_seconds;
    progress->is_bar_visible = true;
}

static void erase_bar(struct progress *progress) {
    if (progress->is_bar_visible)
        fputs("\r\033[K", stderr);
    progress->is_bar_visible = false;
}

/* A log that nobody reads must not stop the run, so a line that would wait is dropped. */
static void write_lines(const char *lines) {
    if (file_has_room(FILE_STDERR))
        fputs(lines, stderr);
}

static void release_lines(struct progress *progress) {
    if (progress->holds_lines && progress->has_lines)
        write_lines(progress->held);
    progress->holds_lines = false;
}

/* The line starts with the time of day and the time since the start. */
static void put_line(struct progress *progress, double now, const char *text) {
    char date[32] = "", line[CONTEXT_MESSAGE_BYTES + 128];
    struct tm local;
    if (localtime_r(&(time_t){time(NULL)}, &local))
        strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S", &local);
    unsigned elapsed = (unsigned)(now - progress->started);
    snprintf(line, sizeof line, "%s: [%s +%u:%02u:%02u] %s\n", progress->program, date,
             elapsed / 3600, elapsed / 60 % 60, elapsed % 60, text);
    size_t held = strlen(progress->held);
    if (!progress->holds_lines) {
        erase_bar(progress);
        write_lines(line);
    } else if (held + strlen(line) < sizeof progress->held) {
        memcpy(progress->held + held, line, strlen(line) + 1);
    }
}

static void put_status(struct progress *progress, double now) {
    char text[224] = "running";
    if (*progress->phase)
        snprintf(text, sizeof text, "%s, %.1f%% done%s", progress->phase,
                 floor(1000 * progress->latest.done) / 10, time_left(progress, now).text);
    put_line(progress, now, text);
}

static void tick(void *self) {
    struct progress *progress = self;
    mutex_lock(&progress->lock);
    double now = clock_seconds();
    bool is_due = progress->has_lines && *progress->phase && now >= progress->next_line;
    if (signals_take_status_request() || is_due) {
        release_lines(progress);
        put_status(progress, now);
    }
    if (is_due)
        progress->next_line = now + seconds_between_lines(now - progress->started);
    mutex_unlock(&progress->lock);
}

static void report(void *self, const char *phase, double done) {
    struct progress *progress = self;
    mutex_lock(&progress->lock);
    struct progress_mark mark = {clock_seconds(), fmin(fmax(done, 0), 1)};
    if (!*progress->phase || mark.done < progress->latest.done) /* a new job, or a retry */
        progress->first = mark;
    progress->latest = mark;
    bool is_new = strncmp(phase, progress->phase, sizeof progress->phase - 1) != 0;
    if (is_new)
        snprintf(progress->phase, sizeof progress->phase, "%s", phase);
    if (progress->has_lines && is_new)
        put_status(progress, mark.seconds);
    if (progress->has_bar && mark.seconds >= progress->next_draw)
        draw_bar(progress, mark.seconds);
    mutex_unlock(&progress->lock);
    if (!progress->ticker.started)
        tick(progress);
}

static void log_event(void *self, const char *text) {
    struct progress *progress = self;
    mutex_lock(&progress->lock);
    if (progress->has_lines)
        put_line(progress, clock_seconds(), text);
    mutex_unlock(&progress->lock);
}

void progress_start(struct progress *progress, struct context *context, const char *program,
                    enum progress_mode mode) {
    const char *terminal = getenv("TERM");
    bool can_draw = file_is_terminal(FILE_STDERR) && !(terminal && strcmp(terminal, "dumb") == 0);
    double now = clock_seconds();
    *progress = (struct progress){.program = program,
                                  .has_bar = mode == PROGRESS_AUTO && can_draw,
                                  .has_lines = mode == PROGRESS_LINES ||
                                               (mode == PROGRESS_AUTO && !can_draw),
                                  .holds_lines = mode == PROGRESS_AUTO,
                                  .started = now,
                                  .next_draw = now + first_draw_seconds,
                                  .next_line = now + long_run_seconds,
                                  .ticker = {.tick = tick,
                                             .self = progress,
                                             .seconds = redraw_seconds,
                                             .stack = THREAD_STACK_SMALL}};
    context->progress = report;
    context->listener = progress;
    context->log = (struct event_log){log_event, progress};
    ticker_start(context, &progress->ticker); /* if that is refused, each report ticks */
}

void progress_stop(struct progress *progress) {
    ticker_stop(&progress->ticker);
    progress->ticker.started = progress->has_lines = false;
    erase_bar(progress);
}

void progress_erase(struct progress *progress) {
    mutex_lock(&progress->lock);
    erase_bar(progress);
    mutex_unlock(&progress->lock);
}

void progress_spare_stdout(struct progress *progress) {
    struct file_info out, errors;
    mutex_lock(&progress->lock);
    if (file_info(&out, FILE_STDOUT) == 0 && file_info(&errors, FILE_STDERR) == 0 &&
        file_same(&out, &errors))
        progress->has_lines = false;
    mutex_unlock(&progress->lock);
}
