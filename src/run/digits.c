#include "run/digits.h"

#include <stdio.h>

#include "run/checkpoint_state.h"
#include "run/distributed/journal.h"
#include "run/plan/gpu.h"
#include "run/plan/plan.h"
#include "store/scratch.h"

/* A fault that comes back this often is not chance. */
enum { FAULTS_MAX = 3 };

static struct tuning tuning_for(const struct context *context,
                                const struct digits_request *request) {
    return request->tuning ? *request->tuning : tuning_default(context->isa);
}

milu_status digits_plan(struct context *context, struct plan_needs *plan,
                        const struct digits_request *request) {
    struct digits_request shared = plan_gpu_share(context, request);
    request = &shared;
    struct tuning tuning = tuning_for(context, request);
    struct plan made;
    milu_status status = plan_make(context, &made, request, &tuning, tuning.guard_bits);
    *plan = made.needs;
    return status;
}

static void announce_resume(struct run *run) {
    const struct digits_request *request = run->request;
    const struct manifest *manifest = checkpoint_latest(run->checkpoint);
    if (!manifest || run->result->faults)
        return;
    run->result->resumed = true;
    char text[CONTEXT_MESSAGE_BYTES];
    snprintf(text, sizeof text, "resuming from the %s checkpoint in %s", manifest->step,
             request->scratch);
    if (request->notice)
        request->notice(request->listener, text);
}

/* A wrong value may have been saved before any check saw it. Once X has passed, only its forecast
 * can be at fault. Before that, the first fault costs a step and the second costs all. */
static void distrust(struct run *run) {
    if (run->converting) {
        if (standing_step(run) == STEP_FORECAST)
            checkpoint_retreat(run->checkpoint);
    } else if (run->result->faults == 0) {
        checkpoint_retreat(run->checkpoint);
    } else {
        checkpoint_discard(run->checkpoint);
    }
}

/* Sets *again if the run needs another guard, to resume or to settle its last digit. */
static milu_status work(struct run *run, bool *again) {
    *again = standing_guard_bits(run) != run->guard_bits;
    run->guard_bits = standing_guard_bits(run);
    if (*again)
        return MILU_OK;
    announce_resume(run);
    milu_status status = run_attempt(run);
    if (status == MILU_WRONG)
        distrust(run);
    TRY(status);
    *again = run->doubtful;
    if (run->doubtful) {
        run->guard_bits *= 2;
    } else {
        run->result->checked = !run->request->unchecked;
        if (run->sink && run->sink->finish)
            TRY(run->sink->finish(run->sink->self, run->result));
        spread_journal_forget_all(run->context, run->request);
    }
    if (run->doubtful || !run->request->finished)
        checkpoint_discard(run->checkpoint);
    return MILU_OK;
}

static milu_status attempt(struct run *run, bool *again, const struct tuning *tuning) {
    struct digits_result *result = run->result;
    struct plan plan;
    milu_status status = plan_make(run->context, &plan, run->request, tuning, run->guard_bits);
    result->plan = plan.needs;
    TRY(status);
    struct checkpoint_job job = standing_job(run->request);
    TRY(plan_open(&plan, run, &job));
    run->limbs = run_limbs(run->request, run->guard_bits);
    enum device_kind asked = run->context->device.kind;
    run->context->device.kind = plan.needs.device;
    status = work(run, again);
    run->context->device.kind = asked;
    if (plan.needs.device == DEVICE_GPU)
        result->peak_gpu_memory_bytes = plan.needs.gpu_memory_bytes;
    if (run->checkpoint) {
        result->peak_disk_bytes =
            word_max(result->peak_disk_bytes, run->store->peak + SCRATCH_MANIFEST_BYTES);
        result->moved_bytes += run->store->moved;
    }
    if (status == MILU_OK && !*again && run->checkpoint && run->request->finished) {
        *run->request->finished = run->checkpoint;
        run->checkpoint = NULL;
        run->store = NULL;
    }
    plan_close(run);
    return status;
}

milu_status digits_compute(struct context *context, struct digits_result *result,
                           const struct digits_request *request, const struct digit_sink *sink) {
    *result = (struct digits_result){0};
    struct digits_request shared = plan_gpu_share(context, request);
    request = &shared;
    struct tuning tuning = tuning_for(context, request);
    struct run run = {.context = context,
                      .request = request,
                      .sink = sink,
                      .result = result,
                      .guard_bits = tuning.guard_bits,
                      .fault = request->fault};
    for (;;) {
        bool again = false;
        run.doubtful = run.converting = run.emitted = result->checked = false;
        milu_status status = attempt(&run, &again, &tuning);
        if (status != MILU_WRONG) {
            if (status != MILU_OK || !again)
                return status;
        } else if (++result->faults == FAULTS_MAX || (run.emitted && !sink->rewind)) {
            return status;
        } else if (run.emitted) {
            TRY(sink->rewind(sink->self));
        }
    }
}
