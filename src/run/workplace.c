#include "run/workplace.h"

#include <stdio.h>

#include "run/checkpoint_state.h"
#include "run/ranks/parts.h"
#include "run/ranks/saved.h"
#include "store/rank_folders.h"

static void close_all(struct run *run) {
    workplace_close(&run->workplace);
    checkpoint_finish(run->root, false);
    parted_free(run->parted);
    run->root = NULL;
    run->parted = NULL;
}

static milu_status open_alone(struct run *run, const struct plan *plan) {
    const struct folders *scratch = &run->request->limits.scratch;
    TRY(plan_open(plan, &run->workplace, &run->result->damaged_checkpoints, &run->job));
    const struct manifest *own = checkpoint_latest(run->workplace.checkpoint);
    return scratch->count ? parted_find(run->context, NULL, &run->parted, scratch, &run->job,
                                        own ? run->job.progress(run->job.self, own) : 0)
                          : MILU_OK;
}

static milu_status open_root(struct run *run) {
    struct store *store;
    TRY(store_open(&store, &(struct store_setup){.context = run->context,
                                                 .folders = run->request->limits.scratch,
                                                 .transfer_bytes = store_transfer_bytes(0)}));
    milu_status status =
        checkpoint_open(&run->root, &run->result->damaged_checkpoints, store, &run->job);
    if (status != MILU_OK)
        store_close(store);
    return status;
}

void run_drop_stale_parts(struct run *run) {
    while (run->has_stale_parts && part_is_past(run->workplace.checkpoint, &run->job, run->parted))
        checkpoint_retreat(run->workplace.checkpoint);
    run->has_stale_parts = false;
}

/* All but the folders of `kept` parts. The other ranks find only what rank 0 cannot see. */
static milu_status remove_checkpoints(struct run *run, unsigned kept) {
    const struct plan_limits *limits = &run->request->limits;
    checkpoint_discard(run->root);
    for (unsigned turn = 0; turn < 2; turn++) {
        if (turn == (link_rank(limits->link) > 0))
            rank_folders_clear_scratch(&limits->scratch, run->job.name, kept);
        TRY(link_barrier(limits->link));
    }
    return MILU_OK;
}

milu_status run_drop_superseded(struct run *run) {
    unsigned ranks = run->request->limits.link->ranks;
    if (!engine_live(run->workplace.engine) || !run->parted || run->parted->parts == ranks ||
        run->shares || !part_is_past(run->workplace.checkpoint, &run->job, run->parted))
        return MILU_OK;
    parted_free(run->parted);
    run->parted = NULL;
    return remove_checkpoints(run, ranks);
}

/* No rank changes its folder while another may be looking for a part there. */
static milu_status open_shared(struct run *run, const struct plan *plan) {
    struct link *link = run->request->limits.link;
    const struct folders *scratch = &run->request->limits.scratch;
    if (scratch->count) {
        TRY(link_agree(link, link->rank == 0 ? open_root(run) : MILU_OK));
        TRY(parted_find(run->context, link, &run->parted, scratch, &run->job, 0));
        /* On a disk of its own, this may be the first rank to come. */
        for (unsigned i = 0; i < scratch->count; i++)
            folder_create(scratch->paths[i]);
    }
    unsigned own = 0;
    struct checkpoint_job job = part_job(&run->job);
    TRY(link_agree(link, plan_open(plan, &run->workplace, &own, &job)));
    run->has_stale_parts = true;
    if (plan->spills_to_files) /* and so counts on their room from the start */
        run_drop_stale_parts(run);
    uint64_t damaged = own;
    TRY(link_reduce(link, &damaged, LINK_MAX));
    run->result->damaged_checkpoints += (unsigned)damaged;
    return MILU_OK;
}

/* Where a striped run works in other folders than it was given, or in another order. */
static void tell_of_folders(const struct digits_request *request, const struct scratch_set *set) {
    char text[CONTEXT_MESSAGE_BYTES];
    bool is_reordered = false;
    for (unsigned i = 1; i < set->striping.count; i++)
        is_reordered |= set->given[i] < set->given[i - 1];
    if (is_reordered) {
        snprintf(text, sizeof text,
                 "the scratch folders are swapped; taking them in the run's own order, %.600s",
                 folders_text(&set->folders).text);
        request->notice(request->listener, text);
    }
    if (set->unused.count) {
        snprintf(text, sizeof text,
                 "not using %.400s, since the run was started on %.400s and keeps to those",
                 folders_text(&set->unused).text, folders_text(&set->folders).text);
        request->notice(request->listener, text);
    }
}

milu_status run_open(struct run *run, const struct plan *plan) {
    run->job = checkpoint_job_of(run->request);
    run->discards_checkpoints = false;
    const struct plan_limits *limits = &run->request->limits;
    if (limits->scratch.count)
        TRY(saved_check_parts(run->context, limits->link, &limits->scratch));
    milu_status status = (limits->link ? open_shared : open_alone)(run, plan);
    if (status != MILU_OK)
        close_all(run);
    else if (limits->scratch.count && run->request->notice)
        tell_of_folders(run->request, &run->workplace.store->set);
    return status;
}

milu_status run_close(struct run *run, milu_status status, bool finished) {
    const struct digits_request *request = run->request;
    struct workplace *place = &run->workplace;
    struct link *link = request->limits.link;
    if (!link) {
        run->root = place->checkpoint;
        place->checkpoint = NULL;
        place->store = NULL;
    }
    workplace_close(place);
    /* A folder is removed only once its rank has let go of it. The ranks are still in step after a
     * success or a failed check, and after nothing else. */
    milu_status closed = MILU_OK;
    if (status == MILU_OK || (status == MILU_WRONG && run->checker.log.spoiled))
        closed = link_barrier(link);
    if (run->discards_checkpoints && request->limits.scratch.count && closed == MILU_OK)
        closed = remove_checkpoints(run, 0);
    if (finished && closed == MILU_OK) {
        if (request->finished)
            *request->finished = run->root;
        else
            checkpoint_finish(run->root, true);
        run->root = NULL;
    }
    close_all(run);
    return closed == MILU_OK ? status : closed;
}
