/* The text of pi, to each of the three places where a caller can have it. */
#include <inttypes.h>
#include <string.h>

#include "api/call.h"
#include "apps/cli/device.h"
#include "base/output.h"
#include "run/digits.h"

static const char whole_part[] = "3.";
enum { WHOLE_LENGTH = sizeof whole_part - 1 };

/* The arguments of any of the three calls. */
struct digits_call {
    uint64_t count;
    char *text;
    size_t size;
    const char *path;
    milu_writer *writer;
    void *user;
};

struct text_sink {
    milu_context *handle;
    milu_status (*write)(struct text_sink *sink, const char *text, uint64_t length);
    uint64_t length; /* written so far */

    /* Where to: one of these */
    char *buffer;
    struct output *output;
    milu_writer *writer;
    void *user;
};

static milu_status write_buffer(struct text_sink *sink, const char *text, uint64_t length) {
    memcpy(sink->buffer + sink->length, text, length);
    return MILU_OK;
}

static milu_status write_file(struct text_sink *sink, const char *text, uint64_t length) {
    return output_write(&sink->handle->context, sink->output, text, length);
}

struct delivery {
    const struct text_sink *sink;
    const char *text;
    uint64_t length;
    int refusal;
};

static void deliver(void *self) {
    struct delivery *piece = self;
    piece->refusal = piece->sink->writer(piece->sink->user, piece->text, piece->length);
}

static milu_status write_callback(struct text_sink *sink, const char *text, uint64_t length) {
    struct delivery piece = {sink, text, length, 0};
    call_host(sink->handle, deliver, &piece);
    if (piece.refusal)
        return context_fail(&sink->handle->context, MILU_CLOSED,
                            "the callback asked for no more digits");
    return MILU_OK;
}

static milu_status put(void *self, const char *digits, uint64_t count, uint64_t hash) {
    (void)hash; /* the bytes that were hashed are passed on as they are */
    struct text_sink *sink = self;
    if (sink->length == 0) {
        TRY(sink->write(sink, whole_part, WHOLE_LENGTH));
        sink->length = WHOLE_LENGTH;
    }
    TRY(sink->write(sink, digits, count));
    sink->length += count;
    return MILU_OK;
}

static milu_status start_again(void *self) {
    struct text_sink *sink = self;
    sink->length = 0;
    return sink->output ? output_rewind(&sink->handle->context, sink->output) : MILU_OK;
}

static milu_status commit(void *self, const struct digits_result *result) {
    (void)result;
    struct text_sink *sink = self;
    return sink->output ? output_commit(&sink->handle->context, sink->output) : MILU_OK;
}

static milu_status begin(milu_context *handle, struct digits_request *request, uint64_t count) {
    const struct option_values *options = &handle->options;
    *request = (struct digits_request){
        .digits = count,
        .base = options->hexadecimal ? 16 : 10,
        .fault = options->given[OPTION_INJECT_FAULT] ? FAULT_SERIES + options->fault : FAULT_NONE,
        .memory = options->memory,
        .gpu_memory = options->gpu_memory,
        .scratch = options->scratch,
    };
    TRY(handle_begin(handle));
    if (count < 1 || count > DIGITS_MAX) /* the plan words the refusal */
        return digits_plan(&handle->context, &(struct plan_needs){0}, request);
    return MILU_OK;
}

static milu_status compute(milu_context *handle, const struct digits_request *request,
                           struct text_sink text) {
    bool rewinds = text.buffer || (text.output && !text.output->in_place);
    struct digit_sink sink = {
        .put = put, .rewind = rewinds ? start_again : NULL, .self = &text, .finish = commit};
    struct digits_result result;
    text.handle = handle;
    milu_status status = digits_compute(&handle->context, &result, request, &sink);
    handle_note(handle, "device", "%s", device_kind_name(result.plan.device));
    handle_note(handle, "faults", "%u", result.faults);
    handle_note(handle, "resumed", "%d", result.resumed);
    if (status == MILU_OK)
        handle_note(handle, "hash61", "%" PRIu64, result.hash61);
    return status;
}

static milu_status to_buffer(milu_context *handle, const void *arguments) {
    const struct digits_call *call = arguments;
    struct digits_request request;
    TRY(begin(handle, &request, call->count));
    TRY(handle_buffer(handle, call->text, call->size, WHOLE_LENGTH + call->count));
    return compute(handle, &request,
                   (struct text_sink){.write = write_buffer, .buffer = call->text});
}

milu_status milu_digits(milu_context *handle, char *text, size_t size, uint64_t count) {
    milu_status status = call_library(
        handle, to_buffer, &(struct digits_call){.count = count, .text = text, .size = size});
    if (text && size > 0)
        text[status == MILU_OK ? WHOLE_LENGTH + count : 0] = '\0';
    return status;
}

static milu_status to_file(milu_context *handle, const void *arguments) {
    const struct digits_call *call = arguments;
    struct context *context = &handle->context;
    struct digits_request request;
    struct output output;
    TRY(begin(handle, &request, call->count));
    TRY(handle_require(handle, call->path != NULL, "the path"));
    request.output = call->path;
    request.output_bytes = WHOLE_LENGTH + call->count;
    TRY(digits_plan(context, &(struct plan_needs){0}, &request));
    TRY(output_init(context, &output, call->path, request.output_bytes));
    milu_status status =
        compute(handle, &request, (struct text_sink){.write = write_file, .output = &output});
    output_clear(&output);
    return status;
}

milu_status milu_digits_to_file(milu_context *handle, const char *path, uint64_t count) {
    return call_library(handle, to_file, &(struct digits_call){.count = count, .path = path});
}

static milu_status to_callback(milu_context *handle, const void *arguments) {
    const struct digits_call *call = arguments;
    struct digits_request request;
    TRY(begin(handle, &request, call->count));
    TRY(handle_require(handle, call->writer != NULL, "the callback"));
    return compute(
        handle, &request,
        (struct text_sink){.write = write_callback, .writer = call->writer, .user = call->user});
}

milu_status milu_digits_to_callback(milu_context *handle, milu_writer *writer, void *user,
                                    uint64_t count) {
    return call_library(handle, to_callback,
                        &(struct digits_call){.count = count, .writer = writer, .user = user});
}
