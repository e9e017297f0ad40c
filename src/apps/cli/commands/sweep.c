#include <stdlib.h>

#include "apps/cli/commands.h"
#include "apps/cli/sweep/file.h"
#include "apps/cli/sweep/outputs.h"
#include "apps/cli/sweep/study.h"
#include "base/os/clock.h"

enum { DEFAULT_REPEAT = 5, CLASSIC_REPEAT = 9 };
static const double default_time_limit = 60, classic_time_limit = 15;

static milu_status plan(struct study *study) {
    static const char *const classic_words[] = {"estimate", "midpoint", "--terms", "2b"};
    const struct arguments *arguments = &study->session->arguments;
    if (study->options->launcher && !study->options->ranks_list.length)
        return context_fail(study->context, MILU_INVALID,
                            "--launcher starts ranks; say how many with --ranks");
    study->classic = arguments->operand_count == 0;
    if (study->classic) {
        TRY(study_read_workload(study, classic_words,
                                sizeof classic_words / sizeof *classic_words));
        TRY(study_begin(study, CLASSIC_REPEAT, classic_time_limit));
    } else {
        TRY(study_read_workload(study, arguments->operands, arguments->operand_count));
        TRY(study_begin(study, DEFAULT_REPEAT, default_time_limit));
    }
    return study_list_points(study);
}

/* Measures the points in turn. After an interruption, those already done are still recorded. */
static milu_status measure(struct study *study) {
    struct sweep *sweep = &study->sweep;
    double started = clock_seconds();
    milu_status status = MILU_OK;
    size_t done = 0;
    while (done < sweep->count && status == MILU_OK) {
        char phase[64];
        snprintf(phase, sizeof phase, "point %zu of %zu", done + 1, sweep->count);
        context_report(study->context, phase, (double)done / (double)sweep->count);
        status = study_measure(study, &sweep->points[done], NULL);
        done += status == MILU_OK;
    }
    sweep->count = done;
    study_record(study, clock_seconds() - started);
    return status;
}

static milu_status run_study(struct study *study, struct sweep_outputs *outputs) {
    TRY(sweep_outputs_init(study->session, outputs));
    TRY(plan(study));
    TRY(measure(study));
    TRY(sweep_outputs_write(study->session, outputs));
    return study_verdict(study);
}

static milu_status run(struct session *session) {
    struct study study = study_new(session);
    struct sweep_outputs outputs;
    milu_status status = run_study(&study, &outputs);
    sweep_outputs_clear(&outputs);
    study_clear(&study);
    return status;
}

static void print(const struct session *session) {
    struct context scratch = {0}; /* the session's may hold an error that is yet to be printed */
    struct sweep sweep;
    if (sweep_read(&scratch, &sweep, session->record.object, "the sweep") == MILU_OK &&
        !sweep_outputs_on_stdout(&session->arguments.options))
        sweep_write_table(stdout, &sweep);
    free(sweep.points);
}

static void summarize(const struct session *session) {
    const struct record *record = &session->record;
    size_t points = record_length(record, "runs");
    fprintf(stderr, "%s: %zu point%s in %s, each warmed up and then timed %s time%s\n",
            record_text(record, "workload"), points, count_plural(points),
            record_duration(record, "seconds.total").text, record_grouped(record, "repeat").text,
            count_plural(record_count(record, "repeat")));
    sweep_outputs_summarize(session, session->arguments.options.report);
}

const struct command sweep_command = {
    .name = "sweep",
    .operands = "[WORKLOAD...]",
    .most_operands = OPERANDS_ANY,
    .wraps_workload = true,
    .summary = "Time a workload over devices, threads, ranks, launches and sizes",
    .description =
        "WORKLOAD is an estimate, kernel, at or digits command without the word milu.\n"
        "Each point is warmed up, timed 5 times within a minute, and validated. The\n"
        "speed-up is against the first point of the same size. With no workload it runs\n"
        "the classic experiment: serial, all cores, a GPU with one block of 10, 100 and\n"
        "1000 threads, and a full grid. -o saves the sweep for milu report.",
    .options = {OPTION_DEVICE_LIST, OPTION_THREADS_LIST, OPTION_RANKS_LIST, OPTION_GRID_LIST,
                OPTION_BLOCK_LIST, OPTION_SIZE_LIST, OPTION_LAUNCHER, OPTION_REPEAT,
                OPTION_TIME_LIMIT, OPTION_OUTPUT, OPTION_CSV, OPTION_REPORT, OPTION_EXPORT,
                OPTION_LANG, OPTION_CONSTANT, OPTION_FORMULA},
    .examples = {{"milu sweep --report sweep.html", "the classic experiment, with charts"},
                 {"milu sweep digits 10m --threads 1,2,4,8", "scaling over threads"},
                 {"milu sweep zeta3 10m --formula second", "another constant and formula"},
                 {"milu sweep at 1e7 --ranks 1,2,4", "scaling over MPI ranks"},
                 {"milu sweep --grid 1,32,1024 --block 32,256", "a grid by block heat map"},
                 {"milu sweep estimate leibniz --size 1k,1m,1b", "error against terms"}},
    .run = run,
    .print = print,
    .summarize = summarize,
};
