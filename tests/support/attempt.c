#include "support/attempt.h"

#include "base/os/path.h"
#include "run/checkpoint_state.h"
#include "support/testing.h"

milu_status attempt_plan(struct attempt *attempt, struct context *context,
                         const struct digits_request *request, const struct digit_sink *sink) {
    attempt->result = (struct digits_result){0};
    run_init(&attempt->run, context, request, sink, &attempt->result);
    TRY(run_plan(&attempt->plan, &attempt->run));
    attempt->backend = *attempt->plan.backend;
    attempt->plan.backend = &attempt->backend;
    return MILU_OK;
}

milu_status attempt_move(struct attempt *attempt, engine_opener *open, uint64_t capacity) {
    attempt->backend.open = open;
    attempt->plan.setup.capacity = capacity;
    return plan_dry_run(&attempt->plan, &(uint64_t){0});
}

milu_status attempt_spill(struct attempt *attempt, struct spill spill) {
    struct plan *plan = &attempt->plan;
    if (spill.card) {
        attempt->backend = *backend_of(DEVICE_GPU);
        attempt->backend.open = spill.card;
    }
    attempt->backend.spill_costs =
        (struct spill_costs){.four_step_slowdown = spill.four_step_slowdown,
                             .limb_bytes_min = attempt->backend.spill_costs.limb_bytes_min};
    attempt->backend.start =
        spill.pool_bytes ? backend_of(DEVICE_GPU)->start : NULL; /* not called */
    plan->spills = true;
    plan->spills_to_files = spill.pool_bytes != POOL_FOR_ALL;
    plan->spill = (struct spill_setup){2 << 20, spill.lean ? 0 : UINT64_MAX};
    plan->store.pool_bytes = spill.pool_bytes;
    TRY(attempt_move(attempt, attempt->backend.open, spill.capacity));
    plan->snapshot_limbs = spill.snapshot ? plan->checkpoint_limbs : 0;
    return MILU_OK;
}

milu_status attempt_open(struct attempt *attempt) {
    struct checkpoint_job job = checkpoint_job_of(attempt->run.request);
    attempt->result = (struct digits_result){.plan = attempt->plan.needs};
    TRY(plan_open(&attempt->plan, &attempt->run.workplace, &attempt->result.damaged_checkpoints,
                  &job));
    attempt->result.resumed = checkpoint_latest(attempt->run.workplace.checkpoint) != NULL;
    return MILU_OK;
}

milu_status attempt_finish(struct attempt *attempt) {
    struct workplace *place = &attempt->run.workplace;
    milu_status status = run_attempt(&attempt->run);
    checkpoint_writer_stop(place->writer, false);
    if (place->store) {
        attempt->result.peak_disk_bytes = place->store->peak;
        attempt->result.moved = place->store->moved;
    }
    if (status == MILU_OK || status == MILU_WRONG)
        checkpoint_discard(place->checkpoint);
    workplace_close(place);
    return status;
}

milu_status spill_run(struct context *context, struct digits_result *result, struct spill spill,
                      const struct digits_request *request, struct comparison *comparison) {
    struct attempt attempt;
    *result = (struct digits_result){0};
    TRY(attempt_plan(&attempt, context, request, &comparison->sink));
    TRY(attempt_spill(&attempt, spill));
    TRY(attempt_open(&attempt));
    milu_status status = attempt_finish(&attempt);
    *result = attempt.result;
    return status;
}

static void count_name(void *count, const char *name) {
    (void)name;
    ++*(int *)count;
}

int spill_count_files(const char *path) {
    int count = 0;
    assert_int_equal(folder_list(path, count_name, &count), 0);
    return count;
}
