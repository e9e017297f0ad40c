/* A lab as a table for the terminal, with each note once below it. */
#include <inttypes.h>
#include <string.h>

#include "apps/cli/lab/file.h"
#include "apps/lab/coursework/methods.h"

#define ROW "%-10s %-10s %7s  %-17s %8s %10s %8s %10s  %s\n"

static struct label model_text(const struct point *point) {
    return point->model == MODEL_PROGRAM ? label_of("program %" PRIu64, point->program.number)
                                         : label_of("%s", model_name(point->model));
}

/* An absent model is absent for every method, and a mistake shows at most counts of workers. */
static bool says_the_same(const struct point *a, const struct point *b) {
    enum diagnosis diagnosis = a->program.verdict.diagnosis;
    return point_same_kind(a, b) && a->status == b->status &&
           (diagnosis ? diagnosis == b->program.verdict.diagnosis
                      : a->status == POINT_UNAVAILABLE && strcmp(a->note, b->note) == 0);
}

static bool is_first_to_say(const struct coursework *coursework, const struct point *point) {
    EACH_METHOD(sweep, coursework) {
        EACH_POINT(other, sweep) {
            if (other == point || says_the_same(other, point))
                return other == point;
        }
    }
    return true;
}

static void write_note(FILE *stream, const char *method, const struct point *point) {
    uint64_t workers = point_shown_workers(point);
    if (point->status != POINT_UNAVAILABLE && point->model != MODEL_PROGRAM)
        fprintf(stream, "%s, ", method);
    fputs(model_text(point).text, stream);
    if (workers)
        fprintf(stream, " on %s worker%s", count_grouped(workers).text, count_plural(workers));
    fprintf(stream, ": %s\n", point->note);
}

static void write_rows(FILE *stream, const char *method, const struct sweep *sweep) {
    EACH_POINT(point, sweep) {
        fprintf(stream, ROW, method, model_text(point).text,
                sweep_count_text(point_shown_workers(point)).text, point_value_text(point).text,
                sweep_error_text(point->error).text, sweep_time_text(point->median).text,
                sweep_ratio_text(point->speedup).text, sweep_percent_text(point->efficiency).text,
                point_status_name(point->status));
    }
}

void lab_write_table(FILE *stream, const struct coursework *coursework) {
    fprintf(stream, ROW, "method", "model", "workers", "value", "error", "time", "speed-up",
            "efficiency", "status");
    EACH_METHOD(sweep, coursework) {
        write_rows(stream, method_name(sweep), sweep);
    }
    const char *gap = "\n";
    EACH_METHOD(sweep, coursework) {
        EACH_POINT(point, sweep) {
            if ((point_is_timed(point) && (point->model != MODEL_PROGRAM || !point->note[0])) ||
                !is_first_to_say(coursework, point))
                continue;
            fputs(gap, stream);
            gap = "";
            write_note(stream, method_name(sweep), point);
        }
    }
}
