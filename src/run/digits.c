/* Attempts at a request, until one succeeds or the same step has failed too often. */
#include "run/digits.h"

#include <stdio.h>

#include "base/count.h"
#include "run/checkpoint_state.h"
#include "run/ranks/cards.h"
#include "run/ranks/shares.h"
#include "run/workplace.h"
#include "series/terms.h"

static bool has_series(const struct constant *constant) {
    bool found = false;
    for (unsigned i = 0; i < constant_steps(constant); i++)
        found |= !constant->step[i].compute;
    return found;
}

/* With the longest guard that a run may come to. */
static bool has_few_terms(struct digits_request request, uint64_t digits) {
    request.digits = digits;
    uint64_t limbs = run_limbs(&request, RUN_GUARD_BITS_MAX);
    for (unsigned i = 0; i < constant_steps(request.constant); i++) {
        struct series room;
        const struct series *series = constant_series(&room, request.constant, i, limbs);
        if (series && series_terms(series, limbs).last > TERM_MAX)
            return false;
    }
    return true;
}

/* The limit is told in whole hundreds of billions. */
static milu_status refuse_length(struct context *context, const struct digits_request *request) {
    uint64_t step = DIGITS_MAX / 100, most = request->digits / step * step;
    while (most > step && !has_few_terms(*request, most))
        most -= step;
    return context_fail(context, MILU_INVALID,
                        "%s digits of %s would take more than 2^40 terms; ask for at most %s",
                        count_short(request->digits).text, request->constant->name,
                        count_short(most).text);
}

static milu_status validate(struct context *context, const struct digits_request *request) {
    if (request->digits < 1 || request->digits > DIGITS_MAX)
        return context_fail(context, MILU_INVALID, "cannot compute %s digits; ask for 1 to %s",
                            count_short(request->digits).text, count_short(DIGITS_MAX).text);
    if (request->base != 10 && request->base != 16)
        return context_fail(context, MILU_INVALID, "base %u is not offered; use 10 or 16",
                            request->base);
    if (request->also_hex && request->base == 16)
        return context_fail(context, MILU_INVALID,
                            "the digits are hex already; drop --hex-output, or --base 16");
    if (request->digits > DIGITS_MAX / 100 && !has_few_terms(*request, request->digits))
        return refuse_length(context, request);
    if ((request->fault == FAULT_BLOCK || request->fault == FAULT_SERIES) &&
        !has_series(request->constant))
        return context_fail(context, MILU_INVALID,
                            "%s has no series to put a fault in; inject divide, convert or write",
                            request->constant->name);
    return MILU_OK;
}

milu_status digits_plan(struct context *context, struct plan_needs *plan,
                        const struct digits_request *request) {
    *plan = (struct plan_needs){.device = DEVICE_CPU};
    TRY(validate(context, request));
    struct device_choice devices;
    cards_choose(context, &devices, request);
    if (devices.workers > 1)
        return cards_run(context, &devices, plan, NULL, request, NULL);
    struct run run;
    struct plan made;
    run_init(&run, context, request, NULL, NULL);
    milu_status status = run_plan(&made, &run);
    *plan = made.needs;
    return status;
}

static void notify(const struct digits_request *request, const char *text) {
    if (request->notice)
        request->notice(request->listener, text);
}

/* Refuses a checkpoint that cannot give the checks that are asked for, and announces any other. */
static milu_status accept_checkpoint(struct run *run) {
    const struct digits_request *request = run->request;
    const struct manifest *manifest = checkpoint_to_resume(run);
    if ((!manifest && !run->shares) || run->checker.log.faults)
        return MILU_OK;
    if (manifest && !request->unchecked && !checkpoint_can_be_checked(request->constant, manifest))
        return context_fail(
            run->context, MILU_INVALID,
            "the checkpoint in %s was made with --no-check, and %s cannot be checked "
            "afterwards; go on with --no-check, or choose another folder",
            folders_text(&request->limits.scratch).text, request->constant->name);
    run->result->resumed = true;
    char text[CONTEXT_MESSAGE_BYTES];
    snprintf(text, sizeof text, "resuming from the %s checkpoint in %.300s",
             manifest ? manifest->step : "series", folders_text(&request->limits.scratch).text);
    notify(request, text);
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
        run->discards_checkpoints = true;
    }
}

static milu_status finish_sink(const struct digit_sink *sink, const struct digits_result *result) {
    return sink && sink->finish ? sink->finish(sink->self, result) : MILU_OK;
}

static milu_status finish_sinks(const struct run *run) {
    TRY(finish_sink(run->request->hex_sink, run->result));
    return finish_sink(run->sink, run->result);
}

