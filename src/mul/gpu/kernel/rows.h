/* The middle of a product in one kernel: the last four to eight levels of every operand, the
 * products of the short polynomials, and the same levels of every result's inverse transform.
 *
 * A block takes a *row* of 256 polynomials as 16 groups of 16. The outer round joins the groups,
 * and the inner round works within one. A transform of eight levels or fewer is read straight from
 * the limbs, and a row may then hold several items of the batch.
 *
 * For a ninth level, passes over columns would add half to the time. So a block takes both rows of
 * such a transform in turn. It *folds* the limbs by the modulus of each row, and at the end does
 * the last level of the inverse on what it has just written, while that is in the cache. With four
 * rows the limbs would be read so often that nothing is gained. */
#ifndef MILU_MUL_GPU_KERNEL_ROWS_H
#define MILU_MUL_GPU_KERNEL_ROWS_H

#include "mul/gpu/kernel/basemul.h"
#include "mul/gpu/kernel/reader.h"

enum { ROUND_LEVELS = 4, ROUND_SIZE = 16, ROW_LEVELS = 8, ROW_POLYS = 256 };

enum row_kind {
    ROWS_FROM_PLANES, /* after passes over columns */
    ROWS_WHOLE,       /* for eight levels or fewer, from the limbs */
    ROWS_FOLDED       /* for nine, from the limbs too */
};

/* Words from one group to the next. It equals `degree` modulo 32, so that the inner round finds
 * neighbouring threads in neighbouring banks. */
HOST_DEVICE uint32_t rows_pitch(unsigned degree) {
    return (ROUND_SIZE + 1) * degree + degree % 2 * ROUND_SIZE;
}

HOST_DEVICE uint32_t rows_shared_bytes(unsigned arrays, unsigned degree) {
    return (uint32_t)sizeof(uint32_t) * arrays * ROUND_SIZE * rows_pitch(degree);
}

struct row {
    const struct transform_arguments *a;
    struct block_task task;
    uint32_t *shared;
    unsigned degree; /* constant */
};

KERNEL_PART uint32_t *row_group(const struct row *row, uint32_t array, uint32_t group) {
    return row->shared + (array * ROUND_SIZE + group) * rows_pitch(row->degree);
}

/* The outer round of a whole transform. It has `levels` levels, and so takes 2^levels groups of
 * each item. Places past the batch repeat its last item. Constant levels. */
KERNEL_PART void row_from_limbs(uint32_t *x, const struct row *row, const struct source *source,
                                uint32_t column, unsigned levels) {
    uint32_t items = ROUND_SIZE >> levels;
    struct reader readers[ROUND_SIZE];
    UNROLLED (i, items) {
        uint32_t item = row->task.index * items + i;
        readers[i] = reader_of(source, item < row->a->batch ? item : row->a->batch - 1, column,
                               ROUND_SIZE * row->degree);
    }
    readers_start(x, readers, items, levels, row->task.field);
    struct round round = {ROUND_LEVELS, true, 1U << levels, 0, row->task.table, row->task.field};
    round_forward(&round, x, ROUND_LEVELS + 1 - levels);
}

/* The operand modulo x^length - 1 for node 0, and x^length + 1 for node 1. Below 4p. */
KERNEL_PART void row_fold(uint32_t *x, const struct row *row, const struct source *source,
                          uint32_t column, uint32_t node) {
    struct field field = row->task.field;
    struct reader reader = reader_of(source, row->task.index / 2, column, ROUND_SIZE * row->degree);
    UNROLLED (i, ROUND_SIZE)
        x[i] = reader_word(reader, i, field);
    if (column + ROW_POLYS * row->degree >= source->shift + source->count)
        return;
    UNROLLED (i, ROUND_SIZE) {
        uint32_t high = field_fold(reader_word(reader, ROUND_SIZE + i, field), field.twice);
        x[i] = field_fold(x[i], field.twice) + (node ? field.twice - high : high);
    }
}

/* Constant kind, direction and levels. */
KERNEL_PART void row_outer(const struct row *row, struct block block, enum row_kind kind,
                           bool forward, unsigned levels) {
    const struct transform_arguments *a = row->a;
    uint32_t width = ROUND_SIZE * row->degree;
    uint32_t node =
        kind == ROWS_WHOLE ? 0 : row->task.index & ((1U << (a->order - ROW_LEVELS)) - 1);
    struct round round = {ROUND_LEVELS, kind == ROWS_WHOLE, 1U << levels,
                          node,         row->task.table,    row->task.field};
    EACH (item, block, (forward ? a->operands : a->results) * width) {
        uint32_t array = item / width;
        uint32_t column = item % width;
        uint32_t index = forward && a->planes[array].common ? node : row->task.index;
        uint32_t *words =
            plane_of(&a->planes[array], row->task.prime) + (index * ROUND_SIZE * width + column);
        uint32_t x[ROUND_SIZE];
        if (forward && kind == ROWS_WHOLE)
            row_from_limbs(x, row, &a->source[array], column, levels);
        else if (forward && kind == ROWS_FOLDED)
            row_fold(x, row, &a->source[array], column, node);
        else
            UNROLLED (i, ROUND_SIZE)
                x[i] = forward ? words[i * width] : row_group(row, array, i)[column];
        if (!forward)
            round_backward(&round, x);
        else if (kind != ROWS_WHOLE)
            round_forward(&round, x, 0);
        UNROLLED (i, ROUND_SIZE) {
            if (forward)
                row_group(row, array, i)[column] = x[i];
            else
                words[i * width] = x[i];
        }
    }
}

