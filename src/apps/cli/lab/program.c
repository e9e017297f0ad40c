#include "apps/cli/lab/program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/request.h"
#include "apps/cli/lab/command_line.h"
#include "apps/lab/judge/judge.h"
#include "base/os/child.h"
#include "base/os/libc.h"

/* With a few terms, even an interpreter under a launcher is done by then. */
static const double probe_seconds_max = 10;

milu_status lab_program_parse(struct context *context, struct lab_program *program,
                              const char *text) {
    const char *equals = strchr(text, '=');
    if (!equals)
        return context_fail(
            context, MILU_INVALID,
            "--program: '%.200s' has no method; write it like 'leibniz=./pi {terms}'", text);
    struct label name = label_of("%.*s", (int)(equals - text), text);
    TRY(option_parse_choice(context, &(int){0}, name.text, "--program", REQUEST_METHODS));
    *program = (struct lab_program){.method = method_named(name.text),
                                    .command = equals + 1,
                                    .takes_terms = strstr(equals, COMMAND_TERMS),
                                    .takes_workers = strstr(equals, COMMAND_WORKERS)};
    struct command_line line;
    milu_status status = command_line_split(context, &line, program->command, 1, 1);
    if (status == MILU_OK && line.count == 0)
        status = context_fail(context, MILU_INVALID,
                              "--program: there is no command after '%s='; try '%s=./pi {terms}'",
                              name.text, name.text);
    command_line_clear(&line);
    return status;
}

/* One row of a program, while it is measured. */
struct trial {
    struct study *study;
    struct point *point;
    const struct lab_program *program;
    struct judge judge;
    struct observation timed; /* the last run of the point's own size */
    bool prints_pi;           /* after its value, as the probe has shown */
    milu_status status;       /* of milu itself, which ends the lab */
};

/* How one run ended. */
struct ending {
    enum diagnosis fault; /* DIAGNOSIS_CRASH, DIAGNOSIS_FLOOD or DIAGNOSIS_HANG, if any */
    struct printed printed;
    int code;
    double seconds;
    const char *excerpt;
};

/* The command goes through env, which also sets a leading NAME=VALUE and names a missing program.
 */
static milu_status start(struct trial *trial, struct child *child, uint64_t terms, uint64_t workers,
                         double seconds) {
    struct context *context = trial->study->context;
    struct command_line line;
    size_t bytes = sizeof STUDY_MPI_SETTINGS + 1 + strlen(trial->program->command);
    char *text = malloc(bytes);
    if (!text)
        return context_fail(context, MILU_NO_MEMORY, "no memory for a command");
    snprintf(text, bytes, "%s %s", STUDY_MPI_SETTINGS, trial->program->command);
    milu_status status = command_line_split(context, &line, text, terms, workers);
    if (status == MILU_OK)
        status =
            child_run(context, child,
                      (struct child_request){
                          .words = line.words, .limit_seconds = seconds, .end_descendants = true});
    command_line_clear(&line);
    free(text);
    return status;
}

static struct ending run_once(struct trial *trial, uint64_t terms, uint64_t workers,
                              double seconds) {
    struct ending ending = {.fault = DIAGNOSIS_CRASH, .printed = printed_find(""), .excerpt = ""};
    struct child child = {0};
    if (trial->status == MILU_OK)
        trial->status = start(trial, &child, terms, workers, seconds);
    if (trial->status == MILU_OK) {
        ending.fault = child.flooded     ? DIAGNOSIS_FLOOD
                       : child.timed_out ? DIAGNOSIS_HANG
                       : child.code      ? DIAGNOSIS_CRASH
                                         : DIAGNOSIS_NONE;
        ending.printed = printed_find(ending.fault ? "" : child.output);
        if (trial->prints_pi)
            printed_drop_last_pi(&ending.printed);
        ending.code = ending.fault == DIAGNOSIS_CRASH ? child.code : 0;
        ending.seconds = child.seconds;
        bool errors_tell_more = child.errors[0] && (ending.code || !child.output[0]);
        ending.excerpt =
            study_excerpt(trial->study, errors_tell_more ? child.errors : child.output);
    }
    child_clear(&child);
    return ending;
}

static struct printed run_for_judge(void *self, uint64_t terms, uint64_t workers) {
    struct trial *trial = self;
    return run_once(trial, terms, workers, trial->study->sweep.time_limit).printed;
}

static void keep(struct trial *trial, const struct ending *ending, uint64_t terms) {
    struct user_program *program = &trial->point->program;
    program->output = ending->excerpt;
    program->exit_code = (uint64_t)ending->code;
    if (!isnan(ending->printed.numbers[0].value))
        program->decimals = ending->printed.numbers[0].decimals;
    if (ending->fault)
        program->verdict = (struct verdict){ending->fault, terms, NAN, NAN};
}

