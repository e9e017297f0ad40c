#include "sum/opencl_device.h"

bool opencl_needs_doubles(enum sum_formula formula) {
    return formula != SUM_BELLARD && formula != SUM_MONTECARLO;
}

static int merit(const struct opencl_device *device, enum sum_formula formula) {
    if (device->unusable)
        return 0;
    return opencl_needs_doubles(formula) && !device->doubles ? 1 : 2 + device->gpu;
}

milu_status opencl_choose(struct context *context, struct opencl_device *device,
                          const struct opencl_devices *devices, int index,
                          enum sum_formula formula) {
    if (index >= devices->count)
        return context_fail(context, MILU_DEVICE,
                            "there is no OpenCL device %d, the last is %d; see milu devices", index,
                            devices->count - 1);
    *device = devices->entries[index < 0 ? 0 : index];
    for (int i = 1; index < 0 && i < devices->count; i++)
        if (merit(&devices->entries[i], formula) > merit(device, formula))
            *device = devices->entries[i];
    if (device->unusable)
        return context_fail(context, MILU_DEVICE, "%s cannot be used: %s; see milu devices",
                            device->name, device->unusable);
    if (opencl_needs_doubles(formula) && !device->doubles)
        return context_fail(context, MILU_DEVICE,
                            "%s has no doubles, which %s needs; use another device, or montecarlo",
                            device->name, sum_formula_name(formula));
    return MILU_OK;
}

#ifndef MILU_HAVE_OPENCL
const struct launcher launcher_opencl = {0};

milu_status opencl_list(struct context *context, struct opencl_devices *devices) {
    devices->count = 0;
    return context_fail(context, MILU_DEVICE,
                        "this milu was built without OpenCL; install its headers and build again, "
                        "or use --device cpu");
}
#endif
