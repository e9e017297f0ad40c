#include "sum/opencl/library.h"

#include "base/os/fork.h"
#include "base/os/library.h"

static void *find(void *library, const char *name, const char **missing) {
    void *function = library_function(library, name);
    if (!function)
        *missing = name;
    return function;
}

milu_status opencl_load(struct context *context, struct opencl *cl) {
    static struct fork_mark loaded;
    if (fork_mark_is_inherited(&loaded))
        return context_fail(context, MILU_DEVICE,
                            "OpenCL was started before this process was forked; fork first, or use "
                            "the CPU");
    void *library = library_open(LIBRARY_OPENCL);
    if (!library)
        return context_fail(context, MILU_DEVICE,
                            "there is no " LIBRARY_OPENCL "; " ADVICE_NO_OPENCL
                            ", or use --device cpu");
    fork_mark_set(&loaded);
    const char *missing = NULL;
#define LOAD(name) cl->name = (__typeof__(cl->name))find(library, #name, &missing);
    OPENCL_FUNCTIONS(LOAD)
    if (missing)
        return context_fail(context, MILU_DEVICE, LIBRARY_OPENCL " lacks %s; install a newer one",
                            missing);
    return MILU_OK;
}

milu_status opencl_check(struct context *context, cl_int error, const char *doing) {
    if (error == CL_SUCCESS)
        return MILU_OK;
    if (error == CL_OUT_OF_HOST_MEMORY || error == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        return context_fail(context, MILU_NO_MEMORY,
                            "OpenCL ran out of memory while %s; close other programs", doing);
    return context_fail(context, MILU_DEVICE,
                        "OpenCL failed with error %d while %s; see milu devices", error, doing);
}