static void probe(struct trial *trial) {
    struct user_program *program = &trial->point->program;
    const struct judge *judge = &trial->judge;
    uint64_t terms = judge_probe_terms(judge);
    double limit = trial->study->sweep.time_limit;
    if (!trial->study->options->time_limit)
        limit = fmin(limit, probe_seconds_max);
    struct ending ending = run_once(trial, terms, judge->workers, limit);
    if (!ending.fault && isnan(ending.printed.numbers[0].value))
        ending.fault = DIAGNOSIS_NO_VALUE;
    keep(trial, &ending, terms);
    if (ending.fault)
        return;
    program->start_seconds = ending.seconds;
    trial->prints_pi = printed_has_pi_after_value(&ending.printed);
    if (trial->prints_pi)
        printed_drop_last_pi(&ending.printed);
    struct observation seen = {terms, reference_value(judge->method, terms), ending.printed};
    program->verdict = judge_probe(judge, &seen);
}

/* Every timed run is judged. One that follows a wrong probe only supplies the row's value. */
static void run_timed(void *self, struct outcome *outcome, double seconds) {
    struct trial *trial = self;
    struct point *point = trial->point;
    bool suspect = point->program.verdict.diagnosis;
    struct ending ending = run_once(trial, point->size, trial->judge.workers, seconds);
    *outcome = (struct outcome){.status = MILU_CANCELLED};
    if (ending.fault == DIAGNOSIS_HANG || (ending.fault && suspect))
        return;
    double value = ending.printed.numbers[0].value;
    if (!ending.fault && isnan(value) && !trial->judge.takes_terms)
        ending.fault = DIAGNOSIS_NO_VALUE;
    keep(trial, &ending, point->size);
    point->value = value;
    point->error = fabs(value - acos(-1));
    trial->timed.printed = ending.printed;
    bool right = !suspect && judge_is_right(&trial->judge, &trial->timed);
    outcome->status = right ? MILU_OK : ending.fault ? MILU_DEVICE : MILU_WRONG;
    outcome->record = json_pack("{s:{s:f}}", "seconds", "compute", ending.seconds);
}

static void apply_verdict(struct trial *trial) {
    struct point *point = trial->point;
    const struct user_program *program = &point->program;
    enum diagnosis diagnosis = program->verdict.diagnosis;
    point->status = diagnosis == DIAGNOSIS_HANG    ? POINT_TIMEOUT
                    : diagnosis >= DIAGNOSIS_CRASH ? POINT_FAILED
                                                   : POINT_WRONG;
    point->note =
        study_text(trial->study, "%s%s",
                   verdict_evidence(&program->verdict, program->decimals, LANGUAGE_ENGLISH).text,
                   diagnosis_text(diagnosis, LANGUAGE_ENGLISH));
    if (diagnosis == DIAGNOSIS_CRASH)
        point->note = study_text(trial->study, "%s Its exit code was %" PRIu64 ".", point->note,
                                 program->exit_code);
    if (point->status == POINT_FAILED && program->output[0])
        point->note = study_text(trial->study, "%s It wrote: %s", point->note, program->output);
}

milu_status lab_program_measure(struct study *study, struct point *point,
                                const struct lab_program *program, double expected) {
    struct trial trial = {.study = study,
                          .point = point,
                          .program = program,
                          .timed = {.terms = point->size, .expected = expected}};
    trial.judge = (struct judge){.method = program->method->id,
                                 .workers = point->threads,
                                 .takes_terms = program->takes_terms,
                                 .run = run_for_judge,
                                 .self = &trial};
    EACH_POINT(other, &study->sweep) {
        trial.judge.right_on_one_worker |=
            point_same_kind(other, point) && point_is_timed(other) && other->threads == 1;
    }
    struct verdict *verdict = &point->program.verdict;
    if (program->takes_terms)
        probe(&trial);
    if (verdict->diagnosis < DIAGNOSIS_CRASH && trial.status == MILU_OK)
        TRY(study_measure(study, point, &(struct runner){run_timed, &trial}));
    if (point->status == POINT_WRONG && !verdict->diagnosis)
        *verdict = judge_wrong_run(&trial.judge, &trial.timed);
    if (verdict->diagnosis)
        apply_verdict(&trial);
    const char *caveat = method_caveat(program->method, point, LANGUAGE_ENGLISH);
    if (*caveat)
        point->note = study_text(study, "%s%s%s", point->note, *point->note ? ". " : "", caveat);
    return trial.status;
}
