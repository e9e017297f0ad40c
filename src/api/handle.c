#include "api/handle.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/call.h"

const char *milu_version(void) {
    return MILU_VERSION;
}

const char *milu_status_text(milu_status status) {
    static const char *const texts[] = {
        [MILU_OK] = "success",
        [MILU_WRONG] = "a check failed",
        [MILU_INVALID] = "invalid argument",
        [MILU_NO_MEMORY] = "out of memory or disk space",
        [MILU_IO] = "reading or writing failed",
        [MILU_DEVICE] = "a device is missing or failed",
        [MILU_CANCELLED] = "cancelled",
        [MILU_CLOSED] = "the reader stopped",
    };
    return (unsigned)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}

milu_context *milu_create(void) {
    milu_context *handle = calloc(1, sizeof *handle);
    if (!handle)
        return NULL;
    context_init(&handle->context);
    handle->context.pool = &handle->pool;
    if (milu_set(handle, "device", NULL) == MILU_OK) /* any milu_set fills in the defaults */
        return handle;
    free(handle);
    return NULL;
}

static milu_status release(milu_context *handle, const void *arguments) {
    (void)arguments;
    integer_cache_clear(&handle->integers);
    thread_pool_clear(&handle->pool);
    return MILU_OK;
}

void milu_destroy(milu_context *handle) {
    if (!handle)
        return;
    if (call_library(handle, release, NULL) != MILU_OK) /* if no spare stack can be had */
        release(handle, NULL);
    stack_clear(&handle->stack);
    handle_clear_options(handle);
    free(handle);
}

const char *milu_message(const milu_context *handle) {
    return handle->context.message;
}

const char *milu_fact(const milu_context *handle, const char *name) {
    for (int i = 0; name && i < handle->fact_count; i++)
        if (strcmp(handle->facts[i].name, name) == 0)
            return handle->facts[i].text;
    return NULL;
}

struct report {
    const milu_context *handle;
    const char *phase;
    double done;
};

static void deliver_report(void *self) {
    const struct report *report = self;
    report->handle->progress(report->handle->progress_user, report->phase, report->done);
}

static void report_to_host(void *handle, const char *phase, double done) {
    call_host(handle, deliver_report, &(struct report){handle, phase, done});
}

void milu_on_progress(milu_context *handle, milu_progress *progress, void *user) {
    handle->progress = progress;
    handle->progress_user = user;
    handle->context.progress = progress ? report_to_host : NULL;
    handle->context.listener = handle;
}

void milu_cancel(milu_context *handle) {
    handle->cancel_asked = true;
    context_cancel(&handle->context);
}

void milu_resume(milu_context *handle) {
    handle->cancel_asked = false;
}

milu_status handle_begin(milu_context *handle) {
    handle->fact_count = 0;
    integer_cache_clear(&handle->integers);
    return context_poll(&handle->context);
}

void handle_set_fact(milu_context *handle, const char *name, const char *format, ...) {
    struct fact *fact = &handle->facts[handle->fact_count++];
    fact->name = name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fact->text, sizeof fact->text, format, arguments);
    va_end(arguments);
}
