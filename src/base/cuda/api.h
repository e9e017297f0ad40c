/* Every call that milu makes to CUDA, as one table.
 *
 * driver.c fills it from NVIDIA's driver, and tests fill it with a mock. Handles and error numbers
 * are the driver's. Nothing here needs the toolkit's headers.
 *
 * The calls from `peer_enable` on need a card that the calling thread has selected. A stream, an
 * event or a kernel belongs to the card that was selected when it was made or loaded.
 */
#ifndef MILU_BASE_CUDA_API_H
#define MILU_BASE_CUDA_API_H

#include <stddef.h>

#include "base/card.h"

typedef struct CUctx_st *cuda_context;
typedef struct CUstream_st *cuda_stream; /* NULL is the card's default stream */
typedef struct CUevent_st *cuda_event;
typedef struct CUlib_st *cuda_library;
typedef struct CUfunc_st *cuda_kernel;

/* The integer type that CUresult is compatible with. */
typedef unsigned cuda_error;

/* The errors that milu tells apart. */
enum {
    CUDA_OK = 0,
    CUDA_INVALID_VALUE = 1,
    CUDA_NO_MEMORY = 2,
    CUDA_STUB_DRIVER = 34,
    CUDA_NO_CARD = 100,
    CUDA_NO_KERNEL_IMAGE = 209,
    CUDA_UNSUPPORTED_PTX = 222,
    CUDA_INCOMPLETE_DRIVER = 302, /* it lacks a function */
    CUDA_NOT_FOUND = 500
};

/* The oldest driver that has every function of the table: R525, for CUDA 12.0. */
enum { CUDA_DRIVER_MIN = 12000 };

/* The kernels of one .cu file, for all architectures of the build: a fatbin, which
 * cmake/parts/cuda.cmake embeds. It is empty in a build without CUDA. */
struct cuda_image {
    const char *start, *end;
    cuda_library library; /* once the driver has loaded it */
};

struct cuda_api {
    /* What the kernels were compiled with, and for. Reading these loads no driver. */
    int toolkit_version;       /* as 1000 major + 10 minor */
    const char *architectures; /* "sm_80 sm_90 compute_90", where compute_90 is PTX */
    int capability_min;        /* the oldest card that they run on, as 10 major + minor */

    const char *(*error_text)(cuda_error error);
    cuda_error (*driver_version)(int *version); /* 0 if there is no driver */

    /* These initialize the driver, but start no card. */
    cuda_error (*count)(int *cards);
    cuda_error (*describe)(struct card *card, int index); /* from `name` to `integrated` */
    cuda_error (*identify)(struct card_uuid *uuid, int index);
    cuda_error (*bus_address)(char *text, int size, int index);

    /* Selecting a card replaces the calling thread's current context. */
    cuda_error (*select)(int index);
    cuda_error (*context_get)(cuda_context *context);
    cuda_error (*context_set)(cuda_context context);

    /* Lets the selected card read another's memory directly. Fails where the cards cannot. */
    cuda_error (*peer_enable)(int index);

    cuda_error (*memory_info)(size_t *free_bytes, size_t *total_bytes);
    cuda_error (*allocate)(void **memory, size_t bytes);
    cuda_error (*release)(void *memory);
    cuda_error (*allocate_pinned)(void **memory, size_t bytes); /* on the host */
    cuda_error (*release_pinned)(void *memory);
    cuda_error (*pin)(void *memory, size_t bytes); /* host memory that the caller has mapped */
    cuda_error (*unpin)(void *memory);

    cuda_error (*stream_create)(cuda_stream *stream); /* which never waits for the default one */
    cuda_error (*stream_destroy)(cuda_stream stream);
    cuda_error (*stream_synchronize)(cuda_stream stream);
    cuda_error (*stream_wait_event)(cuda_stream stream, cuda_event event);

    cuda_error (*event_create)(cuda_event *event); /* which keeps no time */
    cuda_error (*event_destroy)(cuda_event event);
    cuda_error (*event_record)(cuda_event event, cuda_stream stream);
    cuda_error (*event_synchronize)(cuda_event event);

    cuda_error (*kernel_load)(cuda_kernel *kernel, struct cuda_image *image, const char *name);
    cuda_error (*kernel_allow_shared)(cuda_kernel kernel, int bytes);
    cuda_error (*kernel_resident_blocks)(int *per_multiprocessor, cuda_kernel kernel, int threads);

    /* These queue work and may return before it is done, so its failure shows in a later call.
     * A copy goes whichever way its addresses imply. `parameters` points to each of the kernel's.
     */
    cuda_error (*copy)(void *to, const void *from, size_t bytes, cuda_stream stream);
    cuda_error (*copy_strided)(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                               size_t bytes, size_t runs, cuda_stream stream);
    cuda_error (*fill)(void *to, int byte, size_t bytes, cuda_stream stream);
    cuda_error (*launch)(cuda_kernel kernel, unsigned blocks, unsigned threads, void **parameters,
                         size_t shared_bytes, cuda_stream stream);
};

/* The table in use. NULL in a build without CUDA, where no card can be counted or opened. */
extern const struct cuda_api *cuda_api;

extern const struct cuda_api cuda_driver;

/* Turns an error into a status. `doing` completes "failed while ...". */
milu_status cuda_check(struct context *context, cuda_error error, const char *doing);

/* Loads the kernel of that name onto the selected card. */
milu_status cuda_load(struct context *context, cuda_kernel *kernel, struct cuda_image *image,
                      const char *name);

/* Checks the call that queued work on `stream`, and waits until that work is done. */
milu_status cuda_finish(struct context *context, cuda_error queued, cuda_stream stream,
                        const char *doing);

#endif
