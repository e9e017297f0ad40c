/* The state of the fake libcuda.so.1, which it exports as `fake_driver`. */
#ifndef MILU_TESTS_FAKE_DRIVER_H
#define MILU_TESTS_FAKE_DRIVER_H

#include "base/cuda/functions.h"

enum { FAKE_CARDS = 3, FAKE_INVALID_CONTEXT = 201, FAKE_MISMATCH = 803 };

/* A card's primary context. */
struct CUctx_st {
    int references;
    int generation; /* a reset adds one, and the kernels of an earlier one fail to launch */
    bool active;
    int launches;
};

struct fake_driver {
    int version;
    cuda_error init_error, load_error;
    bool refuses_pitches;
    struct CUctx_st cards[FAKE_CARDS];
    int images; /* that were loaded */
    int held;   /* allocations, pinned ranges, streams and events */
};

#endif
