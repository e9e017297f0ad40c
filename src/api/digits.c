/* milu_digits, milu_digits_to_file and milu_digits_to_callback. */
#include <inttypes.h>

#include "api/call.h"
#include "api/request.h"
#include "api/sink.h"

_Static_assert(MILU_DIGITS_EXTRA > INTEGER_TEXT_MAX, "milu.h promises room for any integer part");

/* The arguments of any of the three calls. */
struct digits_call {
    uint64_t count;
    char *text;
    size_t size;
    const char *path;
    milu_writer *writer;
    void *user;
};

static milu_status begin(milu_context *handle, struct digits_request *request,
                         struct constant *constant, uint64_t count) {
    TRY(handle_begin(handle));
    TRY(request_constant(&handle->context, constant, &handle->options));
    *request = request_digits(&handle->options, constant, count);
    if (count < 1 || count > DIGITS_MAX) /* digits_plan refuses it, with the usual message */
        return digits_plan(&handle->context, &(struct plan_needs){0}, request);
    return MILU_OK;
}

static milu_status compute(milu_context *handle, const struct digits_request *request,
                           const struct sink_target *target) {
    struct sink sink;
    struct digits_result result;
    TRY(sink_init(&handle->context, &sink, target, request));
    milu_status status = digits_compute(&handle->context, &result, request, sink_calls(&sink));
    sink_clear(&sink);
    handle_set_fact(handle, "device", "%s", device_kind_name(result.plan.device));
    handle_set_fact(handle, "constant", "%s", request->constant->name);
    handle_set_fact(handle, "formula", "%s", request->constant->formula);
    handle_set_fact(handle, "faults", "%u", result.faults);
    handle_set_fact(handle, "resumed", "%d", result.resumed);
    if (status == MILU_OK)
        handle_set_fact(handle, "hash61", "%" PRIu64, result.hash61);
    return status;
}

static milu_status to_buffer(milu_context *handle, const void *arguments) {
    const struct digits_call *call = arguments;
    struct constant constant;
    struct digits_request request;
    struct sink_target target = {.buffer = call->text, .buffer_bytes = call->size};
    TRY(begin(handle, &request, &constant, call->count));
    uint64_t length = sink_bytes(&target, &request);
    TRY(handle_check_buffer(handle, call->text, call->size, length));
    TRY(compute(handle, &request, &target));
    call->text[length] = '\0';
    return MILU_OK;
}

milu_status milu_digits(milu_context *handle, char *text, size_t size, uint64_t count) {
    milu_status status = call_library(
        handle, to_buffer, &(struct digits_call){.count = count, .text = text, .size = size});
    if (status != MILU_OK && text && size > 0)
        text[0] = '\0';
    return status;
}

static milu_status to_file(milu_context *handle, const void *arguments) {
    const struct digits_call *call = arguments;
    struct constant constant;
    struct digits_request request;
    struct sink_target target = {.path = call->path};
    TRY(begin(handle, &request, &constant, call->count));
    TRY(handle_require(handle, call->path != NULL, "the path"));
    request.limits.output = call->path;
    request.limits.output_bytes = sink_bytes(&target, &request);
    /* Planning comes before opening the file, so that a lack of memory is the cause named first. */
    TRY(digits_plan(&handle->context, &(struct plan_needs){0}, &request));
    return compute(handle, &request, &target);
}

milu_status milu_digits_to_file(milu_context *handle, const char *path, uint64_t count) {
    return call_library(handle, to_file, &(struct digits_call){.count = count, .path = path});
}

/* One piece of text on its way to the host's callback. */
struct delivery {
    milu_context *handle;
    const struct digits_call *call;
    const char *text;
    uint64_t length;
    int refusal;
};

static void deliver(void *self) {
    struct delivery *piece = self;
    piece->refusal = piece->call->writer(piece->call->user, piece->text, piece->length);
}

static milu_status write_to_host(void *self, const char *text, uint64_t length) {
    struct delivery *piece = self;
    piece->text = text;
    piece->length = length;
    call_host(piece->handle, deliver, piece);
    if (piece->refusal)
        return context_fail(&piece->handle->context, MILU_CLOSED,
                            "the callback asked for no more digits");
    return MILU_OK;
}

static milu_status to_callback(milu_context *handle, const void *arguments) {
    const struct digits_call *call = arguments;
    struct constant constant;
    struct digits_request request;
    struct delivery piece = {.handle = handle, .call = call};
    TRY(begin(handle, &request, &constant, call->count));
    TRY(handle_require(handle, call->writer != NULL, "the callback"));
    return compute(handle, &request, &(struct sink_target){.write = write_to_host, .self = &piece});
}

milu_status milu_digits_to_callback(milu_context *handle, milu_writer *writer, void *user,
                                    uint64_t count) {
    return call_library(handle, to_callback,
                        &(struct digits_call){.count = count, .writer = writer, .user = user});
}
