#include <math.h>
#include <string.h>

#include "base/isa.h"
#include "engine/cpu/leaf.h"
#include "engine/cpu/leaf/kernel.h"

const struct leaf_kernel *leaf_kernel_of(enum isa isa, bool ifma) {
    static const struct leaf_kernel *const kernels[][ISA_COUNT] = {
        PER_ISA(&leaf_kernel_portable, &leaf_kernel_avx2, &leaf_kernel_avx512, &leaf_kernel_neon),
        PER_ISA(&leaf_kernel_portable, &leaf_kernel_avx2, &leaf_kernel_ifma, &leaf_kernel_neon)};
    return kernels[ifma][isa];
}

static uint64_t batch_terms(const struct leaf_kernel *kernel) {
    return (uint64_t)kernel->lanes * TERM_UNIT;
}

static unsigned digits_for(const struct leaf_kernel *kernel, double bits) {
    return (unsigned)((bits + 2) / kernel->digit_bits) + 1;
}

/* The bounds of terms_limbs, as if every term were the last. The kernel moves T up by the part of a
 * shift that is not whole digits. */
static struct leaf_plan plan_before(const struct leaf_kernel *kernel, const struct series *series,
                                    uint64_t last) {
    double p_bits = polynomial_bits(&series->p, last) + series->p_twos;
    double q_bits = polynomial_bits(&series->q, last), a_bits = polynomial_bits(&series->a, last);
    double sum_bits = a_bits - q_bits - series->twos + !series->alternating;
    unsigned spare = series_has_derivative(series) ? DERIVATIVE_BITS : 0;
    struct leaf_plan plan = {.series = series};
    for (unsigned level = 0; level <= LEAF_LEVELS; level++) {
        unsigned terms = 1U << level, *digits = plan.digits[level];
        unsigned twos = series->twos * terms;
        double t_bits = terms * fmax(q_bits, p_bits);
        if (series_keeps_p(series)) {
            t_bits = fmax(terms * q_bits + twos + sum_bits, t_bits) + twos % kernel->digit_bits;
            digits[PQT_P] = digits_for(kernel, terms * p_bits);
        } else {
            t_bits += a_bits + level + series->p_twos * terms % kernel->digit_bits;
        }
        digits[PQT_T] = digits_for(kernel, t_bits + spare);
        digits[PQT_Q] = digits_for(kernel, terms * q_bits + spare);
        digits[PQT_DT] = spare ? digits[PQT_T] : 0;
        digits[PQT_DQ] = spare ? digits[PQT_Q] : 0;
    }
    if (series->alternating &&
        !kernel->is_signed) /* a negative term needs every digit of its merge */
        plan.digits[0][PQT_T] = plan.digits[1][PQT_T];
    plan.limbs = (unsigned)ceil_div(plan.digits[LEAF_LEVELS][PQT_T] * kernel->digit_bits, 64);
    plan.columns = plan.digits[LEAF_LEVELS][PQT_T] + kernel->column_margin;
    return plan;
}

static uint64_t held_bytes(const struct leaf_kernel *kernel, const struct leaf_plan *plan) {
    uint64_t parts = series_has_derivative(plan->series) ? PQT_PARTS : PQT_P + 1;
    return word_round_up(sizeof(uint64_t) * parts * kernel->lanes * plan->limbs, 64);
}

uint64_t leaves_bytes(const struct leaf_kernel *kernel, struct term_range terms) {
    struct leaf_plan plan = plan_before(kernel, terms.series, terms.last + batch_terms(kernel));
    uint64_t vectors = plan.columns + kernel->digit_margin;
    for (unsigned level = 0; level <= LEAF_LEVELS; level++)
        for (unsigned part = 0; part < PQT_PARTS; part++)
            if (plan.digits[level][part])
                vectors += (level < LEAF_LEVELS ? 2 : 1) *
                           (plan.digits[level][part] + kernel->digit_margin);
    return held_bytes(kernel, &plan) + word_round_up(vectors * kernel->lanes * sizeof(double), 64);
}

void leaves_sum(struct leaves *leaves, uint64_t *const sums[PQT_PARTS], struct term_range unit,
                const struct pqt_limbs *limbs) {
    const struct leaf_kernel *kernel = leaves->kernel;
    if (unit.first < leaves->held.first || unit.last > leaves->held.last) {
        leaves->held = terms_between(unit, unit.first, unit.first + batch_terms(kernel));
        struct leaf_plan plan = plan_before(kernel, unit.series, leaves->held.last);
        leaves->limbs = plan.limbs;
        kernel->sum(leaves->memory, &plan, unit.first,
                    (char *)leaves->memory + held_bytes(kernel, &plan));
    }
    const uint64_t *held = leaves->memory;
    held += (unit.first - leaves->held.first) / TERM_UNIT * leaves->limbs;
    for (uint64_t part = 0; part < PQT_PARTS; part++)
        if (sums[part])
            memcpy(sums[part], held + part * kernel->lanes * leaves->limbs,
                   limbs->of[part] * sizeof *held);
}
