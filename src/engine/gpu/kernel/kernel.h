/* Every kernel, by number: those of products, and then the engine's own. */
#ifndef MILU_ENGINE_GPU_KERNEL_KERNEL_H
#define MILU_ENGINE_GPU_KERNEL_KERNEL_H

#include <assert.h>

#include "engine/gpu/kernel/digits.h"
#include "engine/gpu/kernel/residue.h"
#include "engine/gpu/kernel/series.h"
#include "mul/gpu/kernel/products.h"

enum {
    KERNEL_SERIES = PRODUCT_KERNELS, /* plus an enum series_kind */
    KERNEL_NUDGE = KERNEL_SERIES + SERIES_KINDS,
    KERNEL_DIGITS,
    KERNEL_RESIDUE,
    KERNELS
};

union kernel_arguments {
    union product_arguments product;
    struct series_arguments series;
    struct nudge_arguments nudge;
    struct digits_arguments digits;
    struct residue_arguments residue;
};

static_assert(sizeof(union kernel_arguments) == sizeof(union product_arguments),
              "a launch copies the whole union, of which the multiplier has only its own member");

#define KERNEL_THREADS(kernel)                                                                     \
    ((kernel) >= KERNEL_SERIES && (kernel) < KERNEL_NUDGE ? (unsigned)SERIES_THREADS               \
     : (kernel) == KERNEL_DIGITS                          ? (unsigned)DIGITS_THREADS               \
                                                          : PRODUCT_KERNEL_THREADS(kernel))

/* Constant kernel. */
KERNEL_PART void kernel_run(unsigned kernel, const union kernel_arguments *a, struct block block) {
    if (kernel >= KERNEL_SERIES && kernel < KERNEL_NUDGE)
        series_kernel(&a->series, block, (enum series_kind)(kernel - KERNEL_SERIES));
    else if (kernel == KERNEL_NUDGE)
        nudge_kernel(&a->nudge, block);
    else if (kernel == KERNEL_DIGITS)
        digits_kernel(&a->digits, block);
    else if (kernel == KERNEL_RESIDUE)
        residue_kernel(&a->residue, block);
    else
        product_kernel_run(kernel, &a->product, block);
}

#endif
