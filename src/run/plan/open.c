/* From a plan to a run's engine, store and checkpoints, live or dry. */
#include "run/checkpoint_state.h"
#include "run/plan/plan.h"
#include "store/scratch.h"

static milu_status open_parts(const struct plan *plan, struct run *run,
                              const struct checkpoint_job *job, bool dry) {
    struct engine_setup setup = plan->setup;
    struct store_setup store = plan->store;
    setup.dry = store.dry = dry;
    if (store.path || plan->disk.open)
        TRY(store_open(&run->store, &store));
    unsigned damaged = 0;
    if (store.path)
        TRY(checkpoint_open(&run->checkpoint, &damaged, run->store, job));
    if (damaged && run->result)
        run->result->damaged_checkpoints += damaged;
    return plan->disk.open ? out_of_core_open(&run->engine, &setup, &plan->disk, run->store)
                           : plan->open(&run->engine, &setup);
}

static milu_status open_all(const struct plan *plan, struct run *run,
                            const struct checkpoint_job *job, bool dry) {
    run->engine = NULL;
    run->store = NULL;
    run->checkpoint = NULL;
    milu_status status = open_parts(plan, run, job, dry);
    if (status != MILU_OK)
        plan_close(run);
    return status;
}

milu_status plan_open(const struct plan *plan, struct run *run, const struct checkpoint_job *job) {
    return open_all(plan, run, job, false);
}

static milu_status open_dry(const struct plan *plan, struct run *run) {
    return open_all(plan, run, &(struct checkpoint_job){0}, true);
}

void plan_close(struct run *run) {
    engine_close(run->engine);
    checkpoint_close(run->checkpoint);
    store_close(run->store);
    run->engine = NULL;
    run->store = NULL;
    run->checkpoint = NULL;
}

static uint64_t host_bytes_of(const struct run *run) {
    return run->engine->host_bytes + (run->store ? store_host_bytes(&run->store->setup) : 0);
}

milu_status plan_host_bytes(const struct plan *plan, uint64_t *bytes, struct run run) {
    TRY(open_dry(plan, &run));
    *bytes = host_bytes_of(&run);
    plan_close(&run);
    return MILU_OK;
}

/* A dry run passes over repeated subtrees, so what it finds of a spilling engine is close but not
 * exact. */
static uint64_t with_margin(const struct plan *plan, uint64_t bytes) {
    return plan->disk.open ? word_round_up(bytes + bytes / 32, 4096) : bytes;
}

milu_status plan_dry_run(struct plan *plan, uint64_t *host_bytes, struct run run) {
    struct digits_result ignored = {0};
    run.result = &ignored;
    TRY(open_dry(plan, &run));
    milu_status status = run_attempt(&run);
    plan->setup.capacity = run.engine->peak;
    *host_bytes = host_bytes_of(&run);
    if (plan->store.path) {
        plan->needs.disk_bytes = with_margin(plan, run.store->peak) + SCRATCH_MANIFEST_BYTES;
        plan->needs.moved_bytes = run.store->moved;
        plan->file_bytes = run.store->largest;
    }
    if (plan->store.pool_bytes)
        plan->store.pool_bytes = with_margin(plan, run.store->pool_peak + 1);
    if (plan->disk.open && !out_of_core_used_four_step(run.engine))
        plan->disk.four_step_bytes = 0;
    plan_close(&run);
    return status;
}
