#include "support/spill.h"

#include <dirent.h>

#include "engine/cpu/cpu.h"
#include "mul/cpu/ntt/four_step.h"
#include "run/checkpoint_state.h"
#include "support/testing.h"

milu_status spill_run(struct context *context, struct digits_result *result, struct spill spill,
                      const struct digits_request *request, struct comparison *comparison) {
    struct tuning tuning = request->tuning ? *request->tuning : tuning_default(context->isa);
    struct plan plan;
    struct run run = {.context = context,
                      .request = request,
                      .sink = &comparison->sink,
                      .result = result,
                      .guard_bits = tuning.guard_bits,
                      .limbs = run_limbs(request, tuning.guard_bits)};
    TRY(plan_make(context, &plan, request, &tuning, tuning.guard_bits));
    plan.setup.capacity = spill.capacity;
    plan.store.pool_bytes = spill.pooled ? UINT64_MAX / 2 : 0;
    plan.disk = (struct out_of_core_setup){
        cpu_engine_open, &four_step_cpu,           2 << 20,
        !spill.pooled,   spill.four_step_slowdown, spill.lean ? 0 : UINT64_MAX};
    uint64_t host_bytes;
    TRY(plan_dry_run(&plan, &host_bytes, run));
    *result = (struct digits_result){.plan = plan.needs};

    struct checkpoint_job job = standing_job(request);
    TRY(plan_open(&plan, &run, &job));
    result->resumed = standing_step(&run) != STEP_NONE;
    milu_status status = run_attempt(&run);
    result->peak_disk_bytes = run.store->peak;
    result->moved_bytes = run.store->moved;
    if (status == MILU_OK || status == MILU_WRONG)
        checkpoint_discard(run.checkpoint);
    plan_close(&run);
    return status;
}

int spill_count_files(const char *path) {
    DIR *listing = opendir(path);
    assert_non_null(listing);
    int count = -2;
    while (readdir(listing))
        count++;
    closedir(listing);
    return count;
}
