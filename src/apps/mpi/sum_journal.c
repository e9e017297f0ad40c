#include "apps/mpi/sum_journal.h"

#include "base/os/path.h"
#include "task/ledger.h"
#include "task/reader.h"

/* Makes the ledger's sum a prefix of the job. Tasks were done in order, so only a damaged line
 * leaves a gap. */
static milu_status fill_gaps(struct bbp_prefix *prefix, const struct task_ledger *ledger,
                             const struct bbp_extraction *extraction) {
    const struct task_job *job = &ledger->job;
    struct task_run run;
    if (task_ledger_find(ledger, &run, TASK_DISPUTED, 0))
        return task_ledger_check(ledger);
    prefix->sum = ledger->sum;
    for (uint64_t from = 0; task_ledger_find(ledger, &run, TASK_COUNTED, from);
         from = run.last + 1) {
        if (from < run.first)
            TRY(extraction->add(extraction->adder, &prefix->sum, &prefix->job, prefix->done,
                                task_first_unit(job, run.first)));
        prefix->done = task_first_unit(job, run.last + 1);
    }
    return MILU_OK;
}

static milu_status import_from(struct context *context, const char *folder,
                               const struct sum_job *planned, struct bbp_extraction *extraction) {
    struct path path = path_format("%s/milu.sums", folder);
    if (file_info_at(&(struct file_info){0}, path.text) != 0)
        return MILU_OK;
    struct bbp_prefix prefix = {.job = *planned};
    TRY(task_prepare(context, &prefix.job, TASK_SPARE_BITS));
    struct task_ledger ledger = {.context = context};
    struct task_reader reader = {.kind = TASK_DONE,
                                 .skip_damaged = true,
                                 .take = task_ledger_add,
                                 .self = &ledger,
                                 .job.sum = prefix.job,
                                 .job_known = true};
    milu_status status = task_read(context, &reader, path.text);
    if (status == MILU_OK)
        status = fill_gaps(&prefix, &ledger, extraction);
    task_ledger_clear(&ledger);
    TRY(status);
    extraction->damaged_checkpoints += (unsigned)reader.damaged;
    TRY(bbp_import(context, &prefix, planned, extraction));
    path_remove(FOLDER_WORKING, path.text);
    return MILU_OK;
}

milu_status sum_journal_import(struct context *context, const struct sum_job *planned,
                               struct bbp_extraction *extraction) {
    for (unsigned i = 0; i < extraction->scratch.count; i++)
        TRY(import_from(context, extraction->scratch.paths[i], planned, extraction));
    return MILU_OK;
}
