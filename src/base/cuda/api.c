#include "base/cuda/api.h"

#ifdef MILU_HAVE_CUDA
const struct cuda_api *cuda_api = &cuda_driver;
#else
const struct cuda_api *cuda_api;
#endif

milu_status cuda_check(struct context *context, cuda_error error, const char *doing) {
    if (error == CUDA_OK)
        return MILU_OK;
    if (error == CUDA_NO_MEMORY)
        return context_fail(context, MILU_NO_MEMORY,
                            "the card ran out of memory while %s; close other programs that use it",
                            doing);
    if (error == CUDA_NO_KERNEL_IMAGE)
        return context_fail(context, MILU_DEVICE,
                            "this milu has no code for the card, only for %s; use --device cpu, or "
                            "build milu with CMAKE_CUDA_ARCHITECTURES=native",
                            cuda_api->architectures);
    if (error == CUDA_UNSUPPORTED_PTX)
        return context_fail(context, MILU_DEVICE,
                            "the NVIDIA driver is too old to compile this milu's kernels for the "
                            "card; update it to one for CUDA %d.%d",
                            cuda_api->toolkit_version / 1000,
                            cuda_api->toolkit_version % 1000 / 10);
    return context_fail(context, MILU_DEVICE, "CUDA failed while %s: %s; see milu devices", doing,
                        cuda_api->error_text(error));
}

milu_status cuda_load(struct context *context, cuda_kernel *kernel, struct cuda_image *image,
                      const char *name) {
    cuda_error error = cuda_api->kernel_load(kernel, image, name);
    if (error == CUDA_NOT_FOUND)
        return context_fail(context, MILU_DEVICE,
                            "this milu lacks the kernel %s; install or build it again", name);
    return cuda_check(context, error, "loading a kernel");
}

milu_status cuda_finish(struct context *context, cuda_error queued, cuda_stream stream,
                        const char *doing) {
    TRY(cuda_check(context, queued, doing));
    return cuda_check(context, cuda_api->stream_synchronize(stream), doing);
}
