/* The engine of a worker other than worker 0. */
#include "base/os/path.h"
#include "run/distributed/journal.h"
#include "run/distributed/worker.h"

/* The longest block or exact sum that the worker makes. */
static struct term_range longest_sum(const struct partition *own) {
    uint64_t last = partition_last(own, own->children);
    if (partition_reaches_end(own, last))
        for (int block = own->blocks; block > 0 && own->edge[block] > own->first; block--)
            last = own->edge[block];
    return partition_terms(own, own->first, last);
}

static milu_status contribute_dry(const void *self, const struct workplace *workplace) {
    struct distributed_worker worker = *(const struct distributed_worker *)self;
    return distributed_contribute(&worker, workplace);
}

milu_status distributed_plan(struct context *context, struct plan *plan,
                             const struct distributed_worker *worker) {
    const struct partition *own = &worker->partition;
    struct term_range longest = longest_sum(own);
    uint64_t limbs = terms_limbs(longest).of[PQT_T];
    if (partition_reaches_end(own, partition_last(own, own->children)))
        limbs = word_max(limbs, tail_limbs(partition_tail_size(own, own->first)) + 1);
    struct plan_program program = {
        .dry_run = contribute_dry,
        .self = worker,
        .subject = "the terms of a share of the series",
        .limbs = limbs,
        .product_limbs = run_product_limbs(limbs, longest),
        .core_seconds = run_core_seconds(worker->request) * (double)(own->last - own->first) /
                        (double)own->edge[own->blocks],
    };
    struct plan_limits limits = worker->request->limits;
    limits.resident = limits.output_bytes = 0;
    limits.output = NULL;
    return plan_make(context, plan, &program, &limits);
}

static bool never(const void *self, const struct manifest *manifest) {
    (void)self, (void)manifest;
    return false;
}

/* The scratch folder itself is worker 0's, so numbers spill to a folder inside it. */
milu_status distributed_help(struct context *context, struct distributed_worker *worker,
                             void (*opened)(void *self), void *self) {
    struct plan plan;
    TRY(distributed_plan(context, &plan, worker));
    struct path folder = {""};
    if (plan.spills_to_files) {
        folder_create(plan.store.path);
        folder = rank_folder(plan.store.path, worker->partition.worker, RANK_SPILL_SUFFIX);
    }
    plan.store.path = *folder.text ? folder.text : NULL;
    struct workplace workplace;
    TRY(plan_open(&plan, &workplace, &(unsigned){0},
                  &(struct checkpoint_job){.name = "spill", .usable = never}));
    if (opened)
        opened(self);
    milu_status status = distributed_contribute(worker, &workplace);
    workplace_close(&workplace);
    if (*folder.text)
        folder_remove(folder.text);
    return status;
}
