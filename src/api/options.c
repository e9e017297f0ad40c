/* milu_set: the options of base/options.h, under their names without the dashes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/call.h"
#include "base/os/libc.h"
#include "constants/constants.h"

/* Setting "scratch" replaces its value, so further folders come under a name of their own. */
#define ADD_SCRATCH "add-scratch"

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
    for (int i = 0; i < FOLDERS_MAX && handle->added_scratch[i]; i++)
        TRY(option_parse(context, &options, &compute_option_table[OPTION_SCRATCH],
                         handle->added_scratch[i]));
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

/* Puts a copy of `value`, which may be NULL, in one of the handle's texts. */
static milu_status replace(milu_context *handle, char **text, const char *value) {
    char *copy = value ? strdup(value) : NULL;
    if (value && !copy)
        return context_fail(&handle->context, MILU_NO_MEMORY,
                            "out of memory; close other programs");
    char *old = *text;
    *text = copy;
    milu_status status = apply_options(handle);
    if (status != MILU_OK)
        *text = old;
    free(status == MILU_OK ? old : copy);
    return status;
}

static milu_status add_scratch(milu_context *handle, const char *folder) {
    char **vacant = handle->added_scratch;
    if (handle->options.scratch.count == FOLDERS_MAX)
        return context_fail(&handle->context, MILU_INVALID,
                            "there are %d scratch folders already; give no more", FOLDERS_MAX);
    while (*vacant)
        vacant++;
    return replace(handle, vacant, folder);
}

/* Leaves `folder` as the only one, or none if it is NULL. */
static milu_status reset_scratch(milu_context *handle, const char *folder) {
    char *added[FOLDERS_MAX];
    memcpy(added, handle->added_scratch, sizeof added);
    memset(handle->added_scratch, 0, sizeof added);
    milu_status status = replace(handle, &handle->texts[OPTION_SCRATCH], folder);
    if (status != MILU_OK)
        memcpy(handle->added_scratch, added, sizeof added);
    for (int i = 0; i < FOLDERS_MAX && status == MILU_OK; i++)
        free(added[i]);
    return status;
}

static milu_status set(milu_context *handle, const void *arguments) {
    const struct setting *setting = arguments;
    const char *name = setting->name, *value = setting->value;
    struct context *context = &handle->context;
    TRY(handle_require(handle, name != NULL, "the option's name"));
    bool adds = strcmp(name, ADD_SCRATCH) == 0;
    int id = OPTION_SCRATCH;
    if (!adds)
        TRY(find(context, &id, name));
    if (value && !*value)
        return context_fail(context, MILU_INVALID, "the value of %s is empty; give %s", name,
                            compute_option_table[id].value);
    if (adds)
        return value ? add_scratch(handle, value) : reset_scratch(handle, handle->texts[id]);
    return id == OPTION_SCRATCH ? reset_scratch(handle, value)
                                : replace(handle, &handle->texts[id], value);
}

void handle_clear_options(milu_context *handle) {
    for (int id = 0; id < COMPUTE_OPTION_IDS; id++)
        free(handle->texts[id]);
    for (int i = 0; i < FOLDERS_MAX; i++)
        free(handle->added_scratch[i]);
}

milu_status milu_set(milu_context *handle, const char *name, const char *value) {
    return call_library(handle, set, &(struct setting){name, value});
}
