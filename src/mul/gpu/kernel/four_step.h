/* A row of a four-step product on its way into a plane of twice its length, and back. */
#ifndef MILU_MUL_GPU_KERNEL_FOUR_STEP_H
#define MILU_MUL_GPU_KERNEL_FOUR_STEP_H

#include "mul/gpu/kernel/basemul.h"

enum { ROW_COPY_WORDS = 1024 };

struct row_copy_arguments {
    uint32_t *words, *plane;
    uint32_t columns;
    struct divisor degree; /* of the plane's polynomials */
    uint32_t index;        /* of the row in its matrix */
    const struct factor *table;
    struct field field;
    struct factor scale; /* which undoes the doublings of the plane's inverse transform */
};

KERNEL_PART void row_pad_kernel(const struct row_copy_arguments *a, struct block block) {
    EACH (i, block, ROW_COPY_WORDS) {
        uint32_t at = block.index * ROW_COPY_WORDS + i;
        a->plane[at] = a->words[at];
        a->plane[a->columns + at] = 0;
    }
}

/* Modulo x^columns - w. Below 2p in and out. */
KERNEL_PART void row_reduce_kernel(const struct row_copy_arguments *a, struct block block) {
    struct factor w = node_twist(a->table, a->index, a->field);
    EACH (i, block, ROW_COPY_WORDS) {
        uint32_t at = block.index * ROW_COPY_WORDS + i;
        uint32_t low = a->plane[inverse_place(at, a->degree, 2 * a->columns)];
        uint32_t high = a->plane[inverse_place(a->columns + at, a->degree, 2 * a->columns)];
        a->words[at] = field_times(low + field_times(high, w, a->field), a->scale, a->field);
    }
}

#endif
