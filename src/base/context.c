#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>

const char *device_kind_name(enum device_kind kind) {
    static const char *const names[] = {[DEVICE_AUTO] = "auto",
                                        [DEVICE_CPU] = "cpu",
                                        [DEVICE_GPU] = "gpu",
                                        [DEVICE_OPENCL] = "opencl"};
    return names[kind];
}

void context_init(struct context *context) {
    *context = (struct context){.device.kind = DEVICE_CPU, .threads = 1, .isa = isa_best()};
}

#undef context_fail
milu_status context_fail(struct context *context, milu_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->message, sizeof context->message, format, arguments);
    va_end(arguments);
    return status;
}

void context_report(struct context *context, const char *phase, double done) {
    if (context->progress)
        context->progress(context->listener, phase, done);
}

void context_log(const struct context *context, const char *format, ...) {
    if (!context->log.write)
        return;
    char text[CONTEXT_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    context->log.write(context->log.self, text);
}

milu_status context_poll(struct context *context) {
    if (context_cancelled(context))
        return context_fail(context, MILU_CANCELLED, "interrupted");
    return MILU_OK;
}
