#include <stdio.h>

#include "apps/cli/commands.h"
#include "apps/cli/commands/at.h"
#include "apps/cli/commands/estimate.h"
#include "apps/cli/session.h"
#include "bbp/bbp.h"
#include "task/ledger.h"
#include "task/reader.h"

/* A task holds only the options that define the job. Devices and threads are for `milu work`. */
static milu_status refuse_run_options(struct context *context, const struct arguments *workload) {
    for (const int *id = workload->command->options; *id; id++)
        if (workload->options.given[*id] && *id != OPTION_COUNT && *id != OPTION_TERMS &&
            *id != OPTION_SEED && *id != OPTION_DOUBLINGS)
            return context_fail(context, MILU_INVALID,
                                "%s is no part of a task; leave it out, and choose devices with "
                                "milu work",
                                option_row(*id)->name);
    return MILU_OK;
}

static milu_status plan_workload(struct session *workload, struct sum_job *job) {
    TRY(refuse_run_options(workload->context, &workload->arguments));
    if (workload->arguments.command == &estimate_command)
        return estimate_request(workload, job);
    struct at_request request;
    TRY(at_request(workload, &request));
    TRY(bbp_plan(workload->context, job, request.position, request.count));
    return task_prepare(workload->context, job, TASK_SPARE_BITS);
}

static milu_status plan(struct session *session, struct sum_job *job) {
    static const struct command *const commands[] = {&at_command, &estimate_command, NULL};
    const struct program program = {.name = session->program->name, .commands = commands};
    const struct arguments *arguments = &session->arguments;
    TRY(option_parse_choice(session->context, &(int){0}, arguments->operands[0], "workload",
                            "at|estimate"));
    struct session workload;
    milu_status status = session_init(&workload, session->context, &program,
                                      arguments->operand_count, arguments->operands);
    if (status == MILU_OK &&
        (workload.arguments.options.help || workload.arguments.options.version))
        status = context_fail(session->context, MILU_INVALID, "see 'milu split --help'");
    if (status == MILU_OK)
        status = plan_workload(&workload, job);
    session_clear(&workload);
    return status;
}

/* Reads the sum lines of --done. Without --tasks, they also give the number of tasks. */
static milu_status read_done(struct task_ledger *ledger, struct task_job *job, const char *path) {
    struct task_reader reader = {.kind = TASK_DONE,
                                 .skip_damaged = true,
                                 .take = task_ledger_add,
                                 .self = ledger,
                                 .job = *job,
                                 .job_known = true};
    TRY(task_read(ledger->context, &reader, path));
    job->tasks = reader.job.tasks;
    return MILU_OK;
}

static milu_status list_tasks(struct session *session, struct task_ledger *ledger) {
    const struct option_values *options = &session->arguments.options;
    struct task task = {.kind = TASK_TO_DO, .job.tasks = options->tasks};
    TRY(plan(session, &task.job.sum));
    if (options->done)
        TRY(read_done(ledger, &task.job, options->done));
    if (!task.job.tasks)
        return context_fail(session->context, MILU_INVALID,
                            "split needs --tasks; try a few for each core, as in --tasks 64");
    record_set_count(&session->record, "tasks", task.job.tasks);
    record_set(&session->record, "lines", json_array());
    uint64_t listed = 0;
    for (; task.index < task.job.tasks; task.index++) {
        if (task_ledger_state(ledger, task.index) == TASK_MISSING) {
            TRY(session_put_line(session, task_format(&task).text, false));
            listed++;
        }
    }
    record_set_count(&session->record, "done", task.job.tasks - listed);
    return MILU_OK;
}

static milu_status run(struct session *session) {
    struct task_ledger ledger = {.context = session->context};
    milu_status status = list_tasks(session, &ledger);
    task_ledger_clear(&ledger);
    return status;
}

static void summarize(const struct session *session) {
    if (session->arguments.options.done)
        fprintf(stderr, "%s of %s tasks are done already\n",
                record_grouped(&session->record, "done").text,
                record_grouped(&session->record, "tasks").text);
}

const struct command split_command = {
    .name = "split",
    .operands = "at|estimate ...",
    .least_operands = 1,
    .most_operands = OPERANDS_ANY,
    .wraps_workload = true,
    .summary = "Cut an extraction or an estimate into tasks, one a line",
    .description =
        "Prints the tasks of a job, numbered from 0. Any machine can do one with\n"
        "'milu work', and 'milu merge' adds up the results. Anything that carries lines\n"
        "of text will do between them: Spark, Hadoop, Slurm or GNU parallel.",
    .options = {OPTION_TASKS, OPTION_DONE},
    .examples = {{"milu split at 1b --tasks 64", "64 task lines"},
                 {"milu split estimate halton --terms 1t --tasks 8", "an estimate"},
                 {"milu split at 1b --done sums.txt", "only the tasks that have no sum yet"}},
    .run = run,
    .summarize = summarize,
};
