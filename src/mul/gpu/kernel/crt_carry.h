/* From the coefficients of coefficient.h to limbs, with all carries in parallel.
 *
 * The items of a batch are laid end to end and carried as one long number. Each has `lead` places
 * that only feed the carry into its window, and then the window. So an item must either fit its
 * window, or be wrapped: a lead of three places then keeps the item below from costing it more than
 * a unit.
 *
 * A coefficient has three limb-sized pieces. A limb is the sum of the three pieces that land on it,
 * or of the parts of four narrow coefficients that do, plus the overflow of that sum one place
 * lower. That leaves carries of one bit, which hardly ever occur. They are resolved as in a
 * carry-lookahead adder: each limb notes whether it starts a carry, passes one on or stops it, and
 * looks back over those notes. A block does that within its *segment* of limbs, and a second kernel
 * between the segments. */
#ifndef MILU_MUL_GPU_KERNEL_CRT_CARRY_H
#define MILU_MUL_GPU_KERNEL_CRT_CARRY_H

#include "mul/gpu/kernel/coefficient.h"

enum { CARRY_THREADS = 256, CARRY_CELLS = 1024, CARRY_HALO = 4, CRT_CARRY_WRAPPED_LEAD = 3 };
enum { SEGMENT_LIMBS = CARRY_CELLS - CARRY_HALO };

/* The cells hold the narrow coefficients of so many limbs, and of the one before. */
enum { NARROW_SEGMENT_LIMBS = (CARRY_CELLS - 2 * CARRY_HALO) * NARROW_BITS_MIN / 64 - 1 };

enum carry_source { FROM_FIVE_PRIMES, FROM_SIX_PRIMES, FROM_NARROW, FROM_SCHOOLBOOK, FROM_ADDENDS };
enum carry_note { CARRY_STOPS, CARRY_STARTS, CARRY_PASSES };

struct carry_target {
    uint64_t *limbs;
    uint64_t *lead_limbs; /* NULL, or where a single item keeps its lead */
    uint32_t stride, lead;
    uint32_t first;       /* the window's first limb */
    struct divisor width; /* from one item to the next */
    uint32_t kept;        /* of those places: lead and window */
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
    uint32_t segments, segment_limbs;
    union {
        struct from_planes planes;
        struct from_limbs limbs;
        struct from_addends addends;
    } from;
};

struct carry_shared {
    uint64_t piece[3][CARRY_CELLS];
    uint8_t note[SEGMENT_LIMBS];

    /* Only for narrow coefficients: the sum that lands on each limb */
    uint64_t low[CARRY_HALO + NARROW_SEGMENT_LIMBS];
    uint8_t high[CARRY_HALO + NARROW_SEGMENT_LIMBS];
};

HOST_DEVICE uint32_t carry_shared_bytes(enum carry_source from) {
    return from == FROM_NARROW ? sizeof(struct carry_shared) : offsetof(struct carry_shared, low);
}

HOST_DEVICE uint32_t carry_segment_limbs(enum carry_source from) {
    return from == FROM_NARROW ? (uint32_t)NARROW_SEGMENT_LIMBS : (uint32_t)SEGMENT_LIMBS;
}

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
    if (at >= target->kept)
        return NULL;
    return target->limbs + (uint64_t)item * target->stride + (at - target->lead);
}

/* Places and coefficients before the first wrap around to indices past the last. */
KERNEL_PART struct coefficient carry_coefficient(const struct carry_arguments *a, unsigned result,
                                                 uint32_t place, enum carry_source from) {
    const struct carry_target *target = &a->target[result];
    struct coefficient zero = {{0, 0, 0}};
    if (place >= target->places)
        return zero;
    uint32_t item = divide(place, target->width);
    uint32_t at = place - item * target->width.value + target->first - target->lead;
    if (from == FROM_ADDENDS)
        return coefficient_from_addends(&a->from.addends, item, at);
    if (from == FROM_SCHOOLBOOK)
        return coefficient_from_limbs(&a->from.limbs, result, item, at);
    return coefficient_from_planes(&a->from.planes, a->from.planes.planes[result], item, at,
                                   from == FROM_FIVE_PRIMES ? PRIMES_MIN : PRIMES_MAX);
}

KERNEL_PART void carry_keep(struct carry_shared *shared, uint32_t cell, struct coefficient c) {
    UNROLLED (piece, 3)
        shared->piece[piece][cell] = c.limb[piece];
}

