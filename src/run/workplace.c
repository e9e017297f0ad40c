#include "run/workplace.h"

#include "run/checkpoint_state.h"
#include "run/ranks/parts.h"
#include "store/rank_folders.h"

static void close_all(struct run *run) {
    workplace_close(&run->workplace);
    checkpoint_finish(run->root, false);
    parted_free(run->parted);
    run->root = NULL;
    run->parted = NULL;
}

static milu_status open_alone(struct run *run, const struct plan *plan) {
    const char *scratch = run->request->limits.scratch;
    TRY(plan_open(plan, &run->workplace, &run->result->damaged_checkpoints, &run->job));
    const struct manifest *own = checkpoint_latest(run->workplace.checkpoint);
    return scratch ? parted_find(run->context, NULL, &run->parted, scratch, &run->job,
                                 own ? run->job.progress(run->job.self, own) : 0)
                   : MILU_OK;
}

static milu_status open_root(struct run *run) {
    struct store *store;
    TRY(store_open(&store, &(struct store_setup){.context = run->context,
                                                 .path = run->request->limits.scratch,
                                                 .transfer_bytes = store_transfer_bytes(0)}));
    milu_status status =
        checkpoint_open(&run->root, &run->result->damaged_checkpoints, store, &run->job);
    if (status != MILU_OK)
        store_close(store);
    return status;
}

/* No rank changes its folder while another may be looking for a part there. */
static milu_status open_shared(struct run *run, const struct plan *plan) {
    struct link *link = run->request->limits.link;
    const char *scratch = run->request->limits.scratch;
    if (scratch) {
        TRY(link_agree(link, link->rank == 0 ? open_root(run) : MILU_OK));
        TRY(parted_find(run->context, link, &run->parted, scratch, &run->job, 0));
        folder_create(scratch); /* on a disk of its own, this may be the first rank to come */
    }
    unsigned own = 0;
    struct checkpoint_job job = part_job(&run->job);
    milu_status status = plan_open(plan, &run->workplace, &own, &job);
    part_retreat(run->workplace.checkpoint, &run->job, run->parted);
    TRY(link_agree(link, status));
    uint64_t damaged = own;
    TRY(link_reduce(link, &damaged, LINK_MAX));
    run->result->damaged_checkpoints += (unsigned)damaged;
    return MILU_OK;
}

milu_status run_open(struct run *run, const struct plan *plan) {
    run->job = checkpoint_job_of(run->request);
    run->discards_checkpoints = false;
    milu_status status = (run->request->limits.link ? open_shared : open_alone)(run, plan);
    if (status != MILU_OK)
        close_all(run);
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
    if (run->discards_checkpoints && request->limits.scratch && closed == MILU_OK) {
        checkpoint_discard(run->root);
        rank_folders_remove(request->limits.scratch, run->job.name);
        closed = link_barrier(link);
    }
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
