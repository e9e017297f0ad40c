#include "engine/cpu/divexact.h"

#include <stddef.h>

#include "base/tasks.h"

static uint64_t image_bytes(const struct divider *divider, unsigned part) {
    struct product_shape shape = terms_division(divider->limbs.of[part]);
    return crew_image_bytes(divider->crew, divider->depth, divider->scattered, &shape);
}

uint64_t divider_image_bytes(const struct divider *divider) {
    return image_bytes(divider, SUM_T) + image_bytes(divider, SUM_Q) + image_bytes(divider, SUM_P);
}

uint64_t divider_sum_bytes(const struct divider *divider) {
    uint64_t bytes = 0;
    for (unsigned part = 0; part < SUM_PARTS; part++)
        bytes += word_round_up(divider->limbs.of[part] * sizeof(uint64_t), 64);
    return bytes;
}

uint64_t divider_workspace(const struct divider *divider, uint64_t extra, uint64_t room) {
    uint64_t most = 0;
    for (unsigned part = 0; part < SUM_PARTS; part++) {
        struct product_shape shape = terms_division(divider->limbs.of[part]);
        most = word_max(most, crew_workspace(divider->crew, divider->depth, divider->scattered,
                                             &shape, extra, room));
    }
    return most;
}

static void prepare_image(const void *work, uint64_t part, void *scratch) {
    (void)scratch;
    const struct divider *divider = work;
    struct product_shape shape = terms_division(divider->limbs.of[part]);
    if (divider->image[part])
        multiplier_prepare(divider->crew->multiplier, divider->image[part], &shape,
                           divider->inverse);
}

void divider_prepare(struct divider *divider, struct workspace *workspace) {
    const struct crew *crew = divider->crew;
    for (unsigned part = 0; part < SUM_PARTS; part++) {
        uint64_t bytes = image_bytes(divider, part);
        divider->image[part] = bytes ? workspace_take(workspace, bytes) : NULL;
    }
    tasks_run_all(crew->multiplier->context, crew->threads, SUM_PARTS, prepare_image, divider);
}

void divider_run(const struct divider *divider, uint64_t *quotient, uint64_t limbs,
                 const uint64_t *sum, unsigned part, struct workspace workspace, int threads) {
    struct job job = {.shape = terms_division(divider->limbs.of[part]),
                      .operand = {sum, divider->inverse}};
    job.result[0] = quotient;
    job.shape.result[0].count = limbs;
    multiplier_run(divider->crew->multiplier, &job, divider->image[part], workspace, threads);
}
