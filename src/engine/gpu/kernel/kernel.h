/* Every kernel, by number. */
#ifndef MILU_ENGINE_GPU_KERNEL_KERNEL_H
#define MILU_ENGINE_GPU_KERNEL_KERNEL_H

#include "engine/gpu/kernel/digits.h"
#include "engine/gpu/kernel/residue.h"
#include "engine/gpu/kernel/series.h"
#include "mul/gpu/kernel/columns.h"
#include "mul/gpu/kernel/crt_carry.h"
#include "mul/gpu/kernel/rows.h"

enum { SPAN_KINDS = SPAN_MAX - SPAN_MIN + 1 };

/* The first of each family. */
enum {
    KERNEL_TABLE,
    KERNEL_CARRY,
    KERNEL_SERIES,
    KERNEL_NUDGE,
    KERNEL_DIGITS,
    KERNEL_RESIDUE,
    KERNEL_SETTLE,                                      /* + enum settle_from */
    KERNEL_LEAVES = KERNEL_SETTLE + SETTLE_ADDENDS + 1, /* + span - SPAN_MIN */
    KERNEL_ROWS = KERNEL_LEAVES + SPAN_KINDS,           /* + leaf - SPAN_MIN */
    KERNEL_WHOLE_ROWS = KERNEL_ROWS + SPAN_KINDS,       /* likewise */
    KERNEL_COLUMNS = KERNEL_WHOLE_ROWS + SPAN_KINDS, /* + pass * COLUMN_LEVELS_MAX + levels - 1 */
    KERNELS = KERNEL_COLUMNS + (COLUMNS_BACKWARD + 1) * COLUMN_LEVELS_MAX
};

union kernel_arguments {
    struct table_arguments table;
    struct transform_arguments transform;
    struct settle_arguments settle;
    struct series_arguments series;
    struct nudge_arguments nudge;
    struct digits_arguments digits;
    struct residue_arguments residue;
};

/* A row's threads take two arrays at a time. */
#define KERNEL_THREADS(kernel)                                                                     \
    ((kernel) == KERNEL_SERIES   ? (unsigned)SERIES_THREADS                                        \
     : (kernel) == KERNEL_DIGITS ? (unsigned)DIGITS_THREADS                                        \
     : (kernel) >= KERNEL_ROWS && (kernel) < KERNEL_COLUMNS                                        \
         ? 2U * ROUND_SIZE * (SPAN_MIN + ((kernel)-KERNEL_ROWS) % SPAN_KINDS)                      \
         : 256U)

/* Constant kernel. */
KERNEL_PART void kernel_run(unsigned kernel, const union kernel_arguments *a, struct block block) {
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
    else if (kernel == KERNEL_RESIDUE)
        residue_kernel(&a->residue, block);
    else if (kernel == KERNEL_DIGITS)
        digits_kernel(&a->digits, block);
    else if (kernel == KERNEL_NUDGE)
        nudge_kernel(&a->nudge, block);
    else if (kernel == KERNEL_SERIES)
        series_kernel(&a->series, block);
    else if (kernel == KERNEL_CARRY)
        carry_kernel(&a->settle, block);
    else
        table_kernel(&a->table, block);
}

#endif
