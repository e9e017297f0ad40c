/* A table of CUDA calls that needs no card. Its memory is the host's, and its kernels do nothing.
 */
#ifndef MILU_SUPPORT_MOCK_CUDA_H
#define MILU_SUPPORT_MOCK_CUDA_H

#include "base/cuda/api.h"

struct mock_cuda {
    struct cuda_api api;
    int driver, cards;
    cuda_context current; /* for all threads */

    /* Call number `failing`, from 1, returns `error`. Calls that release are not counted. */
    int calls, failing;
    cuda_error error;
    int held; /* allocations, streams and events */
};

extern struct mock_cuda mock_cuda;

/* Puts the mock in place, with one H100 and no failure. */
void mock_cuda_install(void);

#endif
