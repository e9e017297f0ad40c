#include "run/distributed/journal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "run/checkpoint_state.h"

#define FOLDER_PREFIX "rank-"

static const char *const sum_names[SUM_PARTS] = {[SUM_T] = "t", [SUM_Q] = "q", [SUM_P] = "p"};

static struct term_range terms_of(const struct manifest *manifest) {
    return (struct term_range){manifest_get(manifest, "first_term"),
                               manifest_get(manifest, "last_term")};
}

static bool holds(const struct manifest *manifest, const char *name, uint64_t limbs) {
    return manifest_find(manifest, name) && manifest_find(manifest, name)->limbs == limbs;
}

/* Exact sums serve any share that starts with them. A tail's length follows from all the blocks
 * that it was folded from, so it must be the very one that this worker's parent expects. */
static bool usable(const void *self, const struct manifest *manifest) {
    const struct spread_share *share = self;
    struct term_range terms = terms_of(manifest);
    if (terms.first < share->own.first || terms.first >= terms.last ||
        terms.last > share->own.last || terms.last % TERM_UNIT != 1)
        return false;
    if (!spread_reaches_end(share, share->own.last)) {
        struct sum_limbs limbs = terms_limbs(terms);
        bool suits = terms.first == share->own.first && strcmp(manifest->step, "sums") == 0;
        for (unsigned part = 0; part < SUM_PARTS; part++)
            suits &= holds(manifest, sum_names[part], limbs.of[part]);
        return suits;
    }
    struct spread_tail_shape shape = spread_tail_shape(share, terms.first);
    return strcmp(manifest->step, "tail") == 0 && terms.first == shape.first &&
           terms.last == share->own.last && manifest_get(manifest, "limbs") == share->limbs &&
           manifest_get(manifest, "v_bits_64") == (uint64_t)(64 * shape.v_bits) &&
           holds(manifest, "u", shape.u_limbs) && holds(manifest, "v", shape.v_limbs);
}

static milu_status name_folder(struct context *context, char path[PATH_BYTES],
                               const struct digits_request *request, int worker,
                               const char *suffix) {
    if (snprintf(path, PATH_BYTES, "%s/" FOLDER_PREFIX "%d%s", request->scratch, worker, suffix) <
        PATH_BYTES)
        return MILU_OK;
    return context_fail(context, MILU_IO, "the name of the scratch folder is too long");
}

milu_status spread_journal_init(struct context *context, struct spread_journal *journal,
                                const struct digits_request *request,
                                const struct spread_share *share) {
    *journal = (struct spread_journal){.share = share, .job = {.usable = usable, .self = share}};
    snprintf(journal->job.name, sizeof journal->job.name, "share of %.100s",
             standing_job(request).name);
    return name_folder(context, journal->path, request, share->worker, "");
}

milu_status spread_journal_open(struct context *context, struct spread_journal *journal, bool dry) {
    if (!dry) /* on a disk of its own, this may be the first worker to come */
        folder_create(path_parent(journal->path).text);
    struct store_setup setup = {.context = context,
                                .path = journal->path,
                                .transfer_bytes = store_transfer_bytes(0),
                                .dry = dry};
    TRY(store_open(&journal->store, &setup));
    return checkpoint_open(&journal->checkpoint, &(unsigned){0}, journal->store, &journal->job);
}

void spread_journal_close(struct spread_journal *journal) {
    checkpoint_close(journal->checkpoint);
    store_close(journal->store);
    journal->checkpoint = NULL;
    journal->store = NULL;
}

void spread_journal_load(struct spread_journal *journal, struct engine *engine,
                         struct spread_node *node) {
    const struct manifest *manifest = checkpoint_latest(journal->checkpoint);
    if (!manifest)
        return;
    node->terms = terms_of(manifest);
    if (spread_reaches_end(journal->share, node->terms.last)) {
        node->tail.u = checkpoint_load(journal->checkpoint, engine, "u");
        node->tail.v = checkpoint_load(journal->checkpoint, engine, "v");
        node->tail.v_bits = spread_tail_shape(journal->share, node->terms.first).v_bits;
    } else {
        for (unsigned part = 0; part < SUM_PARTS; part++)
            node->sums[part] = checkpoint_load(journal->checkpoint, engine, sum_names[part]);
    }
}

void spread_journal_save(struct spread_journal *journal, struct engine *engine,
                         const struct spread_node *node) {
    if (!journal->checkpoint || engine->status != MILU_OK)
        return;
    struct manifest draft = {0};
    struct checkpoint_number numbers[SUM_PARTS] = {{"u", node->tail.u}, {"v", node->tail.v}};
    snprintf(draft.step, sizeof draft.step, "%s", node->tail.v ? "tail" : "sums");
    manifest_add(&draft, "first_term", node->terms.first);
    manifest_add(&draft, "last_term", node->terms.last);
    if (node->tail.v) {
        manifest_add(&draft, "limbs", journal->share->limbs);
        manifest_add(&draft, "v_bits_64", (uint64_t)(64 * node->tail.v_bits));
    } else {
        for (unsigned part = 0; part < SUM_PARTS; part++)
            numbers[part] = (struct checkpoint_number){sum_names[part], node->sums[part]};
    }
    engine->status =
        checkpoint_save(journal->checkpoint, &draft, engine, numbers, node->tail.v ? 2 : SUM_PARTS);
}

/* Removes milu's files from a worker's folder, and then the folder if nothing else is in it. Fails,
 * and touches nothing, if another job or a live run has the folder. */
static milu_status remove_folder(struct context *context, const struct digits_request *request,
                                 int worker, const char *suffix) {
    /* No checkpoint suits an empty share, so opening removes them all without reading them. */
    const struct spread_share empty = {.worker = worker};
    struct spread_journal journal;
    TRY(spread_journal_init(context, &journal, request, &empty));
    TRY(name_folder(context, journal.path, request, worker, suffix));
    milu_status status = spread_journal_open(context, &journal, false);
    spread_journal_close(&journal);
    folder_remove(journal.path);
    return status;
}

milu_status spread_journal_forget(struct context *context, const struct digits_request *request,
                                  const struct spread_share *share) {
    return request->scratch ? remove_folder(context, request, share->worker, "") : MILU_OK;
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
    if (worker >= 0 && (!*suffix || strcmp(suffix, SPREAD_SPILL_SUFFIX) == 0))
        remove_folder(sweep->context, sweep->request, worker, suffix);
}

void spread_journal_forget_all(struct context *context, const struct digits_request *request) {
    if (request->scratch)
        folder_list(request->scratch, remove_if_of_worker, &(struct sweep){context, request});
}
