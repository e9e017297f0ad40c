/* The kernels that products take, by number. An engine numbers its own from PRODUCT_KERNELS on. */
#ifndef MILU_MUL_GPU_KERNEL_PRODUCTS_H
#define MILU_MUL_GPU_KERNEL_PRODUCTS_H

#include "mul/gpu/kernel/columns.h"
#include "mul/gpu/kernel/crt_carry.h"
#include "mul/gpu/kernel/rows.h"

enum { SPAN_KINDS = SPAN_MAX - SPAN_MIN + 1 };

/* The first of each family. */
enum {
    KERNEL_TABLE,
    KERNEL_CARRY,
    KERNEL_SETTLE,                                      /* + enum settle_from */
    KERNEL_LEAVES = KERNEL_SETTLE + SETTLE_ADDENDS + 1, /* + span - SPAN_MIN */
    KERNEL_ROWS = KERNEL_LEAVES + SPAN_KINDS,           /* likewise */
    KERNEL_WHOLE_ROWS = KERNEL_ROWS + SPAN_KINDS,       /* likewise */
    KERNEL_COLUMNS = KERNEL_WHOLE_ROWS + SPAN_KINDS, /* + pass * COLUMN_LEVELS_MAX + levels - 1 */
    PRODUCT_KERNELS = KERNEL_COLUMNS + (COLUMNS_BACKWARD + 1) * COLUMN_LEVELS_MAX
};

union product_arguments {
    struct table_arguments table;
    struct transform_arguments transform;
    struct settle_arguments settle;
};

/* The threads of a block. Those of a row take two arrays at a time. */
#define PRODUCT_KERNEL_THREADS(kernel)                                                             \
    ((kernel) >= KERNEL_ROWS && (kernel) < KERNEL_COLUMNS                                          \
         ? 2U * ROUND_SIZE * (SPAN_MIN + ((kernel)-KERNEL_ROWS) % SPAN_KINDS)                      \
         : 256U)

/* Constant kernel. */
KERNEL_PART void product_kernel_run(unsigned kernel, const union product_arguments *a,
                                    struct block block) {
    if (kernel >= KERNEL_COLUMNS)
        columns_kernel(&a->transform, block,
                       (enum column_pass)((kernel - KERNEL_COLUMNS) / COLUMN_LEVELS_MAX),
                       (kernel - KERNEL_COLUMNS) % COLUMN_LEVELS_MAX + 1);
    else if (kernel >= KERNEL_ROWS)
        rows_kernel(&a->transform, block, SPAN_MIN + (kernel - KERNEL_ROWS) % SPAN_KINDS,
                    kernel >= KERNEL_WHOLE_ROWS);
    else if (kernel >= KERNEL_LEAVES)
        leaves_kernel(&a->transform, block, SPAN_MIN + kernel - KERNEL_LEAVES);
    else if (kernel >= KERNEL_SETTLE)
        settle_kernel(&a->settle, block, (enum settle_from)(kernel - KERNEL_SETTLE));
    else if (kernel == KERNEL_CARRY)
        carry_kernel(&a->settle, block);
    else
        table_kernel(&a->table, block);
}

#endif
