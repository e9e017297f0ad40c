/* How large a run is, as the planner needs to know. */
#include <stdio.h>

#include "arith/to_digits.h"
#include "base/count.h"
#include "run/run.h"
#include "series/sum.h"
#include "series/terms.h"

/* Seconds for a limb of pi on one core of a server, near the size at which a GPU starts to pay. */
#define CORE_LIMB_SECONDS 3.5e-6

enum { ROW_LIMBS_MIN = 1 << 14 };

uint64_t digits_hex_count(uint64_t decimals) {
    return word_max(1, (to_digits_bits(decimals, 10) - 1) / 4);
}

uint64_t run_limbs(const struct digits_request *request, uint64_t guard_bits) {
    uint64_t bits = to_digits_bits(request->digits, request->base);
    return word_max(4, ceil_div(bits + guard_bits + RUN_SPARE_BITS, 64));
}

double run_cost(const struct constant *constant, uint64_t limbs) {
    double cost = RUN_CHECK_COST + RUN_CONVERT_COST;
    for (unsigned i = 0; i < constant_steps(constant); i++)
        cost += constant_step_cost(constant, i, limbs);
    return cost;
}

double run_core_seconds(const struct digits_request *request) {
    uint64_t limbs = run_limbs(request, 0);
    return CORE_LIMB_SECONDS * run_cost(request->constant, limbs) * (double)limbs;
}

void run_size(struct run *run) {
    const struct constant *constant = run->request->constant;
    run->limbs = run_limbs(run->request, run->guard_bits);
    run->cost = run_cost(constant, run->limbs);
    for (unsigned i = 0; i < constant_steps(constant); i++) {
        const struct series *series = constant_series(&run->made[i], constant, i, run->limbs);
        run->terms[i] = series ? series_terms(series, run->limbs) : (struct term_range){0};
    }
}

struct term_range run_longest_series(const struct run *run) {
    struct term_range longest = {0};
    for (unsigned i = 0; i < CONSTANT_STEPS_MAX; i++)
        if (terms_padded_limbs(run->terms[i]) > terms_padded_limbs(longest))
            longest = run->terms[i];
    return longest;
}

/* Outside the series no product is much longer than 2n. A plan offers memory in proportion to this
 * bound, so it is a third more where derivatives double the numbers that are held. */
static uint64_t run_product_limbs(const struct run *run) {
    struct tuning tuning = plan_limits_tuning(&run->request->limits, run->context->isa);
    uint64_t most = 4 * run->limbs + 256;
    for (const struct term_range *terms = run->terms; terms < run->terms + CONSTANT_STEPS_MAX;
         terms++)
        if (terms->series)
            most = word_max(
                most, word_max(series_product_limbs(&tuning, *terms, run->limbs),
                               series_has_derivative(terms->series) ? run->limbs * 16 / 3 : 0));
    return most;
}

static milu_status attempt_dry(const void *self, const struct workplace *workplace) {
    struct digits_result ignored = {0};
    struct run run = *(const struct run *)self;
    run.result = &ignored;
    run.workplace = *workplace;
    return run_attempt(&run);
}

/* Besides its share, a rank makes the products that are too short to share, and the shortest rows.
 */
static milu_status plan_part(struct plan *plan, struct run *run, struct plan_program program) {
    struct plan_limits limits = run->request->limits;
    unsigned ranks = limits.link->ranks;
    program.limbs = ceil_div(program.limbs, ranks);
    struct tuning tuning = plan_limits_tuning(&limits, run->context->isa);
    const struct backend *backend =
        limits.backend ? limits.backend : backend_of(run->context->device.kind);
    if (backend && backend->tune && !limits.tuning)
        backend->tune(&tuning);
    program.product_limbs = word_max(program.product_limbs / ranks,
                                     word_min(program.product_limbs, 4 * tuning.part_limbs)) +
                            ROW_LIMBS_MIN;
    program.terms = (struct term_range){0}; /* so that every rank cuts the same blocks */
    snprintf(program.subject, sizeof program.subject, "the parts of %s digits on each of %u %s",
             count_short(run->request->digits).text, ranks,
             limits.link->in_process ? "cards" : "ranks");
    return plan_make_shared(run->context, plan, &program, &limits);
}

milu_status run_plan(struct plan *plan, struct run *run) {
    const struct digits_request *request = run->request;
    run_size(run);
    struct plan_program program = {
        .dry_run = attempt_dry,
        .self = run,
        .limbs = run->limbs,
        .host_bytes = request->base == 16 || request->also_hex ? TO_DIGITS_HEX_BYTES : 0,
        .core_seconds = CORE_LIMB_SECONDS * run->cost * (double)run->limbs,
        .terms = run_longest_series(run)};
    program.product_limbs = run_product_limbs(run);
    if (request->limits.link)
        return plan_part(plan, run, program);
    snprintf(program.subject, sizeof program.subject, "%s digits",
             count_short(request->digits).text);
    return plan_make(run->context, plan, &program, &request->limits);
}
