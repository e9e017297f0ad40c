#include "mul/cpu/mul_grouped.h"

#include "mul/cpu/mul_blocked.h"

/* A set of results is a bit mask. */
enum { SETS = 1 << PRODUCT_RESULTS_MAX };

struct method {
    struct cost cost;
    unsigned set; /* the group that is done first; the best method for the rest follows */
    bool blocked;
};

static struct job job_subset(const struct job *job, unsigned set) {
    struct job subset = {0};
    struct product_part part = {0};
    for (unsigned r = 0; r < job->shape.results; r++)
        if (set >> r & 1) {
            subset.result[part.shape.results] = job->result[r];
            subset.add = job_adds(job, r);
            product_part_add(&part, &job->shape, job->shape.result[r]);
        }
    job_set_part(&subset, job, &part);
    return subset;
}

static struct method method_at_once(const struct job *job, unsigned set, struct budget budget) {
    struct job part = job_subset(job, set);
    struct method method = {mul_single_cost(&part.shape, budget), set, false};
    if (part.shape.results == 1 && !mul_single_takes_fft(&part.shape, budget)) {
        struct cost cost = mul_blocked_cost(&part.shape, budget);
        if (cost_better(cost, method.cost, budget.bytes_available))
            method = (struct method){cost, set, true};
    }
    return method;
}

/* Finds the best method for every set of results, and returns the set of them all. */
static unsigned choose_methods(struct method best[SETS], const struct job *job,
                               struct budget budget) {
    unsigned all = (1U << job->shape.results) - 1;
    struct method at_once[SETS];
    best[0] = (struct method){0};
    for (unsigned set = 1; set <= all; set++) {
        best[set] = at_once[set] = method_at_once(job, set, budget);
        for (unsigned first = (set - 1) & set; first; first = (first - 1) & set) {
            struct method method = at_once[first];
            method.cost = cost_add(method.cost, best[set ^ first].cost);
            if (cost_better(method.cost, best[set].cost, budget.bytes_available))
                best[set] = method;
        }
    }
    return all;
}

struct cost mul_grouped_cost(const struct product_shape *shape, struct budget budget) {
    struct method best[SETS];
    return best[choose_methods(best, &(struct job){.shape = *shape}, budget)].cost;
}

void mul_grouped(const struct multiplier *multiplier, const struct job *job,
                 const struct job_call *call) {
    struct budget budget = {multiplier, call->threads, call->workspace.bytes};
    struct method best[SETS];
    for (unsigned set = choose_methods(best, job, budget); set; set ^= best[set].set) {
        struct job part = job_subset(job, best[set].set);
        if (best[set].blocked)
            mul_blocked(multiplier, &part, call);
        else
            mul_single(multiplier, &part, call);
    }
}
