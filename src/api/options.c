#include <stdlib.h>
#include <string.h>

#include "api/call.h"
#include "apps/cli/device.h"

static const enum option_id offered[] = {
    OPTION_DEVICE, OPTION_THREADS, OPTION_ISA,     OPTION_MEMORY, OPTION_GPU_MEMORY,   OPTION_GRID,
    OPTION_BLOCK,  OPTION_BASE,    OPTION_SCRATCH, OPTION_SEED,   OPTION_INJECT_FAULT, OPTION_END};

static const char *bare_name(enum option_id id) {
    return option_table[id].name + strlen("--");
}

static milu_status find(struct context *context, enum option_id *found, const char *name) {
    char known[256];
    char *end = known;
    for (const enum option_id *id = offered; *id; id++) {
        *found = *id;
        if (strcmp(name, bare_name(*id)) == 0)
            return MILU_OK;
        end = stpcpy(stpcpy(end, id == offered ? "" : ", "), bare_name(*id));
    }
    return context_fail(context, MILU_INVALID, "'%.200s' is not an option; choose from %s", name,
                        known);
}

/* Options bear on each other, so all are read afresh, and nothing changes unless all are good. */
static milu_status read_all(milu_context *handle) {
    struct context *context = &handle->context;
    struct option_values options = {0};
    for (const enum option_id *id = offered; *id; id++)
        if (handle->texts[*id])
            TRY(option_set(context, &options, *id, handle->texts[*id]));
    struct context trial;
    context_init(&trial);
    milu_status status = device_configure(&trial, &options);
    if (status != MILU_OK)
        return context_fail(context, status, "%s", trial.message);
    mul_cache_clear(&handle->mul);
    if (trial.threads < context->threads)
        thread_pool_clear(&handle->pool);
    handle->options = options;
    context->device = trial.device;
    context->threads = trial.threads;
    context->isa = trial.isa;
    mul_cache_init(&handle->mul, context, options.memory, options.gpu_memory);
    return MILU_OK;
}

struct setting {
    const char *name, *value;
};

static milu_status set(milu_context *handle, const void *arguments) {
    const struct setting *setting = arguments;
    const char *name = setting->name, *value = setting->value;
    struct context *context = &handle->context;
    enum option_id id = OPTION_END;
    TRY(handle_require(handle, name != NULL, "the option's name"));
    TRY(find(context, &id, name));
    if (value && !*value)
        return context_fail(context, MILU_INVALID, "the value of %s is empty; give %s", name,
                            option_table[id].value);
    char *copy = value ? strdup(value) : NULL;
    if (value && !copy)
        return context_fail(context, MILU_NO_MEMORY, "out of memory; close other programs");
    char *old = handle->texts[id];
    handle->texts[id] = copy;
    milu_status status = read_all(handle);
    if (status != MILU_OK)
        handle->texts[id] = old;
    free(status == MILU_OK ? old : copy);
    return status;
}

milu_status milu_set(milu_context *handle, const char *name, const char *value) {
    return call_library(handle, set, &(struct setting){name, value});
}
