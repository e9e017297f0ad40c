#include "mul/cpu/mul_split_sum.h"

#include <stddef.h>

/* A bit for each operand of the term. */
static unsigned factors_of(struct product_term term) {
    return 1U << term.a | 1U << term.b;
}

bool mul_split_sum_applies(const struct product_shape *shape) {
    for (unsigned r = 0; r < shape->results; r++)
        if (shape->result[r].terms != (r == 0 ? 2 : 1))
            return false;
    return shape->mode == PRODUCT_WRAPPED ||
           (shape->mode == PRODUCT_EXACT && shape->result[0].first == 0);
}

void mul_split_sum_half(struct job *half, const struct job *job, unsigned index) {
    const struct product_shape *shape = &job->shape;
    struct product_part part = {0};
    *half = (struct job){.add = index == 1};
    unsigned leading = factors_of(shape->result[0].term[0]);
    unsigned shared = 0;
    for (unsigned r = 1; r < shape->results; r++) {
        unsigned factors = factors_of(shape->result[r].term[0]);
        if (((factors & leading) != 0) == (index == 1)) {
            half->result[part.shape.results] = job->result[r];
            product_part_add(&part, shape, shape->result[r]);
            shared |= factors;
        }
    }
    struct product_window window = shape->result[0];
    window.terms = 1;
    window.term[0] = window.term[!index];

    /* A factor's shift, as in a merge of the series, moves to the result's address, so that its
     * zeros are not transformed. */
    struct product_term term = window.term[0];
    bool movable = index == 1 && window.first == 0 && term.a != term.b && !(shared >> term.a & 1);
    uint64_t moved = movable ? word_min(shape->operand[term.a].shift, window.count - 1) : 0;
    window.count -= moved;
    unsigned last = part.shape.results;
    half->result[last] = job->result[0] ? job->result[0] + moved : NULL;
    product_part_add(&part, shape, window);
    part.shape.operand[part.shape.result[last].term[0].a].shift -= moved;
    job_set_part(half, job, &part);
}
