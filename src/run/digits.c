/* Attempts at a request, until one succeeds or the same step has failed too often. */
#include "run/digits.h"

#include <stdio.h>

#include "base/card.h"
#include "base/count.h"
#include "run/checkpoint_state.h"
#include "run/distributed/journal.h"
#include "run/distributed/threads.h"

static milu_status validate(struct context *context, const struct digits_request *request) {
    if (request->digits < 1 || request->digits > DIGITS_MAX)
        return context_fail(context, MILU_INVALID, "cannot compute %s digits; ask for 1 to %s",
                            count_short(request->digits).text, count_short(DIGITS_MAX).text);
    if (request->base != 10 && request->base != 16)
        return context_fail(context, MILU_INVALID, "base %u is not offered; use 10 or 16",
                            request->base);
    if ((request->fault == FAULT_BLOCK || request->fault == FAULT_SERIES) &&
        !run_longest_series(request->constant, 1).series)
        return context_fail(context, MILU_INVALID,
                            "%s has no series to put a fault in; inject divide, convert or write",
                            request->constant->name);
    return MILU_OK;
}

/* The request, with its series shared between the cards if the context names several. */
static struct digits_request for_cards(struct context *context,
                                       const struct digits_request *request) {
    struct digits_request shared = *request;
    struct device_choice workers;
    if (context->device.kind == DEVICE_GPU && !request->delegates.series &&
        card_workers(context, &workers) == MILU_OK && workers.workers > 1)
        shared.delegates.series = distributed_threads;
    return shared;
}

milu_status digits_plan(struct context *context, struct plan_needs *plan,
                        const struct digits_request *request) {
    *plan = (struct plan_needs){.device = DEVICE_CPU};
    TRY(validate(context, request));
    struct digits_request shared = for_cards(context, request);
    struct run run;
    struct plan made;
    run_init(&run, context, &shared, NULL, NULL);
    milu_status status = run_plan(&made, &run);
    *plan = made.needs;
    return status;
}

/* Refuses a checkpoint that cannot give the checks that are asked for, and announces any other. */
static milu_status accept_checkpoint(struct run *run) {
    const struct digits_request *request = run->request;
    const struct manifest *manifest = checkpoint_latest(run->workplace.checkpoint);
    if (!manifest || run->checker.log.faults)
        return MILU_OK;
    if (!request->unchecked && !checkpoint_can_be_checked(request->constant, manifest))
        return context_fail(
            run->context, MILU_INVALID,
            "the checkpoint in %s was made with --no-check, and %s cannot be checked "
            "afterwards; go on with --no-check, or choose another folder",
            request->limits.scratch, request->constant->name);
    run->result->resumed = true;
    char text[CONTEXT_MESSAGE_BYTES];
    snprintf(text, sizeof text, "resuming from the %s checkpoint in %s", manifest->step,
             request->limits.scratch);
    if (request->notice)
        request->notice(request->listener, text);
    return MILU_OK;
}

/* After a spoiled attempt. What passed its checks before it was saved can stay. The expected hash
 * has no check but the output's, and a fault that only BBP saw may lie in any step. */
static void drop_suspect_checkpoints(struct run *run) {
    struct checkpoint *checkpoint = run->workplace.checkpoint;
    const struct manifest *latest = checkpoint_latest(checkpoint);
    const struct fault_log *log = &run->checker.log;
    if (log->last == CHECK_OUTPUT) {
        if (latest && checkpoint_has_expected_hash(latest))
            checkpoint_retreat(checkpoint);
    } else if (log->last == CHECK_BBP || log->inherited_unchecked) {
        checkpoint_discard(checkpoint);
        run->journals_are_suspect = true;
    }
}

/* Sets *again if the run needs another guard, to resume or to decide its last digit. */
static milu_status work(struct run *run, bool *again) {
    const struct manifest *latest = checkpoint_latest(run->workplace.checkpoint);
    *again = latest && checkpoint_guard_bits(latest) != run->guard_bits;
    if (*again) {
        run->guard_bits = checkpoint_guard_bits(latest);
        return MILU_OK;
    }
    TRY(accept_checkpoint(run));
    milu_status status = run_attempt(run);
    if (status == MILU_WRONG && run->checker.log.spoiled)
        drop_suspect_checkpoints(run);
    TRY(status);
    *again = run->guard_ambiguous;
    run->result->checked = !*again && !run->request->unchecked;
    if (!*again && run->sink && run->sink->finish)
        status = run->sink->finish(run->sink->self, run->result);
    checkpoint_writer_stop(run->workplace.writer, status != MILU_OK);
    TRY(status);
    if (*again)
        run->guard_bits *= 2;
    else
        rank_journals_forget(run->context, run->request);
    if (*again || !run->request->finished)
        checkpoint_discard(run->workplace.checkpoint);
    return MILU_OK;
}

static milu_status attempt(struct run *run, bool *again) {
    struct digits_result *result = run->result;
    struct workplace *place = &run->workplace;
    struct plan plan;
    milu_status status = run_plan(&plan, run);
    result->plan = plan.needs;
    TRY(status);
    struct checkpoint_job job = checkpoint_job_of(run->request);
    TRY(plan_open(&plan, place, &result->damaged_checkpoints, &job));
    enum device_kind asked = run->context->device.kind;
    run->context->device.kind = plan.needs.device;
    status = work(run, again);
    run->context->device.kind = asked;
    if (plan.needs.device == DEVICE_GPU)
        result->peak_gpu_memory_bytes = plan.needs.gpu_memory_bytes;
    if (place->checkpoint) {
        result->peak_disk_bytes =
            word_max(result->peak_disk_bytes, place->store->peak + SCRATCH_MANIFEST_BYTES);
        result->moved_bytes += place->store->moved;
    }
    if (status == MILU_OK && !*again && place->checkpoint && run->request->finished) {
        *run->request->finished = place->checkpoint;
        place->checkpoint = NULL;
        place->store = NULL;
    }
    workplace_close(place);
    return status;
}

milu_status digits_compute(struct context *context, struct digits_result *result,
                           const struct digits_request *request, const struct digit_sink *sink) {
    *result = (struct digits_result){.plan.device = DEVICE_CPU};
    TRY(validate(context, request));
    struct digits_request shared = for_cards(context, request);
    struct run run;
    run_init(&run, context, &shared, sink, result);
    for (;;) {
        bool again = false;
        milu_status status = attempt(&run, &again);
        if (status == MILU_OK && again)
            continue;
        bool spoiled = status == MILU_WRONG && run.checker.log.spoiled;
        if (spoiled && run.checker.log.hopeless && request->limits.scratch)
            return context_fail(
                context, status,
                "the %s check failed, so the digits cannot be trusted; test the hardware, "
                "and if that is sound, start again without the checkpoints in %s",
                result->failed_check, request->limits.scratch);
        if (!spoiled || run.checker.log.hopeless || (run.emitted && !sink->rewind))
            return status;
        if (run.emitted)
            TRY(sink->rewind(sink->self));
        run.checker.log.spoiled = run.emitted = false;
    }
}
