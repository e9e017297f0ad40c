#include <inttypes.h>
#include <stdio.h>

#include "apps/cli/commands.h"
#include "apps/cli/session.h"
#include "base/os/clock.h"
#include "base/os/file.h"
#include "task/reader.h"

struct worker {
    struct session *session;
    struct task_reader reader;
    uint64_t done;
    double seconds;

    /* The callback that watch_output replaces, and still calls. */
    void (*progress)(void *listener, const char *phase, double done);
    void *listener;
    bool abandoned; /* stdout has lost its reader */
};

/* A progress callback that cancels the work once nobody reads stdout. Spark or Hadoop may kill a
 * task and leave this process behind. */
static void watch_output(void *self, const char *phase, double done) {
    struct worker *worker = self;
    if (file_is_broken_pipe(FILE_STDOUT)) {
        worker->abandoned = true;
        context_cancel(worker->session->context);
    }
    if (worker->progress)
        worker->progress(worker->listener, phase, done);
}

static milu_status run_task(void *self, const struct task *given) {
    struct worker *worker = self;
    struct context *context = worker->session->context;
    const struct option_values *options = &worker->session->arguments.options;
    if (options->given[OPTION_TASK] && given->index != options->task)
        return MILU_OK;
    worker->reader.satisfied = options->given[OPTION_TASK];

    struct task task = {.kind = TASK_DONE, .job = given->job, .index = given->index};
    uint64_t first = task_first_unit(&task.job, task.index);
    uint64_t last = task_first_unit(&task.job, task.index + 1);
    struct sum_job part = task.job.sum;
    part.units = last - first;
    context->device.kind = sum_device(context, &part);

    double started = clock_seconds();
    TRY(sum_range(context, &task.sum, &task.job.sum, first, last));
    worker->seconds += clock_seconds() - started;
    worker->done++;
    return session_put_line(worker->session, task_format(&task).text, true);
}

static milu_status run(struct session *session) {
    struct context *context = session->context;
    const struct arguments *arguments = &session->arguments;
    struct worker worker = {
        .session = session, .progress = context->progress, .listener = context->listener};
    worker.reader = (struct task_reader){.kind = TASK_TO_DO, .take = run_task, .self = &worker};
    record_set(&session->record, "lines", json_array());
    context->progress = watch_output;
    context->listener = &worker;
    milu_status status =
        task_read_all(context, &worker.reader, arguments->operands, arguments->operand_count);
    context->progress = worker.progress;
    context->listener = worker.listener;

    record_set_count(&session->record, "done", worker.done);
    enum device_kind device = context->device.kind;
    session_record_run(session, device == DEVICE_AUTO ? DEVICE_CPU : device, worker.seconds);
    if (worker.abandoned)
        return context_fail(context, MILU_CLOSED, "the reader of standard output went away");
    if (status == MILU_OK && arguments->options.given[OPTION_TASK] && !worker.done)
        return context_fail(context, MILU_INVALID,
                            "there is no task %" PRIu64 " among these lines; tasks count from 0",
                            arguments->options.task);
    return status;
}

static void summarize(const struct session *session) {
    uint64_t done = record_count(&session->record, "done");
    fprintf(stderr, "%s task%s in %s on %s\n", count_grouped(done).text, count_plural(done),
            record_duration(&session->record, "seconds.total").text,
            session_device_text(session).text);
}

const struct command work_command = {
    .name = "work",
    .operands = "[FILE]...",
    .most_operands = OPERANDS_ANY,
    .summary = "Turn task lines into sum lines",
    .description = "Reads the lines of 'milu split' from the files or standard input, and prints\n"
                   "the sum of each task as soon as it is done. A sum has the same bits on every\n"
                   "device, so the machines of one job need not be alike.",
    .options = {OPTION_TASK, OPTION_DEVICE, OPTION_THREADS, OPTION_ISA, OPTION_GRID, OPTION_BLOCK},
    .examples = {{"milu work tasks.txt > sums.txt", "every task"},
                 {"milu work tasks.txt --task 5 --device gpu", "one task, as in a Slurm array"}},
    .run = run,
    .summarize = summarize,
};
