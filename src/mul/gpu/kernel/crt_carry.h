/* From the coefficients of coefficient.h to limbs, with all carries in parallel.
 *
 * The items of a batch are laid end to end and carried as one long number. Each has `lead` places
 * that only feed the carry into its window, and then the window. So an item must either fit its
 * window, or be wrapped: a lead of three places then keeps the item below from costing it more than
 * a unit.
 *
 * A coefficient has three limb-sized pieces. A limb is the sum of the three pieces that land on it,
 * plus the overflow of that sum one place lower. That leaves carries of one bit, which hardly ever
 * occur. They are resolved as in a carry-lookahead adder: each limb notes whether it starts a
 * carry, passes one on or stops it, and looks back over those notes. A block does that within its
 * *segment* of limbs, and a second kernel between the segments. */
#ifndef MILU_MUL_GPU_KERNEL_CRT_CARRY_H
#define MILU_MUL_GPU_KERNEL_CRT_CARRY_H

#include "mul/gpu/kernel/coefficient.h"

enum { CARRY_THREADS = 256, CARRY_CELLS = 1024, CARRY_HALO = 4, CRT_CARRY_WRAPPED_LEAD = 3 };
enum { SEGMENT_LIMBS = CARRY_CELLS - CARRY_HALO };

enum carry_source { FROM_FIVE_PRIMES, FROM_SIX_PRIMES, FROM_SCHOOLBOOK, FROM_ADDENDS };
enum carry_note { CARRY_STOPS, CARRY_STARTS, CARRY_PASSES };

struct carry_target {
    uint64_t *limbs;
    uint64_t *lead_limbs; /* NULL, or where a single item keeps its lead */
    uint32_t stride, lead;
    uint32_t first;       /* the window's first coefficient */
    struct divisor width; /* lead and window */
    uint32_t places;      /* of all items */
    uint32_t first_segment;
    bool dense; /* every place is kept, and they are adjacent */
};

struct segment {
    uint16_t note;
    uint16_t reach; /* limbs that a carry from below would pass */
};

struct carry_arguments {
    struct carry_target target[PRODUCT_RESULTS_MAX];
    unsigned results;
    struct segment *segment;
    uint32_t segments;
    union {
        struct from_planes planes;
        struct from_limbs limbs;
        struct from_addends addends;
    } from;
};

struct carry_shared {
    uint64_t piece[3][CARRY_CELLS];
    uint8_t note[SEGMENT_LIMBS];
};

/* The result to which a segment belongs. */
KERNEL_PART unsigned carry_result(const struct carry_arguments *a, uint32_t segment) {
    unsigned result = 0;
    while (result + 1 < a->results && segment >= a->target[result + 1].first_segment)
        result++;
    return result;
}

/* Where the limb of a place is stored, or NULL if it is dropped. */
KERNEL_PART uint64_t *carry_limb(const struct carry_target *target, uint32_t place) {
    if (place >= target->places)
        return NULL;
    if (target->dense)
        return target->limbs + place;
    uint32_t item = divide(place, target->width);
    uint32_t at = place - item * target->width.value;
    if (at < target->lead)
        return target->lead_limbs ? target->lead_limbs + at : NULL;
    return target->limbs + (uint64_t)item * target->stride + (at - target->lead);
}

/* Places and coefficients before the first wrap around to indices past the last. */
KERNEL_PART struct coefficient carry_coefficient(const struct carry_arguments *a, unsigned result,
                                                 uint32_t place, enum carry_source from) {
    const struct carry_target *target = &a->target[result];
    struct coefficient zero = {{0, 0, 0}};
    if (place >= target->places)
        return zero;
    if (from == FROM_ADDENDS)
        return coefficient_from_addends(&a->from.addends, place);
    uint32_t item = divide(place, target->width);
    uint32_t at = place - item * target->width.value + target->first - target->lead;
    if (from == FROM_SCHOOLBOOK)
        return coefficient_from_limbs(&a->from.limbs, result, item, at);
    return coefficient_from_planes(&a->from.planes, result, item, at,
                                   from == FROM_FIVE_PRIMES ? PRIMES_MIN : PRIMES_MAX);
}

KERNEL_PART uint128 carry_pieces(const struct carry_shared *shared, uint32_t cell) {
    return (uint128)shared->piece[0][cell] + shared->piece[1][cell - 1] +
           shared->piece[2][cell - 2];
}

/* The note of the limbs below `end`, taken together. */
KERNEL_PART enum carry_note carry_look_back(const uint8_t *notes, uint32_t end) {
    while (end && notes[end - 1] == CARRY_PASSES)
        end--;
    return end ? (enum carry_note)notes[end - 1] : CARRY_PASSES;
}

/* Constant `from`. */
KERNEL_PART void crt_carry_kernel(const struct carry_arguments *a, struct block block,
                                  enum carry_source from) {
    struct carry_shared *shared = (struct carry_shared *)block.shared;
    unsigned result = carry_result(a, block.index);
    struct carry_target target = a->target[result];
    uint32_t start = (block.index - target.first_segment) * SEGMENT_LIMBS;
    EACH (cell, block, CARRY_CELLS) {
        struct coefficient c = carry_coefficient(a, result, start + cell - CARRY_HALO, from);
        UNROLLED (piece, 3)
            shared->piece[piece][cell] = c.limb[piece];
    }
    BARRIER();
    bool carries = false;
    EACH (i, block, SEGMENT_LIMBS) {
        uint64_t overflow = (uint64_t)(carry_pieces(shared, i + CARRY_HALO - 1) >> 64);
        uint64_t sum = (uint64_t)carry_pieces(shared, i + CARRY_HALO) + overflow;
        carries |= sum < overflow;
        shared->note[i] = sum < overflow      ? CARRY_STARTS
                          : sum == UINT64_MAX ? CARRY_PASSES
                                              : CARRY_STOPS;
        uint64_t *limb = carry_limb(&target, start + i);
        if (limb)
            *limb = sum;
    }
    if (BARRIER_ANY(carries))
        EACH (i, block, SEGMENT_LIMBS) {
            uint64_t *limb = carry_limb(&target, start + i);
            if (limb && carry_look_back(shared->note, i) == CARRY_STARTS)
                ++*limb;
        }
    EACH (only, block, 1) {
        struct segment segment = {(uint16_t)carry_look_back(shared->note, SEGMENT_LIMBS), 0};
        while (segment.reach < SEGMENT_LIMBS - 1 && shared->note[segment.reach] == CARRY_PASSES)
            segment.reach++;
        a->segment[block.index] = segment;
    }
}

/* A thread for each segment. */
KERNEL_PART void segment_carry_kernel(const struct carry_arguments *a, struct block block) {
    EACH (i, block, CARRY_THREADS) {
        uint32_t segment = block.index * CARRY_THREADS + i;
        if (segment >= a->segments)
            continue;
        const struct carry_target *target = &a->target[carry_result(a, segment)];
        uint32_t end = segment;
        while (end > target->first_segment && a->segment[end - 1].note == CARRY_PASSES)
            end--;
        if (end == target->first_segment || a->segment[end - 1].note != CARRY_STARTS)
            continue;
        /* The limbs that pass the carry on are all ones, so a long run waits for no loads. */
        uint32_t reach = a->segment[segment].reach;
        for (uint32_t j = 0; j <= reach; j++) {
            uint64_t *limb =
                carry_limb(target, (segment - target->first_segment) * SEGMENT_LIMBS + j);
            if (limb && j < reach)
                *limb = 0;
            else if (limb)
                ++*limb;
        }
    }
}

#endif
