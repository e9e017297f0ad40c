#include "run/distributed/journal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "run/checkpoint_state.h"

#define FOLDER_PREFIX "rank-"

struct path rank_folder(const char *scratch, int worker, const char *suffix) {
    return path_format("%s/" FOLDER_PREFIX "%d%s", scratch, worker, suffix);
}

static const char *step_name(const struct partial_sum *sum) {
    return sum->is_tail ? "tail" : "sums";
}

static struct partial_sum saved_sum(const struct partition *own, const struct manifest *manifest) {
    return partial_sum_of(own, manifest_get(manifest, "first_term"),
                          manifest_get(manifest, "last_term"), 0);
}

/* Exact sums serve any partition that starts with them. A tail's length follows from all the blocks
 * that it was folded from, so it must be the very one that this worker's parent expects. */
static bool usable(const void *self, const struct manifest *manifest) {
    const struct rank_journal *journal = self;
    const struct partition *own = journal->partition;
    uint64_t first = manifest_get(manifest, "first_term"),
             last = manifest_get(manifest, "last_term");
    if (first < own->first || first >= last || last > own->last || last % TERM_UNIT != 1 ||
        (!own->unchecked && !checkpoint_can_be_checked(journal->request->constant, manifest)))
        return false;
    struct partial_sum sum = saved_sum(own, manifest);
    bool suits = sum.is_tail == partition_reaches_end(own, own->last) &&
                 strcmp(manifest->step, step_name(&sum)) == 0;
    if (sum.is_tail)
        suits &= first == sum.tail.size.terms.first &&
                 manifest_get(manifest, "limbs") == own->precision &&
                 fabs((double)manifest_get(manifest, "v_bits_64") - 64 * sum.tail.size.v_bits) < 2;
    else
        suits &= first == own->first;
    struct partial_numbers numbers = partial_sum_numbers(&sum);
    for (unsigned i = 0; i < numbers.count; i++)
        suits &= manifest_holds(manifest, numbers.name[i], numbers.limbs[i]);
    return suits;
}

static milu_status open_folder(struct context *context, struct rank_journal *journal,
                               const char *suffix, bool dry) {
    const char *scratch = journal->request->limits.scratch;
    struct checkpoint_job job = {.usable = usable, .self = journal};
    snprintf(job.name, sizeof job.name, "share of %.100s",
             checkpoint_job_of(journal->request).name);
    journal->path = rank_folder(scratch, journal->partition->worker, suffix);
    if (!dry) /* on a disk of its own, this may be the first worker to come */
        folder_create(scratch);
    struct store_setup setup = {.context = context,
                                .path = journal->path.text,
                                .transfer_bytes = store_transfer_bytes(0),
                                .dry = dry};
    TRY(store_open(&journal->store, &setup));
    return checkpoint_open(&journal->checkpoint, &(unsigned){0}, journal->store, &job);
}

milu_status rank_journal_open(struct context *context, struct rank_journal *journal,
                              const struct digits_request *request,
                              const struct partition *partition, bool dry) {
    *journal = (struct rank_journal){.request = request, .partition = partition};
    return open_folder(context, journal, "", dry);
}

void rank_journal_close(struct rank_journal *journal) {
    checkpoint_close(journal->checkpoint);
    store_close(journal->store);
    journal->checkpoint = NULL;
    journal->store = NULL;
}

void rank_journal_load(struct rank_journal *journal, struct checker *checker,
                       struct partial_sum *sum) {
    const struct manifest *manifest = checkpoint_latest(journal->checkpoint);
    if (!manifest)
        return;
    *sum = saved_sum(journal->partition, manifest);
    checker->log.inherited_unchecked |= !checkpoint_was_checked(manifest);
    struct partial_numbers numbers = partial_sum_numbers(sum);
    for (unsigned i = 0; i < numbers.count; i++)
        numbers.number[i]->value = checkpoint_load(journal->checkpoint, checker->engine,
                                                   numbers.name[i], &numbers.number[i]->residue);
}

void rank_journal_save(struct rank_journal *journal, struct checker *checker,
                       struct partial_sum sum) {
    if (!journal->checkpoint)
        return;
    struct term_range terms = partial_sum_terms(&sum);
    struct manifest draft = {0};
    snprintf(draft.step, sizeof draft.step, "%s", step_name(&sum));
    manifest_add(&draft, "first_term", terms.first);
    manifest_add(&draft, "last_term", terms.last);
    if (sum.is_tail) {
        manifest_add(&draft, "limbs", sum.tail.size.precision);
        manifest_add(&draft, "v_bits_64", (uint64_t)(64 * sum.tail.size.v_bits));
    }
    struct partial_numbers numbers = partial_sum_numbers(&sum);
    struct checkpoint_number saved[PQT_PARTS];
    for (unsigned i = 0; i < numbers.count; i++)
        saved[i] = (struct checkpoint_number){numbers.name[i], numbers.number[i]->value,
                                              numbers.number[i]->residue};
    checkpoint_save_checked(&(struct checkpoint_writer){.checkpoint = journal->checkpoint}, &draft,
                            checker, saved, numbers.count);
}

/* Removes milu's files from a worker's folder, and then the folder if nothing else is in it. Fails,
 * and touches nothing, if another job or a live run has the folder. */
static milu_status remove_folder(struct context *context, const struct digits_request *request,
                                 int worker, const char *suffix) {
    /* No checkpoint suits an empty partition, so opening removes them all without reading them. */
    struct rank_journal journal = {.request = request,
                                   .partition = &(struct partition){.worker = worker}};
    milu_status status = open_folder(context, &journal, suffix, false);
    rank_journal_close(&journal);
    folder_remove(journal.path.text);
    return status;
}

milu_status rank_journal_forget(struct context *context, const struct digits_request *request,
                                int worker) {
    return request->limits.scratch ? remove_folder(context, request, worker, "") : MILU_OK;
}

struct sweep {
    struct context *context;
    const struct digits_request *request;
};

static void remove_if_of_worker(void *self, const char *name) {
    const struct sweep *sweep = self;
    if (strncmp(name, FOLDER_PREFIX, strlen(FOLDER_PREFIX)) != 0)
        return;
    char *suffix;
    int worker = (int)strtol(name + strlen(FOLDER_PREFIX), &suffix, 10);
    if (worker >= 0 && (!*suffix || strcmp(suffix, RANK_SPILL_SUFFIX) == 0))
        remove_folder(sweep->context, sweep->request, worker, suffix);
}

void rank_journals_forget(struct context *context, const struct digits_request *request) {
    if (request->limits.scratch)
        folder_list(request->limits.scratch, remove_if_of_worker,
                    &(struct sweep){context, request});
}
