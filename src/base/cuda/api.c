#include "base/cuda/api.h"

#ifdef MILU_HAVE_CUDA
const struct cuda_api *cuda_api = &cuda_runtime;
#else
const struct cuda_api *cuda_api;
#endif

milu_status cuda_check(struct context *context, cuda_error error, const char *doing) {
    if (error == CUDA_OK)
        return MILU_OK;
    const char *text = cuda_api->error_take(error);
    if (error == CUDA_NO_MEMORY)
        return context_fail(context, MILU_NO_MEMORY,
                            "the card ran out of memory while %s; close other programs that use it",
                            doing);
    if (error == CUDA_NO_KERNEL_IMAGE || error == CUDA_UNSUPPORTED_PTX)
        return context_fail(context, MILU_DEVICE,
                            "this build has no code that the card and its driver run; build again "
                            "with CMAKE_CUDA_ARCHITECTURES=native");
    return context_fail(context, MILU_DEVICE, "CUDA failed while %s: %s; see milu devices", doing,
                        text);
}

milu_status cuda_finish(struct context *context, cuda_error queued, cuda_stream stream,
                        const char *doing) {
    TRY(cuda_check(context, queued, doing));
    return cuda_check(context, cuda_api->stream_synchronize(stream), doing);
}
