#include "engine/cpu/divexact.h"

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

void divexact_prepare(struct divexact *divexact, struct workspace *workspace) {
    for (unsigned part = 0; part <= PQT_P; part++) {
        struct product_shape shape = terms_division(divexact->limbs.of[part]);
        divexact->pretransformed[part] =
            tree_schedule_pretransform(divexact->schedule, divexact->depth, divexact->team, &shape,
                                       divexact->inverse, workspace);
    }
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
