/* The engine of a worker other than worker 0. */
#include <stdio.h>

#include "base/os/path.h"
#include "run/distributed/journal.h"

/* The limbs of the longest number that the worker makes. */
static uint64_t longest_number(const struct spread_share *share) {
    struct term_range terms = share->own;
    terms.last = share->children ? share->child_last[share->children - 1] : terms.last;
    if (!spread_reaches_end(share, terms.last))
        return terms_limbs(terms).of[SUM_T];
    int block = 0;
    while (share->edge[block] < terms.first)
        block++;
    terms.last = share->edge[block + 1];
    return word_max(terms_limbs(terms).of[SUM_T], spread_tail_shape(share, terms.first).u_limbs);
}

static milu_status sum_and_send(struct spread_worker *worker, struct run run) {
    run.limbs = worker->share.limbs;
    struct spread_node node = spread_sum(worker, &run);
    struct number *tail[SUM_PARTS] = {node.tail.u, node.tail.v};
    struct number **numbers = node.tail.v ? tail : node.sums;
    for (unsigned i = 0; i < SUM_PARTS && numbers[i]; i++) {
        spread_send(run.engine, &worker->link, worker->share.parent, numbers[i]);
        number_release(run.engine, numbers[i]);
    }
    return engine_wait(run.engine);
}

static milu_status rehearse(void *worker, struct series_tail *tail, struct run *run) {
    TRY(sum_and_send(worker, *run));
    *tail = (struct series_tail){.u = number_create(run->engine, run->limbs + 3),
                                 .v = number_create(run->engine, run->limbs + 2)};
    return run->engine->status;
}

/* The share is planned as the series of a run as long as its longest number. So it gets whatever
 * engine such a run would, within the same limits. */
milu_status spread_plan(struct context *context, struct plan *plan, struct spread_worker *worker) {
    const struct digits_request *whole = worker->request;
    struct tuning tuning = whole->tuning ? *whole->tuning : tuning_default(context->isa);
    struct digits_request request = {
        .digits = word_min(16 * longest_number(&worker->share), DIGITS_MAX),
        .base = 16,
        .unchecked = true,
        .memory = whole->memory,
        .gpu_memory = whole->gpu_memory,
        .scratch = whole->scratch,
        .steps = {.series = rehearse, .self = worker},
        .is_share = true,
    };
    return plan_make(context, plan, &request, &tuning, tuning.guard_bits);
}

static bool never(const void *self, const struct manifest *manifest) {
    (void)self, (void)manifest;
    return false;
}

/* The scratch folder itself is worker 0's, so numbers spill to a folder inside it. */
milu_status spread_help(struct context *context, struct spread_worker *worker,
                        void (*opened)(void *self), void *self) {
    struct plan plan;
    TRY(spread_plan(context, &plan, worker));
    char folder[PATH_BYTES] = "";
    if (plan.store.path && plan.disk.open) {
        folder_create(plan.store.path);
        snprintf(folder, sizeof folder, "%s/rank-%d" SPREAD_SPILL_SUFFIX, plan.store.path,
                 worker->share.worker);
    }
    plan.store.path = *folder ? folder : NULL;
    struct run run = {.context = context};
    TRY(plan_open(&plan, &run, &(struct checkpoint_job){.name = "spill", .usable = never}));
    if (opened)
        opened(self);
    milu_status status = sum_and_send(worker, run);
    plan_close(&run);
    if (*folder)
        folder_remove(folder);
    return status;
}
