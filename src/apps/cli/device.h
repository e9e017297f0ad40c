/* From --device, --threads, --isa, --grid and --block to a context. */
#ifndef MILU_APPS_CLI_DEVICE_H
#define MILU_APPS_CLI_DEVICE_H

#include "apps/cli/options.h"

/* auto, cpu, gpu, gpu:0,1, opencl or opencl:1. Whether the device exists is the library's concern.
 */
milu_status device_parse(struct context *context, struct device_choice *device, const char *text);

const char *device_kind_name(enum device_kind kind);

/* Sets the context's device, threads and instruction set, with the defaults filled in. */
milu_status device_configure(struct context *context, const struct option_values *options);

#endif
