#include "apps/cli/lab/lab.h"

#include "apps/cli/commands.h"
#include "apps/cli/lab/file.h"
#include "apps/cli/sweep/outputs.h"
#include "apps/lab/coursework/methods.h"
#include "base/os/clock.h"

/* After an interruption, the methods that were finished are still recorded. */
static milu_status measure(struct lab *lab) {
    struct study *study = &lab->study;
    struct record *record = &study->session->record;
    study->sweep.workload = "";
    lab_record_about(record, &study->sweep, study->options->title, study->options->author);
    double started = clock_seconds();
    milu_status status = lab_measure(lab);
    study_finish(study, clock_seconds() - started);
    study->session->print_on_failure = record_length(record, "rows") > 0;
    return status;
}

static milu_status fail_for(struct context *context, const struct sweep *sweep,
                            const struct point *point, milu_status status, bool has_page) {
    const char *verb = status == MILU_WRONG ? "is wrong" : "failed";
    const char *written = has_page ? "; the report was written all the same" : "";
    if (point->model == MODEL_PROGRAM)
        return context_fail(context, status, "program %s %s (%s)%s",
                            count_grouped(point->program.number).text, verb,
                            diagnosis_name(point->program.verdict.diagnosis), written);
    return context_fail(context, status, "%s on %s %s: %s%s", sweep->workload,
                        model_name(point->model), verb, point->note, written);
}

/* As in a sweep, a wrong row counts before a failed one. */
static milu_status check_rows(struct session *session, bool has_page) {
    struct coursework results;
    milu_status worst = lab_read(session->context, &results, session->record.object, "the lab");
    for (size_t i = 0; i < results.count && worst != MILU_WRONG; i++) {
        milu_status status;
        const struct point *point = study_worst_point(&results.sweeps[i], &status);
        if (point && (worst == MILU_OK || status == MILU_WRONG))
            worst = fail_for(session->context, &results.sweeps[i], point, status, has_page);
    }
    lab_clear_read(&results);
    return worst;
}

static milu_status run_lab(struct lab *lab, struct sweep_outputs *outputs) {
    struct session *session = lab->study.session;
    TRY(sweep_outputs_init(session, outputs));
    TRY(lab_plan(lab));
    TRY(measure(lab));
    TRY(sweep_outputs_write(session, outputs));
    return check_rows(session, outputs->has_page);
}

static milu_status run(struct session *session) {
    struct lab lab = {.study = study_new(session)};
    struct sweep_outputs outputs;
    milu_status status = run_lab(&lab, &outputs);
    sweep_outputs_clear(&outputs);
    study_clear(&lab.study);
    return status;
}

static void print(const struct session *session) {
    struct context scratch = {0}; /* the session's may hold an error that is yet to be printed */
    struct coursework results;
    if (lab_read(&scratch, &results, session->record.object, "the lab") == MILU_OK &&
        !sweep_outputs_on_stdout(&session->arguments.options))
        lab_write_table(stdout, &results);
    lab_clear_read(&results);
}

static void summarize(const struct session *session) {
    const struct record *record = &session->record;
    const struct option_values *options = &session->arguments.options;
    size_t rows = record_length(record, "rows");
    fprintf(stderr, "%zu rows in %s%s\n", rows, record_duration(record, "seconds.total").text,
            options->report || options->export ? "" : "; add --report lab.html for the page");
    sweep_outputs_summarize(session, options->report);
}

const struct command lab_command = {
    .name = "lab",
    .operands = "[METHOD...]",
    .most_operands = OPERANDS_ANY,
    .summary = "Do the parallel pi assignment: every method on every model",
    .description =
        "Runs each METHOD serially and with OpenMP, MPI, CUDA and OpenCL, as far as this\n"
        "machine has them, in about a minute. The default methods are leibniz, midpoint\n"
        "and montecarlo; there are also trapezoid and halton. --report writes a page to\n"
        "hand in, with scaling, grid and block, and convergence.\n"
        "--program adds a program of your own. Its COMMAND runs without a shell, with\n"
        "{terms} and {workers} replaced. Its value is the first decimal fraction between\n"
        "2 and 4 that it prints. A wrong value is marked with the mistake it looks like.",
    .options = {OPTION_TERMS, OPTION_PROGRAM, OPTION_REPORT, OPTION_EXPORT, OPTION_TITLE,
                OPTION_AUTHOR, OPTION_LANG, OPTION_OUTPUT, OPTION_THREADS_LIST, OPTION_RANKS_LIST,
                OPTION_GRID_LIST, OPTION_BLOCK_LIST, OPTION_LAUNCHER, OPTION_REPEAT,
                OPTION_TIME_LIMIT},
    .examples = {{"milu lab --report lab.html", "the assignment, with charts"},
                 {"milu lab --report lab.html --lang zh", "in Chinese"},
                 {"milu lab leibniz --program 'leibniz=./pi {terms}'", "with your own program"},
                 {"milu lab --program 'midpoint=mpirun -n {workers} ./pi {terms}'",
                  "and its scaling"},
                 {"milu lab --export figures", "charts and tables for your own report"}},
    .run = run,
    .print = print,
    .summarize = summarize,
};
