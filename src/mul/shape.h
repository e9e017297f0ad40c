/* The shape of a multiplication job, free of pointers so that it can also be planned.
 *
 * With B = 2^64, operand i stands for (its limbs) * B^shift. Each result is a window on one
 * product of operands, or on the sum of two:
 *
 *     floor((x[a0] * x[b0] + x[a1] * x[b1]) / B^first) mod B^count
 *
 * A plain product has one result. A square names one operand twice. A merge of the series has
 * three results over six operands, so that an engine with memory to spare transforms each operand
 * once and adds two products before the inverse transform. Operands may have leading zero limbs, a
 * window may reach past the top of its sum, and results never overlap operands. */
#ifndef MILU_MUL_SHAPE_H
#define MILU_MUL_SHAPE_H

#include <stdbool.h>

#include "base/word.h"

enum { PRODUCT_OPERANDS_MAX = 6, PRODUCT_RESULTS_MAX = 3, PRODUCT_SLACK = 256 };

enum product_mode {
    PRODUCT_EXACT,
    /* Each window may be off by less than PRODUCT_SLACK either way, modulo B^count. That lets a
     * cyclic transform wrap the limbs above the window onto those below it. */
    PRODUCT_WRAPPED,
    /* Exact, with one result. Also gives the residue mod 2^61 - 1 of the limbs below the window. */
    PRODUCT_CHECKED
};

struct product_operand {
    uint64_t limbs; /* 1 or more */
    uint64_t shift;
};

struct product_term {
    unsigned a, b;
};

struct product_window {
    unsigned terms; /* 1 or 2 */
    struct product_term term[2];
    uint64_t first, count;
};

struct product_shape {
    enum product_mode mode;
    unsigned operands, results;
    struct product_operand operand[PRODUCT_OPERANDS_MAX];
    struct product_window result[PRODUCT_RESULTS_MAX];
};

/* Limbs that the longer product of a result can fill. A sum of two may carry one bit further. */
HOST_DEVICE uint64_t product_span(const struct product_shape *shape, unsigned result) {
    const struct product_window *window = &shape->result[result];
    uint64_t span = 0;
    for (unsigned i = 0; i < window->terms; i++) {
        struct product_operand a = shape->operand[window->term[i].a];
        struct product_operand b = shape->operand[window->term[i].b];
        span = word_max(span, a.limbs + a.shift + b.limbs + b.shift);
    }
    return span;
}

/* The least L for which arithmetic modulo B^L - 1 serves a result. It holds every operand. */
HOST_DEVICE uint64_t cyclic_length(const struct product_shape *shape, unsigned result) {
    const struct product_window *window = &shape->result[result];
    uint64_t span = product_span(shape, result) + window->terms - 1;
    if (shape->mode != PRODUCT_WRAPPED)
        return span;
    uint64_t cycle = word_max(sub_saturating(span, window->first), window->first + window->count);
    for (unsigned i = 0; i < window->terms; i++) {
        struct product_operand a = shape->operand[window->term[i].a];
        struct product_operand b = shape->operand[window->term[i].b];
        cycle = word_max(cycle, word_max(a.limbs + a.shift, b.limbs + b.shift));
    }
    return word_min(cycle, span);
}

/* The same for a convolution that serves all the results. */
HOST_DEVICE uint64_t cyclic_length_max(const struct product_shape *shape) {
    uint64_t length = 0;
    for (unsigned i = 0; i < shape->results; i++)
        length = word_max(length, cyclic_length(shape, i));
    return length;
}

/* The most products of two limbs that are added into one limb of a result. It bounds the
 * coefficients of a convolution. */
uint64_t product_depth(const struct product_shape *shape);

/* The arrays that a convolution needs when result i takes the place of operand i. */
static inline unsigned product_arrays(const struct product_shape *shape) {
    return shape->operands > shape->results ? shape->operands : shape->results;
}

/* The exact and whole product of two operands. */
struct product_shape product_plain(uint64_t a_limbs, uint64_t b_limbs);
bool product_is_plain(const struct product_shape *shape);

/* Some products of a job as a job of their own, which has only the operands that they use. */
struct product_part {
    struct product_shape shape;
    unsigned source[PRODUCT_OPERANDS_MAX]; /* each operand's index in the whole job */
};

/* Appends a result to a part, which starts as zeros. The window names operands of `whole`. */
void product_part_add(struct product_part *part, const struct product_shape *whole,
                      struct product_window window);

/* The part that has just one result of `whole`. */
struct product_part product_part_of(const struct product_shape *whole, unsigned result);

#endif