/* Each number of levels has code of its own. Constant kind and direction. */
KERNEL_PART void row_any_outer(const struct row *row, struct block block, enum row_kind kind,
                               bool forward) {
    unsigned levels =
        kind == ROWS_FOLDED ? (unsigned)ROUND_LEVELS : row->a->order - row->a->above - ROUND_LEVELS;
    if (levels == 0)
        row_outer(row, block, kind, forward, 0);
    else if (levels == 1)
        row_outer(row, block, kind, forward, 1);
    else if (levels == 2)
        row_outer(row, block, kind, forward, 2);
    else if (levels == 3)
        row_outer(row, block, kind, forward, 3);
    else
        row_outer(row, block, kind, forward, ROUND_LEVELS);
}

/* Going forward it leaves the words below p. Constant direction. */
KERNEL_PART void row_inner(const struct row *row, struct block block, bool forward) {
    const struct transform_arguments *a = row->a;
    struct field field = row->task.field;
    EACH (item, block, (forward ? a->operands : a->results) * ROUND_SIZE * row->degree) {
        uint32_t group = item / row->degree;
        uint32_t *words = row_group(row, 0, group) + item % row->degree;
        uint32_t node = (row->task.index * ROUND_SIZE + group % ROUND_SIZE) &
                        ((1U << (a->order - ROUND_LEVELS)) - 1);
        struct round round = {ROUND_LEVELS, false, ROUND_SIZE, node, row->task.table, field};
        uint32_t x[ROUND_SIZE];
        UNROLLED (i, ROUND_SIZE)
            x[i] = words[i * row->degree];
        if (forward)
            round_forward(&round, x, 0);
        else
            round_backward(&round, x);
        UNROLLED (i, ROUND_SIZE)
            words[i * row->degree] = forward ? field_least(x[i], field) : x[i];
    }
}

/* The alignment lets polynomials of even degree move in wider words, with fewer bank conflicts. */
KERNEL_PART uint32_t *row_poly(const struct row *row, uint32_t array, uint32_t poly) {
    uint32_t *words = row_group(row, array, poly / ROUND_SIZE) + poly % ROUND_SIZE * row->degree;
    if (row->degree % 4 == 0)
        return (uint32_t *)__builtin_assume_aligned(words, 16);
    return row->degree % 2 ? words : (uint32_t *)__builtin_assume_aligned(words, 8);
}

/* Two terms make at most 14 products of words below p, which fit 64 bits. */
KERNEL_PART void row_product(uint32_t *product, const struct row *row,
                             const struct product_window *window, uint32_t poly, struct factor w) {
    struct field field = row->task.field;
    uint64_t sum[SPAN_MAX] = {0};
    UNROLLED (t, 2) {
        if (t > 0 && window->terms == 1)
            break;
        const uint32_t *left = row_poly(row, window->term[t].a, poly);
        const uint32_t *right = row_poly(row, window->term[t].b, poly);
        uint32_t twisted[SPAN_MAX];
        UNROLLED (i, row->degree)
            twisted[i] = field_fold(field_times(right[i], w, field), field.p);
        span_accumulate(sum, left, right, twisted, row->degree);
    }
    UNROLLED (i, row->degree)
        product[i] = span_result(sum[i], field);
}

KERNEL_PART void row_multiply(const struct row *row, struct block block) {
    const struct transform_arguments *a = row->a;
    EACH (poly, block, ROW_POLYS) {
        struct factor w = poly_twist(a, row->task, row->task.index * ROW_POLYS + poly);
        uint32_t products[PRODUCT_RESULTS_MAX][SPAN_MAX] = {{0}};
        UNROLLED (result, PRODUCT_RESULTS_MAX)
            if (result == 0 || result < a->results)
                row_product(products[result], row, &a->window[result], poly, w);
        UNROLLED (result, PRODUCT_RESULTS_MAX) {
            if (result > 0 && result >= a->results)
                break;
            uint32_t *words = row_poly(row, result, poly);
            UNROLLED (i, row->degree)
                words[i] = products[result][i];
        }
    }
}

/* Constant kind. */
KERNEL_PART void row_convolve(const struct row *row, struct block block, enum row_kind kind) {
    row_any_outer(row, block, kind, true);
    BARRIER();
    row_inner(row, block, true);
    BARRIER();
    row_multiply(row, block);
    BARRIER();
    row_inner(row, block, false);
    BARRIER();
    row_any_outer(row, block, kind, false);
}

/* The last level of the inverse, between the two rows of an item. A thread takes eight pairs, to
 * have many loads under way. */
KERNEL_PART void rows_join(const struct row *row, struct block block, uint32_t item) {
    uint32_t length = ROW_POLYS * row->degree, width = 2 * length / ROUND_SIZE;
    struct round round = {ROUND_LEVELS, true, 2, 0, row->task.table, row->task.field};
    EACH (part, block, row->a->results * width) {
        uint32_t *words = plane_of(&row->a->planes[part / width], row->task.prime) +
                          (2 * item * length + part % width);
        uint32_t x[ROUND_SIZE];
        UNROLLED (i, ROUND_SIZE)
            x[i] = words[i % 2 * length + i / 2 * width];
        round_backward(&round, x);
        UNROLLED (i, ROUND_SIZE)
            words[i % 2 * length + i / 2 * width] = x[i];
    }
}

/* Constant degree and kind. */
KERNEL_PART void rows_kernel(const struct transform_arguments *a, struct block block,
                             unsigned degree, enum row_kind kind) {
    struct row row = {a, block_task_of(a, block), (uint32_t *)block.shared, degree};
    if (kind != ROWS_FOLDED) {
        row_convolve(&row, block, kind);
        return;
    }
    uint32_t item = row.task.index;
    ROLLED (node, 2) {
        row.task.index = 2 * item + node;
        row_convolve(&row, block, kind);
        BARRIER();
    }
    rows_join(&row, block, item);
}

#endif
