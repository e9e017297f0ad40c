#include "mul/shape.h"

uint64_t product_depth(const struct product_shape *shape) {
    uint64_t most = 0;
    for (unsigned i = 0; i < shape->results; i++) {
        uint64_t depth = 0;
        for (unsigned j = 0; j < shape->result[i].terms; j++) {
            struct product_term term = shape->result[i].term[j];
            depth += word_min(shape->operand[term.a].limbs, shape->operand[term.b].limbs);
        }
        most = word_max(most, depth);
    }
    return most;
}

struct product_shape product_plain(uint64_t a_limbs, uint64_t b_limbs) {
    return (struct product_shape){
        .mode = PRODUCT_EXACT,
        .operands = 2,
        .results = 1,
        .operand = {{a_limbs, 0}, {b_limbs, 0}},
        .result = {{.terms = 1, .term = {{0, 1}}, .count = a_limbs + b_limbs}},
    };
}

bool product_is_plain(const struct product_shape *shape) {
    const struct product_window *window = &shape->result[0];
    return shape->mode == PRODUCT_EXACT && shape->results == 1 && window->terms == 1 &&
           window->term[0].a == 0 && window->term[0].b == 1 && window->first == 0 &&
           shape->operand[0].shift == 0 && shape->operand[1].shift == 0 &&
           window->count == product_span(shape, 0);
}

/* The index in the part of an operand of the whole, which is appended on its first use. */
static unsigned operand_in_part(struct product_part *part, const struct product_shape *whole,
                                unsigned source) {
    for (unsigned i = 0; i < part->shape.operands; i++)
        if (part->source[i] == source)
            return i;
    part->source[part->shape.operands] = source;
    part->shape.operand[part->shape.operands] = whole->operand[source];
    return part->shape.operands++;
}

void product_part_add(struct product_part *part, const struct product_shape *whole,
                      struct product_window window) {
    for (unsigned i = 0; i < window.terms; i++) {
        window.term[i].a = operand_in_part(part, whole, window.term[i].a);
        window.term[i].b = operand_in_part(part, whole, window.term[i].b);
    }
    part->shape.mode = whole->mode;
    part->shape.result[part->shape.results++] = window;
}

struct product_part product_part_of(const struct product_shape *whole, unsigned result) {
    struct product_part part = {0};
    product_part_add(&part, whole, whole->result[result]);
    return part;
}
