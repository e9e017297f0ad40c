#include <math.h>
#include <string.h>

#include "base/isa.h"
#include "engine/cpu/leaf.h"
#include "engine/cpu/leaf/kernel.h"

static leaf_kernel *const kernels[] =
    PER_ISA(leaf_kernel_portable, leaf_kernel_avx2, leaf_kernel_avx512);

static uint64_t batch_terms(enum isa isa) {
    return (uint64_t)isa_lanes(isa) * TERM_UNIT;
}

static unsigned digits_for(double bits) {
    return (unsigned)((bits + 2) / LEAF_DIGIT_BITS) + 1;
}

/* The bounds of terms_limbs, as if every term were the last. The kernel moves T up by the part of a
 * shift that is not whole digits. */
static struct leaf_plan plan_before(uint64_t last) {
    double cube = 3 * log2((double)last);
    double first = log2(TERM_A + TERM_B * (double)last) - TERM_BITS_GAINED;
    struct leaf_plan plan;
    for (unsigned level = 0; level <= LEAF_LEVELS; level++) {
        unsigned terms = 1U << level;
        double q_bits = terms * (cube + log2(TERM_Q));
        unsigned twos = TERM_TWOS * terms;
        plan.digits[level][SUM_T] = digits_for(q_bits + first + twos + twos % LEAF_DIGIT_BITS);
        plan.digits[level][SUM_Q] = digits_for(q_bits);
        plan.digits[level][SUM_P] = digits_for(terms * (cube + log2(72)));
    }
    plan.limbs = (unsigned)ceil_div(plan.digits[LEAF_LEVELS][SUM_T] * LEAF_DIGIT_BITS, 64);
    plan.columns = plan.digits[LEAF_LEVELS][SUM_T] + LEAF_TILE_WIDTH;
    return plan;
}

static uint64_t held_bytes(enum isa isa, const struct leaf_plan *plan) {
    return word_round_up(sizeof(uint64_t) * SUM_PARTS * isa_lanes(isa) * plan->limbs, 64);
}

uint64_t leaves_bytes(enum isa isa, uint64_t last) {
    struct leaf_plan plan = plan_before(last + batch_terms(isa));
    uint64_t vectors = plan.columns + LEAF_MARGIN;
    for (unsigned level = 0; level <= LEAF_LEVELS; level++)
        for (unsigned part = 0; part < SUM_PARTS; part++)
            vectors += (level < LEAF_LEVELS ? 2 : 1) * (plan.digits[level][part] + LEAF_MARGIN);
    return held_bytes(isa, &plan) + word_round_up(vectors * isa_lanes(isa) * sizeof(double), 64);
}

void leaves_sum(struct leaves *leaves, uint64_t *const sums[SUM_PARTS], struct term_range unit,
                const struct sum_limbs *limbs) {
    enum isa isa = leaves->isa;
    if (unit.first < leaves->held.first || unit.last > leaves->held.last) {
        leaves->held = (struct term_range){unit.first, unit.first + batch_terms(isa)};
        struct leaf_plan plan = plan_before(leaves->held.last);
        leaves->limbs = plan.limbs;
        kernels[isa](leaves->memory, &plan, unit.first,
                     (char *)leaves->memory + held_bytes(isa, &plan));
    }
    const uint64_t *held = leaves->memory;
    held += (unit.first - leaves->held.first) / TERM_UNIT * leaves->limbs;
    for (uint64_t part = 0; part < SUM_PARTS && sums[part]; part++)
        memcpy(sums[part], held + part * isa_lanes(isa) * leaves->limbs,
               limbs->of[part] * sizeof *held);
}
