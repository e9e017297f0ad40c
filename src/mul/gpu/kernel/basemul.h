/* The base multiplication of the NTT: schoolbook products of the polynomials modulo x^degree - w at
 * which the transform stops. */
#ifndef MILU_MUL_GPU_KERNEL_BASEMUL_H
#define MILU_MUL_GPU_KERNEL_BASEMUL_H

#include "mul/gpu/kernel/ntt.h"

/* A thread holds a *span* of 4 to 7 coefficients. A *long* polynomial has several whole spans. */
enum { SPAN_MIN = 4, SPAN_MAX = 7, BASEMUL_THREADS = 256 };

/* The w in the modulus x^degree - w of a node at the end of a transform. */
KERNEL_PART struct factor node_twist(const struct factor *table, uint32_t node,
                                     struct field field) {
    struct factor w = table[node / 2];
    struct factor negated = {field.p - w.value, ~w.quotient};
    return node % 2 ? negated : w;
}

/* The same for polynomial number `poly` of the plane. */
KERNEL_PART struct factor poly_twist(const struct transform_arguments *a, struct block_task task,
                                     uint32_t poly) {
    return node_twist(task.table, poly & ((1U << a->order) - 1), task.field);
}

/* sum[i] += x[j] y[i - j] over all j, where y[-k] is before[span - k]. Factors are below p, so a
 * sum grows by less than 1.75 p 2^32. Constant span. */
KERNEL_PART void span_accumulate(uint64_t *sum, const uint32_t *x, const uint32_t *y,
                                 const uint32_t *before, unsigned span) {
    UNROLLED (i, span) {
        UNROLLED (j, span)
            sum[i] += (uint64_t)x[j] * (j <= i ? y[i - j] : before[span + i - j]);
    }
}

/* sum / 2^32 modulo p, below 2p, for a sum below 4p 2^32. */
KERNEL_PART uint32_t span_result(uint64_t sum, struct field field) {
    uint32_t high = field_fold((uint32_t)(sum >> 32), field.twice);
    return field_fold(high + field.p - field_high((uint32_t)sum * field.inverse, field.p),
                      field.twice);
}

/* Adds span number `wanted` of the product of two long polynomials to `sum`. Each sum stays below
 * 2p 2^32. */
KERNEL_PART void long_poly_accumulate(uint64_t *sum, const uint32_t *left, const uint32_t *right,
                                      uint32_t spans, uint32_t wanted, struct factor w,
                                      struct field field, unsigned span) {
    uint32_t x[SPAN_MAX];
    uint32_t y[SPAN_MAX];
    uint32_t before[SPAN_MAX];
    UNROLLED (i, span)
        before[i] = right[wanted * span + i];
    for (uint32_t step = 0; step < spans; step++) {
        bool wrapped = step >= wanted;
        uint32_t next = (wrapped ? spans : 0) + wanted - step - 1;
        UNROLLED (i, span) {
            x[i] = left[step * span + i];
            y[i] = before[i];
            before[i] = right[next * span + i];
            if (wrapped)
                before[i] = field_fold(field_times(before[i], w, field), field.p);
        }
        span_accumulate(sum, x, y, before, span);
        UNROLLED (i, span)
            sum[i] = (uint64_t)field_fold((uint32_t)(sum[i] >> 32), field.twice) << 32 |
                     (uint32_t)sum[i];
    }
}

HOST_DEVICE uint32_t basemul_polys_per_block(uint32_t degree, unsigned span) {
    return BASEMUL_THREADS / (degree / span);
}

HOST_DEVICE uint32_t basemul_shared_bytes(unsigned operands, unsigned span) {
    return (uint32_t)sizeof(uint32_t) * operands * BASEMUL_THREADS * span;
}

/* Multiplies long polynomials in place, once passes over columns have done every level. Constant
 * span. */
KERNEL_PART void basemul_kernel(const struct transform_arguments *a, struct block block,
                                unsigned span) {
    struct block_task task = block_task_of(a, block);
    uint32_t *shared = (uint32_t *)block.shared;
    uint32_t pitch = BASEMUL_THREADS * span;
    uint32_t spans = a->degree / span;
    uint32_t most = basemul_polys_per_block(a->degree, span);
    uint32_t first = task.index * most;
    uint32_t polys = (uint32_t)word_min(most, (a->batch << a->order) - first);
    for (unsigned operand = 0; operand < a->operands; operand++) {
        const uint32_t *words = plane_of(&a->planes[operand], task.prime) + first * a->degree;
        EACH (item, block, polys * spans) {
            UNROLLED (i, span) {
                uint32_t at = item + i * polys * spans;
                shared[operand * pitch + at] = field_least(words[at], task.field);
            }
        }
    }
    BARRIER();
    EACH (item, block, polys * spans) {
        uint32_t poly = item / spans;
        struct factor w = poly_twist(a, task, first + poly);
        for (unsigned result = 0; result < a->results; result++) {
            uint64_t sum[SPAN_MAX] = {0};
            for (unsigned t = 0; t < a->window[result].terms; t++) {
                struct product_term term = a->window[result].term[t];
                long_poly_accumulate(sum, shared + term.a * pitch + poly * a->degree,
                                     shared + term.b * pitch + poly * a->degree, spans,
                                     item % spans, w, task.field, span);
            }
            uint32_t *words = plane_of(&a->planes[result], task.prime) + first * a->degree;
            UNROLLED (i, span)
                words[item * span + i] = span_result(sum[i], task.field);
        }
    }
}

#endif
