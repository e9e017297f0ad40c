/* OpenCL devices, numbered from 0 across all platforms. The library is loaded on the first call. */
#ifndef MILU_SUM_OPENCL_DEVICE_H
#define MILU_SUM_OPENCL_DEVICE_H

#include "sum/launch.h"

enum { OPENCL_DEVICES_MAX = 64, OPENCL_TEXT_BYTES = 256 };

struct opencl_device {
    void *id;
    char name[OPENCL_TEXT_BYTES], platform[OPENCL_TEXT_BYTES];
    char version[OPENCL_TEXT_BYTES], driver[OPENCL_TEXT_BYTES];
    bool gpu, doubles;
    const char *unusable; /* why, or NULL */
    uint64_t compute_units, block_max, memory_bytes;
};

struct opencl_devices {
    int count;
    struct opencl_device entries[OPENCL_DEVICES_MAX];
};

/* At least one, or MILU_DEVICE with the reason. */
milu_status opencl_list(struct context *context, struct opencl_devices *devices);

/* Of use only where opencl_list succeeds. */
extern const struct launcher launcher_opencl;

bool opencl_needs_doubles(enum sum_formula formula);

/* Device `index`, or for -1 the best that can run the formula: a GPU if there is one. */
milu_status opencl_choose(struct context *context, struct opencl_device *device,
                          const struct opencl_devices *devices, int index,
                          enum sum_formula formula);

#endif