/* Sets *again if the run needs another guard, to resume or to decide its last digit. */
static milu_status work(struct run *run, bool *again) {
    const struct manifest *latest = checkpoint_to_resume(run);
    *again = latest && checkpoint_guard_bits(latest) != run->guard_bits;
    if (*again) {
        run->guard_bits = checkpoint_guard_bits(latest);
        return MILU_OK;
    }
    TRY(link_agree(run->request->limits.link, accept_checkpoint(run)));
    milu_status status = run_attempt(run);
    if (status == MILU_WRONG && run->checker.log.spoiled)
        drop_suspect_checkpoints(run);
    TRY(status);
    *again = run->discards_checkpoints = run->guard_ambiguous;
    run->result->checked = !*again && !run->request->unchecked;
    if (!*again)
        status = finish_sinks(run);
    checkpoint_writer_stop(run->workplace.writer, status != MILU_OK);
    if (*again)
        run->guard_bits *= 2;
    return link_agree(run->request->limits.link, status);
}

/* Shares of a series make longer blocks, and so may need more memory than there is. */
static milu_status plan_attempt(struct plan *plan, struct run *run) {
    run_size(run);
    plan->needs = run->result->plan;
    TRY(shares_find(run));
    milu_status status = run_plan(plan, run);
    if (status != MILU_NO_MEMORY || !run->shares)
        return status;
    notify(run->request, "there is no room to build on the ranks' shares of the series, so their "
                         "terms are summed again");
    shares_free(run);
    return run_plan(plan, run);
}

static void note_usage(struct digits_result *result, const struct workplace *place) {
    if (result->plan.device == DEVICE_GPU)
        result->peak_gpu_memory_bytes = result->plan.gpu_memory_bytes;
    result->sent_bytes += (uint64_t)place->engine->cost.sent_bytes;
    if (place->checkpoint) {
        result->peak_disk_bytes =
            word_max(result->peak_disk_bytes, place->store->peak + SCRATCH_MANIFEST_BYTES);
        traffic_add(&result->moved, place->store->moved);
    }
}

static void log_plan(const struct run *run, const struct plan_needs *needs) {
    const struct digits_request *request = run->request;
    char device[96], disk[128] = "";
    if (needs->device == DEVICE_GPU)
        snprintf(device, sizeof device, "%s of a GPU", count_bytes(needs->gpu_memory_bytes).text);
    else
        snprintf(device, sizeof device, "%d thread%s", run->context->threads,
                 count_plural((uint64_t)run->context->threads));
    if (request->limits.scratch.count)
        snprintf(disk, sizeof disk, " and %s of disk, to read %s and write %s",
                 count_bytes(needs->disk_bytes).text, count_bytes(needs->moved.read).text,
                 count_bytes(needs->moved.written).text);
    context_log(run->context, "plan%s: %s %sdigits of %s on %s, in %s of memory%s",
                request->limits.link ? " of rank 0" : "", count_short(request->digits).text,
                request->base == 16 ? "hex " : "", request->constant->name, device,
                count_bytes(needs->memory_bytes).text, disk);
}

static milu_status attempt(struct run *run, bool *again) {
    struct plan plan;
    milu_status status = plan_attempt(&plan, run);
    run->result->plan = plan.needs;
    if (status == MILU_OK) {
        log_plan(run, &plan.needs);
        status = run_open(run, &plan);
    }
    if (status == MILU_OK) {
        enum device_kind asked = run->context->device.kind;
        run->context->device.kind = plan.needs.device;
        status = work(run, again);
        run->context->device.kind = asked;
        note_usage(run->result, &run->workplace);
        status = run_close(run, status, status == MILU_OK && !*again);
    }
    shares_free(run);
    return status;
}

static milu_status rewind_sink(const struct digit_sink *sink, bool *emitted) {
    if (!*emitted)
        return MILU_OK;
    *emitted = false;
    return sink->rewind ? sink->rewind(sink->self) : MILU_WRONG;
}

/* After a spoiled attempt, whose message stands unless there is a better one. */
static milu_status prepare_retry(struct run *run) {
    const struct folders *scratch = &run->request->limits.scratch;
    if (run->checker.log.hopeless && scratch->count)
        return context_fail(
            run->context, MILU_WRONG,
            "the %s check failed, so the digits cannot be trusted; test the hardware, "
            "and if that is sound, start again without the checkpoints in %s",
            run->result->failed_check, folders_text(scratch).text);
    if (run->checker.log.hopeless)
        return MILU_WRONG;
    if (!run->has_all_hex)
        TRY(rewind_sink(run->request->hex_sink, &run->emitted_hex));
    TRY(rewind_sink(run->sink, &run->emitted));
    context_log(run->context, "going back to the %s",
                scratch->count ? "last sound checkpoint" : "start");
    return MILU_OK;
}

milu_status digits_compute(struct context *context, struct digits_result *result,
                           const struct digits_request *request, const struct digit_sink *sink) {
    *result = (struct digits_result){.plan.device = DEVICE_CPU};
    TRY(validate(context, request));
    struct device_choice devices;
    cards_choose(context, &devices, request);
    if (devices.workers > 1)
        return cards_run(context, &devices, &result->plan, result, request, sink);
    struct run run;
    run_init(&run, context, request, sink, result);
    for (;;) {
        bool again = false;
        milu_status status = attempt(&run, &again);
        if (status == MILU_OK && again)
            continue;
        if (status != MILU_WRONG || !run.checker.log.spoiled)
            return status;
        TRY(link_agree(request->limits.link, prepare_retry(&run)));
        run.checker.log.spoiled = false;
    }
}
