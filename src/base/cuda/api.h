/* Every call that milu makes to CUDA, as one table.
 *
 * runtime.c fills it from the statically linked runtime, and tests fill it with a mock. Handles and
 * error numbers are those that the runtime and the driver share, so a table can also be filled from
 * a driver that is loaded at run time. Nothing here needs the toolkit's headers.
 *
 * A stream or an event belongs to the card that the calling thread had selected when it was made.
 */
#ifndef MILU_BASE_CUDA_API_H
#define MILU_BASE_CUDA_API_H

#include <stddef.h>

#include "base/card.h"

typedef struct CUctx_st *cuda_context;
typedef struct CUstream_st *cuda_stream; /* NULL is the card's default stream */
typedef struct CUevent_st *cuda_event;

/* The integer type that cudaError_t and CUresult are compatible with. */
typedef unsigned cuda_error;

/* The errors that have messages of their own. */
enum {
    CUDA_OK = 0,
    CUDA_NO_MEMORY = 2,
    CUDA_STUB_DRIVER = 34,
    CUDA_OLD_DRIVER = 35,
    CUDA_NO_CARD = 100,
    CUDA_NO_KERNEL_IMAGE = 209,
    CUDA_UNSUPPORTED_PTX = 222
};

struct cuda_api {
    int toolkit_version; /* that the kernels were compiled with, as 1000 major + 10 minor */
    int capability_min;  /* the oldest card that they run on, as 10 major + minor */

    /* Describes an error, and clears it where CUDA allows that. */
    const char *(*error_take)(cuda_error error);
    cuda_error (*driver_version)(int *version); /* 0 if there is no driver */

    /* `count` initializes the driver and comes first. None of these starts a card. */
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

    /* A kernel is what a lookup of lookup.h returns. Either call also loads it onto the card. */
    cuda_error (*kernel_allow_shared)(const void *kernel, int bytes);
    cuda_error (*kernel_resident_blocks)(int *per_multiprocessor, const void *kernel, int threads);

    /* These queue work and may return before it is done, so its failure shows in a later call.
     * A copy goes whichever way its addresses imply. `parameters` points to each of the kernel's.
     */
    cuda_error (*copy)(void *to, const void *from, size_t bytes, cuda_stream stream);
    cuda_error (*copy_strided)(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                               size_t bytes, size_t runs, cuda_stream stream);
    cuda_error (*fill)(void *to, int byte, size_t bytes, cuda_stream stream);
    cuda_error (*launch)(const void *kernel, unsigned blocks, unsigned threads, void **parameters,
                         size_t shared_bytes, cuda_stream stream);
};

/* The table in use. NULL in a build without CUDA, where no card can be counted or opened. */
extern const struct cuda_api *cuda_api;

/* Only in a build with CUDA. */
extern const struct cuda_api cuda_runtime;

/* Turns an error into a status. `doing` completes "failed while ...". */
milu_status cuda_check(struct context *context, cuda_error error, const char *doing);

/* Checks the call that queued work on `stream`, and waits until that work is done. */
milu_status cuda_finish(struct context *context, cuda_error queued, cuda_stream stream,
                        const char *doing);

#endif
