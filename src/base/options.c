#include "base/options.h"

#include <string.h>

#include "base/os/machine.h"

#define FIELD(name) offsetof(struct compute_options, name)

// clang-format off
const struct option compute_option_table[COMPUTE_OPTION_IDS] = {
    [OPTION_DEVICE] = {"--device", "D", VALUE_DEVICE, 0, FIELD(device), 0, 0,
        "auto (default), cpu, gpu, gpu:0,1 or opencl[:I]"},
    [OPTION_THREADS] = {"--threads", "T", VALUE_COUNT, 0, FIELD(threads), 1, MACHINE_THREADS_MAX,
        "CPU threads (default: all that are allowed)"},
    [OPTION_ISA] = {"--isa", "auto|" ISA_NAMES, VALUE_WORD, 0, FIELD(isa), 0, 0,
        "CPU instruction set (default: the widest)"},
    [OPTION_MEMORY] = {"--memory", "BYTES", VALUE_BYTES, 0, FIELD(memory), 1, UINT64_MAX,
        "Cap the resident size of the process"},
    [OPTION_GPU_MEMORY] = {"--gpu-memory", "BYTES", VALUE_BYTES, 0, FIELD(gpu_memory), 1, UINT64_MAX,
        "Cap the memory used on each card"},
    [OPTION_GRID] = {"--grid", "G", VALUE_COUNT, 0, FIELD(grid), 1, INT32_MAX,
        "GPU blocks in a launch"},
    [OPTION_BLOCK] = {"--block", "B", VALUE_COUNT, 0, FIELD(block), 1, INT32_MAX,
        "GPU threads in a block"},
    [OPTION_BASE] = {"--base", "10|16", VALUE_CHOICE, 0, FIELD(hexadecimal), 0, 0,
        "Base of the digits (default: 10)"},
    [OPTION_SCRATCH] = {"--scratch", "DIR", VALUE_FOLDERS, 0, FIELD(scratch), 0, 0,
        "Spill and checkpoint here; repeat for more drives"},
    [OPTION_SEED] = {"--seed", "S", VALUE_COUNT, 0, FIELD(seed), 0, UINT64_MAX,
        "Seed of the random numbers"},
    [OPTION_INJECT_FAULT] = {"--inject-fault", "block|series|divide|convert|write", VALUE_WORD, 0,
        FIELD(fault), 0, 0, "Flip one bit in that phase, to watch a check fire"},
    [OPTION_CONSTANT] = {"--constant", "NAME", VALUE_TEXT, 0, FIELD(constant), 0, 0,
        "Which number (default: pi)"},
    [OPTION_FORMULA] = {"--formula", "first|second", VALUE_CHOICE, 0, FIELD(second_formula), 0, 0,
        "The second is independent, to confirm the first"},
};
// clang-format on

static enum device_kind implied_kind(const struct compute_options *options) {
    if (options->device.given)
        return options->device.choice.kind;
    if (options->grid || options->block)
        return DEVICE_GPU;
    return options->threads || options->isa ? DEVICE_CPU : DEVICE_AUTO;
}

static milu_status choose_isa(struct context *context, const char *name) {
    context->isa = isa_best();
    if (!name || strcmp(name, "auto") == 0)
        return MILU_OK;
    for (enum isa isa = 0; isa < ISA_COUNT; isa++) {
        if (strcmp(name, isa_name(isa)) == 0 && isa_runs(isa)) {
            context->isa = isa;
            return MILU_OK;
        }
    }
    return context_fail(context, MILU_DEVICE, "this CPU does not run %s; use --isa %s", name,
                        isa_name(isa_best()));
}

milu_status options_configure(struct context *context, const struct compute_options *options) {
    context->device = options->device.choice;
    context->device.kind = implied_kind(options);
    context->device.grid = options->grid;
    context->device.block = options->block;
    if (context->device.kind == DEVICE_CPU && (options->grid || options->block))
        return context_fail(context, MILU_INVALID,
                            "--grid and --block shape GPU launches; with cpu use --threads");

    context->threads = options->threads ? (int)options->threads : machine_threads();
    return choose_isa(context, options->isa);
}
