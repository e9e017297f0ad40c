#include "base/os/child.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/clock.h"
#include "base/os/native.h"

/* The wait between two looks at the child grows with its age, so that its time is accurate. */
static const double poll_share = 0.005, poll_seconds_min = 2e-5, poll_seconds_max = 0.01;

/* Once it is asked to stop, the time that a launcher gets to take its ranks down. One that fills
 * memory with its output gets less. */
static const double grace_seconds = 3, flood_grace_seconds = 0.5;

static bool is_flooded(const int *streams) {
    struct file_info output = {0}, errors = {0};
    file_info(&output, streams[1]);
    file_info(&errors, streams[2]);
    return output.bytes + errors.bytes > CHILD_OUTPUT_BYTES_MAX;
}

static void await(struct context *context, struct child *child, const struct native_child *native,
                  const struct child_request *request, double started) {
    double stopped = 0;
    while (native_child_is_running(native)) {
        double age = clock_seconds() - started;
        if (!stopped) {
            child->flooded = is_flooded(native->streams);
            child->timed_out = age > request->limit_seconds || context_cancelled(context);
            stopped = child->flooded || child->timed_out ? age : 0;
            if (stopped)
                native_child_stop(native, false);
        } else if (age - stopped > (child->flooded ? flood_grace_seconds : grace_seconds)) {
            native_child_stop(native, true);
        }
        clock_sleep(fmin(fmax(poll_share * age, poll_seconds_min), poll_seconds_max));
    }
    child->seconds = clock_seconds() - started;
    child->code = native_child_finish(native);
}

/* The streams are files, so that neither side can block on a pipe. */
static int make_streams(int *streams, const char *input) {
    int error = 0;
    for (int i = 0; i < CHILD_STREAMS && !error; i++)
        error = native_child_stream(&streams[i]);
    if (!error)
        error = file_write_at(streams[0], input, strlen(input), 0);
    return error ? error : file_seek(streams[0], 0);
}

static milu_status run(struct context *context, struct child *child, struct native_child *native,
                       const struct child_request *request) {
    const char *name = request->words[0];
    int *streams = native->streams;
    int error = make_streams(streams, request->input ? request->input : "");
    if (error)
        return context_fail(context, MILU_IO, "cannot make streams for %.200s: %s", name,
                            strerror(error));
    double started = clock_seconds();
    error = native_child_start(native, request);
    if (error)
        return context_fail(context, MILU_DEVICE, "cannot start %.200s: %s", name, strerror(error));
    await(context, child, native, request, started);
    TRY(context_poll(context));
    uint64_t bytes;
    if (file_read_text(streams[1], &child->output, &child->output_bytes, CHILD_OUTPUT_BYTES_MAX) ||
        file_read_text(streams[2], &child->errors, &bytes, CHILD_OUTPUT_BYTES_MAX))
        return context_fail(context, MILU_NO_MEMORY, "no memory for what %.200s wrote", name);
    return MILU_OK;
}

milu_status child_run(struct context *context, struct child *child, struct child_request request) {
    *child = (struct child){0};
    struct native_child native = {.streams = {FILE_NONE, FILE_NONE, FILE_NONE}};
    milu_status status = run(context, child, &native, &request);
    for (int i = 0; i < CHILD_STREAMS; i++)
        file_close(native.streams[i]);
    return status;
}

void child_clear(struct child *child) {
    free(child->output);
    free(child->errors);
}
