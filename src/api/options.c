/* milu_set: the options of base/options.h, under their names without the dashes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/call.h"
#include "base/os/libc.h"
#include "constants/constants.h"

static milu_status find(struct context *context, int *id, const char *name) {
    char known[CONTEXT_MESSAGE_BYTES / 2] = "";
    for (*id = OPTION_END + 1; *id < COMPUTE_OPTION_IDS; ++*id) {
        const char *bare_name = compute_option_table[*id].name + strlen("--");
        if (strcmp(name, bare_name) == 0)
            return MILU_OK;
        size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, "%s%s", length ? ", " : "", bare_name);
    }
    return context_fail(context, MILU_INVALID, "'%.200s' is not an option; choose from %s", name,
                        known);
}

/* Options depend on each other, as `threads` implies the CPU, so every change parses all of them
 * again. The handle changes only if all are valid. */
static milu_status apply_options(milu_context *handle) {
    struct context *context = &handle->context;
    struct compute_options options = {0};
    for (int id = 0; id < COMPUTE_OPTION_IDS; id++)
        if (handle->texts[id])
            TRY(option_parse(context, &options, &compute_option_table[id], handle->texts[id]));
    /* Only the name: constant and formula may be set in either order. */
    if (options.constant)
        TRY(constant_find(context, &(struct constant){0}, options.constant, false));
    struct context trial;
    context_init(&trial);
    milu_status status = options_configure(&trial, &options);
    if (status != MILU_OK)
        return context_fail(context, status, "%s", trial.message);
    integer_cache_clear(&handle->integers);
    if (trial.threads < context->threads)
        thread_pool_clear(&handle->pool);
    handle->options = options;
    context->device = trial.device;
    context->threads = trial.threads;
    context->isa = trial.isa;
    integer_cache_init(&handle->integers, context, options.memory, options.gpu_memory);
    return MILU_OK;
}

struct setting {
    const char *name, *value;
};

static milu_status set(milu_context *handle, const void *arguments) {
    const struct setting *setting = arguments;
    const char *name = setting->name, *value = setting->value;
    struct context *context = &handle->context;
    int id = OPTION_END;
    TRY(handle_require(handle, name != NULL, "the option's name"));
    TRY(find(context, &id, name));
    if (value && !*value)
        return context_fail(context, MILU_INVALID, "the value of %s is empty; give %s", name,
                            compute_option_table[id].value);
    char *copy = value ? strdup(value) : NULL;
    if (value && !copy)
        return context_fail(context, MILU_NO_MEMORY, "out of memory; close other programs");
    char *old = handle->texts[id];
    handle->texts[id] = copy;
    milu_status status = apply_options(handle);
    if (status != MILU_OK)
        handle->texts[id] = old;
    free(status == MILU_OK ? old : copy);
    return status;
}

milu_status milu_set(milu_context *handle, const char *name, const char *value) {
    return call_library(handle, set, &(struct setting){name, value});
}
