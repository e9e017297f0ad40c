/* milu_at and milu_estimate: the calls that are sums over a range of terms. */
#include <string.h>

#include "api/call.h"
#include "api/request.h"
#include "bbp/extract.h"
#include "estimate/estimate.h"

_Static_assert(MILU_AT_MAX == BBP_COUNT_MAX, "milu.h states the limit");

/* Replaces "auto" in the context by the best device for this job. Returns the kind that was there,
 * which the caller puts back for the next call. */
static enum device_kind choose_device(milu_context *handle, const struct sum_job *job) {
    enum device_kind asked = handle->context.device.kind;
    handle->context.device.kind = sum_device(&handle->context, job);
    handle_set_fact(handle, "device", "%s", device_kind_name(handle->context.device.kind));
    return asked;
}

/* Positions and estimates have no formula for another constant. */
static milu_status begin_on_pi(milu_context *handle) {
    const char *constant = handle->options.constant;
    TRY(handle_begin(handle));
    if (constant && strcmp(constant, "pi") != 0)
        return context_fail(&handle->context, MILU_INVALID,
                            "this call computes only pi; unset the option constant, which is %s",
                            constant);
    return MILU_OK;
}

struct extraction {
    char *hex;
    size_t size;
    uint64_t position, count;
};

static milu_status extract(milu_context *handle, const void *arguments) {
    const struct extraction *call = arguments;
    char *hex = call->hex;
    uint64_t count = call->count;
    struct context *context = &handle->context;
    struct sum_job job;
    TRY(handle_check_buffer(handle, hex, call->size, 0));
    TRY(begin_on_pi(handle));
    if (count < 1 || count > MILU_AT_MAX)
        return context_fail(context, MILU_INVALID, "cannot extract %s digits; ask for 1 to %d",
                            count_short(count).text, MILU_AT_MAX);
    TRY(handle_check_buffer(handle, hex, call->size, count));
    TRY(bbp_plan(context, &job, call->position, (unsigned)count));
    enum device_kind asked = choose_device(handle, &job);
    struct bbp_extraction extraction = {.scratch = handle->options.scratch};
    milu_status status = bbp_extract(context, hex, &job, &extraction);
    context->device.kind = asked;
    return status;
}

milu_status milu_at(milu_context *handle, char *hex, size_t size, uint64_t position,
                    uint64_t count) {
    milu_status status =
        call_library(handle, extract, &(struct extraction){hex, size, position, count});
    if (status != MILU_OK && hex && size > 0)
        hex[0] = '\0';
    return status;
}

struct estimation {
    double *value;
    const char *method;
    uint64_t terms;
};

static milu_status estimate_pi(milu_context *handle, const void *arguments) {
    const struct estimation *call = arguments;
    struct context *context = &handle->context;
    struct sum_job job;
    TRY(begin_on_pi(handle));
    TRY(handle_require(handle, call->value != NULL, "the place for the value"));
    TRY(handle_require(handle, call->method != NULL, "the method"));
    TRY(request_estimate(context, &job, &handle->options, call->method, call->terms));

    struct accumulator sum = {0};
    enum device_kind asked = choose_device(handle, &job);
    milu_status status = sum_range(context, &sum, &job, 0, job.units);
    context->device.kind = asked;
    TRY(status);
    struct estimate estimate;
    estimate_finish(&estimate, &sum, &job);
    handle_set_fact(handle, "sum", "%s", estimate.sum);
    *call->value = estimate.value;
    return MILU_OK;
}

milu_status milu_estimate(milu_context *handle, double *value, const char *method, uint64_t terms) {
    return call_library(handle, estimate_pi, &(struct estimation){value, method, terms});
}