/* Bits `end` - 64 to `end` - 1 of a cell's coefficient, which is `back` before the last that starts
 * there. So 58 * back < end < 64 * (back + 1), and most tests fall away. Constant back. */
KERNEL_PART uint64_t carry_window(const struct carry_shared *shared, uint32_t cell, uint32_t end,
                                  unsigned back) {
    uint32_t piece = back ? end / 64 : 0;
    return limbs_window(back > 1 || piece > 0 ? shared->piece[piece - 1][cell] : 0,
                        back < 3 || piece < 3 ? shared->piece[piece][cell] : 0, end % 64);
}

/* Sums up the limbs of a segment, and the one before them. Limbs and coefficients start together
 * every `bits` limbs, and are counted here from such a place, which may lie before the first. A
 * coefficient has under 149 bits, so only the last four that start below a limb's end reach it. */
KERNEL_PART void carry_narrow(const struct carry_arguments *a, struct block block, unsigned result,
                              uint32_t start) {
    struct carry_shared *shared = (struct carry_shared *)block.shared;
    const struct carry_target *target = &a->target[result];
    struct divisor bits = a->from.planes.bits;
    uint32_t item = divide(start, target->width);
    uint32_t limb =
        start - item * target->width.value + target->first - target->lead - 1 + bits.value;
    uint32_t period = divide(limb, bits);
    limb -= period * bits.value;
    uint32_t first = divide(64 * limb + 63, bits) - 3;
    struct planes planes = a->from.planes.planes[result];
    EACH (cell, block, divide(64 * (limb + NARROW_SEGMENT_LIMBS) + 63, bits) + 1 - first)
        carry_keep(shared, cell,
                   coefficient_from_planes(&a->from.planes, planes, item,
                                           64 * (period - 1) + first + cell, PRIMES_MIN));
    BARRIER();
    EACH (i, block, NARROW_SEGMENT_LIMBS + 1) {
        uint32_t end = 64 * (limb + i + 1), last = divide(end - 1, bits);
        uint128 sum = 0;
        UNROLLED (back, 4)
            sum +=
                carry_window(shared, last - back - first, end - (last - back) * bits.value, back);
        shared->low[i + CARRY_HALO - 1] = (uint64_t)sum;
        shared->high[i + CARRY_HALO - 1] = (uint8_t)(sum >> 64);
    }
}

/* Constant `from`. */
KERNEL_PART uint128 carry_pieces(const struct carry_shared *shared, uint32_t cell,
                                 enum carry_source from) {
    if (from == FROM_NARROW)
        return (uint128)shared->high[cell] << 64 | shared->low[cell];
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
    uint32_t limbs = carry_segment_limbs(from),
             start = (block.index - target.first_segment) * limbs;
    if (from == FROM_NARROW)
        carry_narrow(a, block, result, start);
    else
        EACH (cell, block, CARRY_CELLS)
            carry_keep(shared, cell, carry_coefficient(a, result, start + cell - CARRY_HALO, from));
    BARRIER();
    bool carries = false;
    EACH (i, block, limbs) {
        uint64_t overflow = (uint64_t)(carry_pieces(shared, i + CARRY_HALO - 1, from) >> 64);
        uint64_t sum = (uint64_t)carry_pieces(shared, i + CARRY_HALO, from) + overflow;
        carries |= sum < overflow;
        shared->note[i] = sum < overflow      ? CARRY_STARTS
                          : sum == UINT64_MAX ? CARRY_PASSES
                                              : CARRY_STOPS;
        uint64_t *limb = carry_limb(&target, start + i);
        if (limb)
            *limb = sum;
    }
    if (BARRIER_ANY(carries))
        EACH (i, block, limbs) {
            uint64_t *limb = carry_limb(&target, start + i);
            if (limb && carry_look_back(shared->note, i) == CARRY_STARTS)
                ++*limb;
        }
    EACH (only, block, 1) {
        struct segment segment = {(uint16_t)carry_look_back(shared->note, limbs), 0};
        while (segment.reach < limbs - 1 && shared->note[segment.reach] == CARRY_PASSES)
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
                carry_limb(target, (segment - target->first_segment) * a->segment_limbs + j);
            if (limb && j < reach)
                *limb = 0;
            else if (limb)
                ++*limb;
        }
    }
}

#endif
