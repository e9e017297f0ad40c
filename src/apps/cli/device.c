#include "apps/cli/device.h"

#include <string.h>

#include "base/os/machine.h"

static const char *const kind_names[] = {
    [DEVICE_AUTO] = "auto", [DEVICE_CPU] = "cpu", [DEVICE_GPU] = "gpu", [DEVICE_OPENCL] = "opencl"};

const char *device_kind_name(enum device_kind kind) {
    return kind_names[kind];
}

static bool parse_indices(struct context *context, struct device_choice *device, const char *text) {
    int most = device->kind == DEVICE_GPU ? DEVICE_WORKERS_MAX : device->kind == DEVICE_OPENCL;
    struct count_list list;
    if (count_parse_list(context, &list, text) != MILU_OK || list.length > most)
        return false;
    for (; device->workers < list.length; device->workers++) {
        if (list.entries[device->workers] > INT32_MAX)
            return false;
        device->index[device->workers] = (int)list.entries[device->workers];
    }
    return true;
}

milu_status device_parse(struct context *context, struct device_choice *device, const char *text) {
    size_t length = strcspn(text, ":");
    for (enum device_kind kind = DEVICE_AUTO; kind <= DEVICE_OPENCL; kind++) {
        *device = (struct device_choice){.kind = kind};
        if (strlen(kind_names[kind]) == length && strncmp(text, kind_names[kind], length) == 0 &&
            (!text[length] || parse_indices(context, device, text + length + 1)))
            return MILU_OK;
    }
    return context_fail(context, MILU_INVALID,
                        "'%.200s' is not a device; use auto, cpu, gpu, gpu:0,1 or opencl[:I]",
                        text);
}

static enum device_kind implied_kind(const struct option_values *options) {
    if (options->given[OPTION_DEVICE])
        return options->device.kind;
    if (options->grid || options->block)
        return DEVICE_GPU;
    return options->threads || options->given[OPTION_ISA] ? DEVICE_CPU : DEVICE_AUTO;
}

milu_status device_configure(struct context *context, const struct option_values *options) {
    context->device = options->device;
    context->device.kind = implied_kind(options);
    context->device.grid = options->grid;
    context->device.block = options->block;
    if (context->device.kind == DEVICE_CPU && (options->grid || options->block))
        return context_fail(context, MILU_INVALID,
                            "--grid and --block shape GPU launches; with cpu use --threads");

    context->threads = options->threads ? (int)options->threads : machine_threads();
    enum isa isa = options->isa ? (enum isa)(options->isa - 1) : isa_best();
    if (isa > isa_best())
        return context_fail(context, MILU_DEVICE, "this CPU does not run %s; use --isa %s",
                            isa_name(isa), isa_name(isa_best()));
    context->isa = isa;
    return MILU_OK;
}
