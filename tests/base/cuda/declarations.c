/* Compiles only if base/cuda/functions.h agrees with the toolkit's cuda.h. */
#include <cuda.h>

#include "base/cuda/functions.h"

#define SAME(ours, theirs) _Static_assert((size_t)(ours) == (size_t)(theirs), #theirs)

SAME(CUDA_OK, CUDA_SUCCESS);
SAME(CUDA_INVALID_VALUE, CUDA_ERROR_INVALID_VALUE);
SAME(CUDA_NO_MEMORY, CUDA_ERROR_OUT_OF_MEMORY);
SAME(CUDA_STUB_DRIVER, CUDA_ERROR_STUB_LIBRARY);
SAME(CUDA_NO_CARD, CUDA_ERROR_NO_DEVICE);
SAME(CUDA_NO_KERNEL_IMAGE, CUDA_ERROR_NO_BINARY_FOR_GPU);
SAME(CUDA_UNSUPPORTED_PTX, CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
SAME(CUDA_INCOMPLETE_DRIVER, CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND);
SAME(CUDA_NOT_FOUND, CUDA_ERROR_NOT_FOUND);

SAME(CUDA_CARD_BLOCK_MAX, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
SAME(CUDA_CARD_GRID_MAX, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X);
SAME(CUDA_CARD_SHARED_BYTES, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
SAME(CUDA_CARD_MULTIPROCESSORS, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
SAME(CUDA_CARD_INTEGRATED, CU_DEVICE_ATTRIBUTE_INTEGRATED);
SAME(CUDA_CARD_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
SAME(CUDA_CARD_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
SAME(CUDA_CARD_DOUBLE_RATIO, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO);
SAME(CUDA_CARD_SHARED_BYTES_OPT_IN, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);

SAME(CUDA_KERNEL_SHARED_BYTES, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
SAME(CUDA_IMAGE_STAYS, CU_LIBRARY_BINARY_IS_PRESERVED);
SAME(CUDA_PINNED_FOR_ALL, CU_MEMHOSTALLOC_PORTABLE);
SAME(CUDA_PINNED_FOR_ALL, CU_MEMHOSTREGISTER_PORTABLE);
SAME(CUDA_STREAM_NON_BLOCKING, CU_STREAM_NON_BLOCKING);
SAME(CUDA_EVENT_UNTIMED, CU_EVENT_DISABLE_TIMING);
SAME(CUDA_MEMORY_UNIFIED, CU_MEMORYTYPE_UNIFIED);

SAME(sizeof(struct card_uuid), sizeof(CUuuid));
SAME(sizeof(struct cuda_copy_2d), sizeof(CUDA_MEMCPY2D));

#define SAME_PLACE(ours, theirs)                                                                   \
    SAME(offsetof(struct cuda_copy_2d, ours), offsetof(CUDA_MEMCPY2D, theirs))
SAME_PLACE(from.memory, srcMemoryType);
SAME_PLACE(from.address, srcDevice);
SAME_PLACE(from.pitch, srcPitch);
SAME_PLACE(to.memory, dstMemoryType);
SAME_PLACE(to.address, dstDevice);
SAME_PLACE(to.pitch, dstPitch);
SAME_PLACE(bytes, WidthInBytes);
SAME_PLACE(runs, Height);

/* cuda.h turns a name that lacks its suffix into a longer one, which a lookup by text would not. */
#define EXPANDED(name) #name
#define SAME_FUNCTION(name, ...)                                                                   \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), cuda_error(__VA_ARGS__)),        \
                   #name);                                                                         \
    _Static_assert(sizeof #name == sizeof EXPANDED(name), #name " has a later version");
CUDA_FUNCTIONS(SAME_FUNCTION)
