#include "api/sink.h"

#include <string.h>

#include "base/os/clock.h"
#include "base/word.h"

struct ycd_shape sink_ycd_shape(const struct sink_target *target,
                                const struct digits_request *request) {
    uint64_t block_size = target->block_size ? target->block_size : request->digits;
    return (struct ycd_shape){target->path,
                              request->digits,
                              block_size,
                              request->base,
                              request->constant->integer_part,
                              target->names_block};
}

uint64_t sink_file_count(const struct sink_target *target, const struct digits_request *request) {
    struct ycd_shape shape = sink_ycd_shape(target, request);
    return target->format == SINK_YCD ? ycd_block_count(&shape) : 1;
}

struct path sink_file_path(const struct sink_target *target, const struct digits_request *request,
                           uint64_t index) {
    struct ycd_shape shape = sink_ycd_shape(target, request);
    return target->format == SINK_YCD ? ycd_path(&shape, index) : path_format("%s", target->path);
}

uint64_t sink_bytes(const struct sink_target *target, const struct digits_request *request) {
    struct ycd_shape shape = sink_ycd_shape(target, request);
    if (target->format == SINK_YCD)
        return ycd_shape_disk_bytes(&shape);
    if (target->format == SINK_GROUPED)
        return grouped_bytes(request->constant->integer_part, request->digits, request->base);
    return integer_text(request->constant->integer_part, request->base).length + request->digits;
}

milu_status sink_probe(struct context *context, const struct sink_target *target,
                       const struct digits_request *request) {
    struct ycd_shape shape = sink_ycd_shape(target, request);
    return target->format == SINK_YCD
               ? ycd_files_probe(context, &shape)
               : output_probe(context, target->path, sink_bytes(target, request));
}

static milu_status write_text(struct sink *sink, const char *text, uint64_t length) {
    const struct sink_target *target = &sink->target;
    uint64_t before = sink->length;
    sink->length += length;
    if (target->path)
        return output_write(sink->context, &sink->output, text, length);
    if (target->write)
        return target->write(target->self, text, length);
    if (before < target->buffer_bytes)
        memcpy(target->buffer + before, text, word_min(length, target->buffer_bytes - before));
    return MILU_OK;
}

static milu_status put(void *self, const char *digits, uint64_t count, uint64_t hash) {
    struct sink *sink = self;
    if (sink->target.format == SINK_YCD)
        return ycd_writer_put(&sink->ycd, digits, count, hash);
    if (sink->target.format == SINK_GROUPED)
        return grouped_put(&sink->grouped, digits, count, hash);
    /* Plain text needs no output check: these are the bytes that `hash` was taken from. */
    if (sink->length == 0)
        TRY(write_text(sink, sink->integer.text, sink->integer.length));
    return write_text(sink, digits, count);
}

static milu_status rewind_sink(void *self) {
    struct sink *sink = self;
    if (sink->target.format == SINK_YCD)
        return ycd_writer_rewind(&sink->ycd);
    if (sink->target.format == SINK_GROUPED)
        return grouped_rewind(&sink->grouped);
    sink->length = 0;
    return sink->has_output ? output_rewind(sink->context, &sink->output) : MILU_OK;
}

static milu_status commit(struct sink *sink) {
    if (sink->target.format == SINK_YCD)
        return ycd_files_commit(&sink->ycd.files);
    if (sink->target.format == SINK_TEXT && sink->target.final_newline)
        TRY(write_text(sink, "\n", 1));
    return sink->has_output ? output_commit(sink->context, &sink->output) : MILU_OK;
}

static milu_status finish(void *self, const struct digits_result *result) {
    (void)result;
    struct sink *sink = self;
    double started = clock_seconds();
    milu_status status = commit(sink);
    sink->commit_seconds = clock_seconds() - started;
    return status;
}

static milu_status open_path(struct sink *sink, const struct digits_request *request) {
    const struct sink_target *target = &sink->target;
    struct ycd_shape shape = sink_ycd_shape(target, request);
    if (target->format == SINK_YCD)
        return ycd_writer_init(sink->context, &sink->ycd, &shape);
    TRY(output_init(sink->context, &sink->output, target->path, sink_bytes(target, request)));
    sink->has_output = true;
    if (target->format == SINK_TEXT)
        return MILU_OK;
    return grouped_init(sink->context, &sink->grouped, &sink->output,
                        request->constant->integer_part, request->digits, request->base);
}

milu_status sink_init(struct context *context, struct sink *sink, const struct sink_target *target,
                      const struct digits_request *request) {
    *sink = (struct sink){
        .context = context,
        .target = *target,
        .calls = {.put = put, .rewind = rewind_sink, .finish = finish, .self = sink},
        .integer = integer_text(request->constant->integer_part, request->base),
    };
    milu_status status = target->path ? open_path(sink, request) : MILU_OK;
    if (target->write || sink->output.in_place) /* callbacks and pipes cannot rewind */
        sink->calls.rewind = NULL;
    if (status != MILU_OK)
        sink_clear(sink);
    return status;
}

const struct digit_sink *sink_calls(const struct sink *sink) {
    const struct sink_target *target = &sink->target;
    return target->path || target->buffer || target->write ? &sink->calls : NULL;
}

milu_status sink_release_cache(struct sink *sink) {
    return output_release_cache(sink->context,
                                sink->has_output ? &sink->output : sink->ycd.files.current);
}

void sink_clear(struct sink *sink) {
    ycd_writer_clear(&sink->ycd);
    grouped_clear(&sink->grouped);
    if (sink->has_output)
        output_clear(&sink->output);
}
