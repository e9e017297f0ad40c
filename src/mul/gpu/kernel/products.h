/* The kernels that products take, by number. An engine numbers its own from PRODUCT_KERNELS on. */
#ifndef MILU_MUL_GPU_KERNEL_PRODUCTS_H
#define MILU_MUL_GPU_KERNEL_PRODUCTS_H

#include "mul/gpu/kernel/columns.h"
#include "mul/gpu/kernel/crt_carry.h"
#include "mul/gpu/kernel/four_step.h"
#include "mul/gpu/kernel/rows.h"

enum { SPAN_KINDS = SPAN_MAX - SPAN_MIN + 1 };

/* The first of each family. */
enum {
    KERNEL_TABLE,
    KERNEL_ROW_PAD,
    KERNEL_ROW_REDUCE,
    KERNEL_SEGMENT_CARRY,
    KERNEL_CRT_CARRY,                                     /* + enum carry_source */
    KERNEL_BASEMUL = KERNEL_CRT_CARRY + FROM_ADDENDS + 1, /* + span - SPAN_MIN */
    KERNEL_ROWS = KERNEL_BASEMUL + SPAN_KINDS, /* + kind * SPAN_KINDS + span - SPAN_MIN */
    KERNEL_COLUMNS =
        KERNEL_ROWS + (ROWS_FOLDED + 1) * SPAN_KINDS, /* + pass * COLUMN_LEVELS_MAX + levels - 1 */
    PRODUCT_KERNELS = KERNEL_COLUMNS + (COLUMNS_BACKWARD + 1) * COLUMN_LEVELS_MAX
};

union product_arguments {
    struct table_arguments table;
    struct transform_arguments transform;
    struct carry_arguments carry;
    struct row_copy_arguments row;
};

/* The threads of a block. Those of a row take two arrays at a time. */
#define PRODUCT_KERNEL_THREADS(kernel)                                                             \
    ((kernel) >= KERNEL_ROWS && (kernel) < KERNEL_COLUMNS                                          \
         ? 2U * ROUND_SIZE * (SPAN_MIN + ((kernel)-KERNEL_ROWS) % SPAN_KINDS)                      \
         : 256U)

/* Runs one block of a kernel. Constant kernel. */
KERNEL_PART void product_kernel_run(unsigned kernel, const union product_arguments *a,
                                    struct block block) {
    if (kernel >= KERNEL_COLUMNS)
        columns_kernel(&a->transform, block,
                       (enum column_pass)((kernel - KERNEL_COLUMNS) / COLUMN_LEVELS_MAX),
                       (kernel - KERNEL_COLUMNS) % COLUMN_LEVELS_MAX + 1);
    else if (kernel >= KERNEL_ROWS)
        rows_kernel(&a->transform, block, SPAN_MIN + (kernel - KERNEL_ROWS) % SPAN_KINDS,
                    (enum row_kind)((kernel - KERNEL_ROWS) / SPAN_KINDS));
    else if (kernel >= KERNEL_BASEMUL)
        basemul_kernel(&a->transform, block, SPAN_MIN + kernel - KERNEL_BASEMUL);
    else if (kernel >= KERNEL_CRT_CARRY)
        crt_carry_kernel(&a->carry, block, (enum carry_source)(kernel - KERNEL_CRT_CARRY));
    else if (kernel == KERNEL_SEGMENT_CARRY)
        segment_carry_kernel(&a->carry, block);
    else if (kernel == KERNEL_ROW_REDUCE)
        row_reduce_kernel(&a->row, block);
    else if (kernel == KERNEL_ROW_PAD)
        row_pad_kernel(&a->row, block);
    else
        table_kernel(&a->table, block);
}

#endif
