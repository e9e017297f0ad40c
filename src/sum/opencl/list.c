#include <CL/cl_ext.h>
#include <string.h>

#include "base/word.h"
#include "sum/opencl/library.h"
#include "sum/opencl_device.h"

enum { PLATFORMS_MAX = 16 };

static const char *why_unusable(const struct opencl_device *device, bool available, bool compiler,
                                bool little_endian) {
    if (!available)
        return "its driver reports it as not available";
    if (!compiler)
        return "its driver has no compiler";
    if (!little_endian)
        return "it is big-endian";
    if (strncmp(device->version, "OpenCL 1.0", strlen("OpenCL 1.0")) == 0)
        return "it has only OpenCL 1.0";
    return NULL;
}

static void describe(const struct opencl *cl, struct opencl_device *device, cl_platform_id platform,
                     cl_device_id id) {
    *device = (struct opencl_device){.id = id};
    cl_device_type type = 0;
    cl_uint compute_units = 0;
    cl_bool available = false, compiler = false, little_endian = false;
    size_t block_max = 0;
#define READ(what, to) (cl->clGetDeviceInfo(id, what, sizeof(to), &(to), NULL) == CL_SUCCESS)
    bool known = cl->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof device->platform,
                                       device->platform, NULL) == CL_SUCCESS &&
                 READ(CL_DEVICE_NAME, device->name) && READ(CL_DEVICE_VERSION, device->version) &&
                 READ(CL_DRIVER_VERSION, device->driver) && READ(CL_DEVICE_TYPE, type) &&
                 READ(CL_DEVICE_MAX_COMPUTE_UNITS, compute_units) &&
                 READ(CL_DEVICE_MAX_WORK_GROUP_SIZE, block_max) &&
                 READ(CL_DEVICE_GLOBAL_MEM_SIZE, device->memory_bytes) &&
                 READ(CL_DEVICE_AVAILABLE, available) &&
                 READ(CL_DEVICE_COMPILER_AVAILABLE, compiler) &&
                 READ(CL_DEVICE_ENDIAN_LITTLE, little_endian);
    cl_device_fp_config doubles = 0; /* before OpenCL 1.2, a device without them refuses to say */
    device->doubles = READ(CL_DEVICE_DOUBLE_FP_CONFIG, doubles) && doubles != 0;
    device->gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    device->compute_units = compute_units;
    device->block_max = block_max;
    device->unusable = known ? why_unusable(device, available, compiler, little_endian)
                             : "its driver fails to describe it";
}

/* A platform that cannot list its devices, such as a driver whose card is gone, hides no other. */
milu_status opencl_list(struct context *context, struct opencl_devices *devices) {
    struct opencl cl;
    devices->count = 0;
    TRY(opencl_load(context, &cl));
    cl_platform_id platforms[PLATFORMS_MAX];
    cl_uint platform_count = 0;
    cl_int error = cl.clGetPlatformIDs(PLATFORMS_MAX, platforms, &platform_count);
    if (error != CL_PLATFORM_NOT_FOUND_KHR)
        TRY(opencl_check(context, error, "listing the platforms"));
    for (cl_uint p = 0; p < word_min(platform_count, PLATFORMS_MAX); p++) {
        cl_device_id ids[OPENCL_DEVICES_MAX];
        cl_uint count;
        if (cl.clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, OPENCL_DEVICES_MAX, ids, &count))
            continue;
        for (cl_uint i = 0; i < count && devices->count < OPENCL_DEVICES_MAX; i++)
            describe(&cl, &devices->entries[devices->count++], platforms[p], ids[i]);
    }
    if (devices->count == 0)
        return context_fail(
            context, MILU_DEVICE,
            "no OpenCL driver has a device; install your card's, or use --device cpu");
    return MILU_OK;
}
