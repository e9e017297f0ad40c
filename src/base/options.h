/* The options of a computation, which milu_set and the command line both take.
 *
 * To add one, give it an id and a field here, and a row in options.c. The library then accepts it,
 * and so does each command that lists its id. api/request.h turns the values into a request. */
#ifndef MILU_BASE_OPTIONS_H
#define MILU_BASE_OPTIONS_H

#include "base/option_parser.h"

/* apps/cli/options.h continues the numbering. */
enum {
    OPTION_END, /* closes a list of ids */
    OPTION_DEVICE,
    OPTION_THREADS,
    OPTION_ISA,
    OPTION_MEMORY,
    OPTION_GPU_MEMORY,
    OPTION_GRID,
    OPTION_BLOCK,
    OPTION_BASE,
    OPTION_SCRATCH,
    OPTION_SEED,
    OPTION_INJECT_FAULT,
    OPTION_CONSTANT,
    OPTION_FORMULA,
    COMPUTE_OPTION_IDS
};

/* An option that was not given is zero. */
struct compute_options {
    struct device_option device;
    uint64_t threads, memory, gpu_memory, grid, block, seed;
    int hexadecimal;    /* --base: 0 or 1 */
    int second_formula; /* --formula: 0 or 1 */
    const char *isa, *constant, *fault;
    struct folders scratch;
};

extern const struct option compute_option_table[COMPUTE_OPTION_IDS];

/* Sets the context's device, threads and instruction set, with the defaults filled in. */
milu_status options_configure(struct context *context, const struct compute_options *options);

#endif
