/* The middle of a product in one kernel: the last four to eight levels of every operand, the
 * products of the short polynomials, and the same levels of every result's inverse transform.
 *
 * A block takes a *row* of 256 polynomials as 16 groups of 16. The outer round joins the groups,
 * and the inner round works within one. A transform of eight levels or fewer is read straight from
 * the limbs, and a row may then hold several items of the batch. */
#ifndef MILU_MUL_GPU_KERNEL_ROWS_H
#define MILU_MUL_GPU_KERNEL_ROWS_H

#include "mul/gpu/kernel/basemul.h"

enum { ROUND_LEVELS = 4, ROUND_SIZE = 16, ROW_LEVELS = 8, ROW_POLYS = 256 };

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
    bool whole;      /* constant: there are no passes over columns */
    uint32_t period; /* groups that the outer round joins, at most 16 */
};

KERNEL_PART uint32_t *row_group(const struct row *row, uint32_t array, uint32_t group) {
    return row->shared + (array * ROUND_SIZE + group) * rows_pitch(row->degree);
}

KERNEL_PART uint32_t row_from_limb(const struct row *row, struct source source, uint32_t group,
                                   uint32_t column) {
    uint32_t item = (row->task.index * ROUND_SIZE + group) >> (row->a->order - ROUND_LEVELS);
    uint32_t at = (group & (row->period - 1)) * ROUND_SIZE * row->degree + column - source.shift;
    bool inside = at < source.count && item < row->a->batch;
    return field_reduce(inside ? source_item(&source, item)[at] : 0, row->task.field);
}

/* Constant direction. */
KERNEL_PART void row_outer(const struct row *row, struct block block, bool forward) {
    const struct transform_arguments *a = row->a;
    uint32_t width = ROUND_SIZE * row->degree;
    uint32_t node = row->whole ? 0 : row->task.index & ((1U << (a->order - ROW_LEVELS)) - 1);
    struct round round = {ROUND_LEVELS, row->whole,      row->period,
                          node,         row->task.table, row->task.field};
    EACH (item, block, (forward ? a->operands : a->results) * width) {
        uint32_t array = item / width;
        uint32_t column = item % width;
        uint32_t index = forward && a->planes[array].common ? node : row->task.index;
        uint32_t *words =
            plane_of(&a->planes[array], row->task.prime) + (index * ROUND_SIZE * width + column);
        uint32_t x[ROUND_SIZE];
        UNROLLED (i, ROUND_SIZE)
            x[i] = !forward     ? row_group(row, array, i)[column]
                   : row->whole ? row_from_limb(row, a->source[array], i, column)
                                : words[i * width];
        if (forward)
            round_forward(&round, x, 0);
        else
            round_backward(&round, x);
        UNROLLED (i, ROUND_SIZE) {
            if (forward)
                row_group(row, array, i)[column] = x[i];
            else
                words[i * width] = x[i];
        }
    }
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
    ROLLED (t, window->terms) {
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
            if (result < a->results)
                row_product(products[result], row, &a->window[result], poly, w);
        UNROLLED (result, PRODUCT_RESULTS_MAX) {
            if (result >= a->results)
                break;
            uint32_t *words = row_poly(row, result, poly);
            UNROLLED (i, row->degree)
                words[i] = products[result][i];
        }
    }
}

/* Constant degree and `whole`. */
KERNEL_PART void rows_kernel(const struct transform_arguments *a, struct block block,
                             unsigned degree, bool whole) {
    uint32_t period = 1U << (a->order - a->above - ROUND_LEVELS);
    struct row row = {a, block_task_of(a, block), (uint32_t *)block.shared, degree, whole, period};
    row_outer(&row, block, true);
    BARRIER();
    row_inner(&row, block, true);
    BARRIER();
    row_multiply(&row, block);
    BARRIER();
    row_inner(&row, block, false);
    BARRIER();
    row_outer(&row, block, false);
}

#endif
