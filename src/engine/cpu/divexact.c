#include "engine/cpu/divexact.h"

#include <stddef.h>

#include "base/tasks.h"

static uint64_t pretransformed_bytes(const struct divexact *divexact, unsigned part) {
    struct product_shape shape = terms_division(divexact->limbs.of[part]);
    return tree_schedule_pretransformed_bytes(divexact->schedule, divexact->depth, divexact->team,
                                              &shape);
}

uint64_t divexact_pretransformed_bytes(const struct divexact *divexact) {
    return pretransformed_bytes(divexact, PQT_T) + pretransformed_bytes(divexact, PQT_Q) +
           pretransformed_bytes(divexact, PQT_P);
}

uint64_t divexact_sum_bytes(const struct divexact *divexact) {
    uint64_t bytes = 0;
    for (unsigned part = 0; part <= PQT_P; part++)
        bytes += word_round_up(divexact->limbs.of[part] * sizeof(uint64_t), 64);
    return bytes;
}

uint64_t divexact_workspace(const struct divexact *divexact, uint64_t extra,
                            uint64_t bytes_available) {
    uint64_t most = 0;
    for (unsigned part = 0; part <= PQT_P; part++) {
        struct product_shape shape = terms_division(divexact->limbs.of[part]);
        most =
            word_max(most, tree_schedule_workspace(divexact->schedule, divexact->depth,
                                                   divexact->team, &shape, extra, bytes_available));
    }
    return most;
}

static void prepare_pretransformed(const void *work, uint64_t part, void *scratch) {
    (void)scratch;
    const struct divexact *divexact = work;
    struct product_shape shape = terms_division(divexact->limbs.of[part]);
    if (divexact->pretransformed[part])
        multiplier_pretransform(divexact->schedule->multiplier, divexact->pretransformed[part],
                                &shape, divexact->inverse);
}

void divexact_prepare(struct divexact *divexact, struct workspace *workspace) {
    const struct tree_schedule *schedule = divexact->schedule;
    for (unsigned part = 0; part <= PQT_P; part++) {
        uint64_t bytes = pretransformed_bytes(divexact, part);
        divexact->pretransformed[part] = bytes ? workspace_take(workspace, bytes) : NULL;
    }
    tasks_run_all(schedule->multiplier->context, schedule->threads, PQT_P + 1,
                  prepare_pretransformed, divexact);
}

void divexact_run(const struct divexact *divexact, uint64_t *quotient, uint64_t limbs,
                  const uint64_t *sum, unsigned part, struct workspace workspace, int threads) {
    struct job job = {.shape = terms_division(divexact->limbs.of[part]),
                      .operand = {sum, divexact->inverse}};
    job.result[0] = quotient;
    job.shape.result[0].count = limbs;
    multiplier_run(divexact->schedule->multiplier, &job, divexact->pretransformed[part], workspace,
                   threads);
}
