#include <stdio.h>

#include "apps/cli/commands.h"
#include "apps/cli/commands/estimate.h"
#include "bbp/bbp.h"
#include "task/ledger.h"
#include "task/reader.h"

static void record_runs(struct record *record, const char *key, const struct task_ledger *ledger,
                        enum task_state state) {
    record_set(record, key, json_array());
    struct task_run run;
    for (uint64_t from = 0; task_ledger_find(ledger, &run, state, from); from = run.last + 1)
        record_append(record, key, record_counts_array((uint64_t[]){run.first, run.last}, 2));
}

static milu_status record_digits(struct session *session, const struct task_ledger *ledger) {
    const struct sum_job *job = &ledger->job.sum;
    char hex[BBP_COUNT_MAX + 1];
    record_set_count(&session->record, "position", job->bit / 4 + 1);
    if (!bbp_finish(hex, &ledger->sum, job))
        return context_fail(session->context, MILU_WRONG,
                            "the error bound leaves the last digit in doubt; split the job again "
                            "with another --count");
    record_set_text(&session->record, "hex", hex);
    return MILU_OK;
}

static milu_status merge(struct session *session, struct task_ledger *ledger) {
    const struct arguments *arguments = &session->arguments;
    struct record *record = &session->record;
    struct task_reader reader = {.kind = TASK_DONE,
                                 .skip_damaged = arguments->options.skip_damaged,
                                 .take = task_ledger_add,
                                 .self = ledger};
    TRY(task_read_all(session->context, &reader, arguments->operands, arguments->operand_count));
    record_set_count(record, "tasks", ledger->job.tasks);
    record_set_count(record, "repeats", ledger->repeats);
    record_set_count(record, "damaged", reader.damaged);
    record_runs(record, "missing", ledger, TASK_MISSING);
    record_runs(record, "disputed", ledger, TASK_DISPUTED);
    TRY(task_ledger_check(ledger));
    if (ledger->job.sum.formula == SUM_BELLARD)
        return record_digits(session, ledger);
    estimate_record(record, &ledger->job.sum, &ledger->sum);
    return MILU_OK;
}

static milu_status run(struct session *session) {
    struct task_ledger ledger = {.context = session->context};
    milu_status status = merge(session, &ledger);
    task_ledger_clear(&ledger);
    return status;
}

static void print(const struct session *session) {
    if (record_get(&session->record, "hex"))
        puts(record_text(&session->record, "hex"));
    else
        estimate_print(&session->record);
}

static void summarize(const struct session *session) {
    const struct record *record = &session->record;
    fprintf(stderr, "tasks merged: %s; repeats that agreed: %s; damaged lines passed over: %s\n",
            record_grouped(record, "tasks").text, record_grouped(record, "repeats").text,
            record_grouped(record, "damaged").text);
}

const struct command merge_command = {
    .name = "merge",
    .operands = "[FILE]...",
    .most_operands = OPERANDS_ANY,
    .summary = "Add up sum lines, and print the result of their job",
    .description =
        "Reads the lines of 'milu work' from the files or standard input, in any order,\n"
        "and prints what one process would have. A repeated task counts once. It exits\n"
        "with 1 if a task is missing or its repeats disagree.",
    .options = {OPTION_SKIP_DAMAGED},
    .examples = {{"milu merge sums/*", "the result of a job"},
                 {"milu split at 1m --tasks 4 | milu work | milu merge", "all three steps"}},
    .run = run,
    .print = print,
    .summarize = summarize,
};
