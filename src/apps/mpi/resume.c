#include "apps/mpi/resume.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "apps/mpi/work_queue.h"
#include "base/os/file.h"
#include "base/word.h"
#include "task/ledger.h"
#include "task/reader.h"

/* All ranks wait for one another at the end of a task, so tasks are few and long. */
enum { TASK_UNITS_MIN = 1 << 23, JOURNAL_TASKS_MAX = 256 };

struct journal {
    struct task_ledger ledger;
    struct task task; /* the one under way */
    FILE *file;
    char path[PATH_MAX];

    void (*progress)(void *listener, const char *phase, double done);
    void *listener;
};

static milu_status unusable(const struct journal *book) {
    return context_fail(book->ledger.context, MILU_IO, "cannot use %.800s: %s", book->path,
                        errno == EWOULDBLOCK ? "another run has it" : strerror(errno));
}

static void report(void *self, const char *phase, double done) {
    const struct journal *book = self;
    done = ((double)book->task.index + done) / (double)book->task.job.tasks;
    if (book->progress)
        book->progress(book->listener, phase, done);
}

static milu_status do_the_rest(struct cluster *cluster, struct journal *book) {
    struct task *task = &book->task;
    struct task_reader reader = {.kind = TASK_DONE,
                                 .skip_damaged = true,
                                 .take = task_ledger_add,
                                 .self = &book->ledger,
                                 .job.sum = task->job.sum,
                                 .job_known = true};
    if (flock(fileno(book->file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return unusable(book);
    TRY(task_read(book->ledger.context, &reader, book->path));
    record_set_flag(&cluster->session.record, "resumed", reader.job.tasks);
    record_set_count(&cluster->session.record, "damaged_checkpoints", reader.damaged);
    task->job.tasks = reader.job.tasks
                          ? reader.job.tasks
                          : word_min(task->job.sum.units / TASK_UNITS_MIN + 1, JOURNAL_TASKS_MAX);
    for (; task->index < task->job.tasks; task->index++) {
        if (task_ledger_state(&book->ledger, task->index) != TASK_MISSING)
            continue;
        task->sum = (struct accumulator){0};
        TRY(work_queue_range(cluster, &task->sum, &task->job.sum,
                             task_first_unit(&task->job, task->index),
                             task_first_unit(&task->job, task->index + 1)));
        TRY(task_ledger_add(&book->ledger, task));
        /* The first newline ends a line that a crash may have cut short. */
        if (fprintf(book->file, "\n%s\n", task_format(task).text) < 0 || fflush(book->file) != 0)
            return unusable(book);
        errno = file_sync(fileno(book->file));
        if (errno)
            return unusable(book);
    }
    return task_ledger_check(&book->ledger);
}

static void path_in(char path[PATH_MAX], const char *folder) {
    snprintf(path, PATH_MAX, "%s/milu.sums", folder);
}

void resume_forget(const char *folder) {
    char path[PATH_MAX];
    path_in(path, folder);
    unlink(path);
}

milu_status resume_sum(struct cluster *cluster, struct accumulator *sum, struct sum_job *job,
                       const char *folder) {
    struct context *context = cluster->world.context;
    TRY(task_prepare(context, job, TASK_SPARE_BITS));
    struct journal book = {.ledger.context = context,
                           .task = {.kind = TASK_DONE, .job.sum = *job},
                           .progress = context->progress,
                           .listener = context->listener};
    path_in(book.path, folder);
    mkdir(folder, 0777);
    book.file = fopen(book.path, "ae");
    if (!book.file)
        return unusable(&book);
    context->progress = report;
    context->listener = &book;
    milu_status status = do_the_rest(cluster, &book);
    context->progress = book.progress;
    context->listener = book.listener;
    fclose(book.file);
    *sum = book.ledger.sum;
    task_ledger_clear(&book.ledger);
    return status;
}
