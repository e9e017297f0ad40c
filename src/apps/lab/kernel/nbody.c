/* All-pairs gravity: N^2 interactions in a step from only N bodies, which is what a card is for. */
#include <string.h>

#include "apps/lab/kernel/orbits.h"
#include "base/os/machine.h"

#define TIME_STEP 0.03125
enum {
    INTERACTION_FLOPS = 20,          /* the customary count */
    REFERENCE_INTERACTIONS = 1 << 27 /* the most that the serial reference repeats */
};

static void nbody_loop(const struct kernel_arguments *arguments, int threads) {
    struct body *next = (struct body *)arguments->out;
#pragma omp parallel for num_threads(threads)
    for (uint64_t i = arguments->first; i < arguments->last; i++)
        next[i] = nbody_step(arguments, i);
}

/* A star of mass 1, and a disc a hundredth as heavy on slightly eccentric and tilted orbits. */
static void place_bodies(struct body *bodies, uint64_t size) {
    bodies[0] = (struct body){.mass = 1};
    for (uint64_t i = 1; i < size; i++) {
        double n = (double)i, radius = 0.6 + 0.8 * fmod(n * M_SQRT2, 1);
        double angle = 2 * M_PI * fmod(n * (sqrt(5) - 1) / 2, 1);
        double speed = (0.85 + 0.2 * fmod(n * sqrt(3), 1)) / sqrt(radius);
        bodies[i] = (struct body){.x = radius * cos(angle),
                                  .y = radius * sin(angle),
                                  .z = 0.1 * (fmod(n * sqrt(7), 1) - 0.5),
                                  .vx = -speed * sin(angle),
                                  .vy = speed * cos(angle),
                                  .mass = 0.01 / (double)(size - 1)};
        bodies[0].vx -= bodies[i].mass * bodies[i].vx;
        bodies[0].vy -= bodies[i].mass * bodies[i].vy;
    }
}

/* Passes 0 to `steps`: the last only brings the velocities into phase. */
static struct kernel_arguments pass_of(const struct kernel_request *request, uint64_t step,
                                       double *out, const double *in) {
    return (struct kernel_arguments){out,
                                     in,
                                     .size = request->size,
                                     .last = request->size,
                                     .kick_in = step > 0 ? TIME_STEP / 2 : 0,
                                     .kick_out = step < request->steps ? TIME_STEP / 2 : 0};
}

static double total_energy(const struct array *array) {
    long double energy = 0;
    for (uint64_t i = 0; i < array->count / BODY_DOUBLES; i++)
        energy += ((const struct body *)array->host)[i].energy;
    return (double)energy;
}

static double interactions(const struct kernel_request *request) {
    return (double)request->size * (double)request->size * (double)(request->steps + 1);
}

static bool same_body(const double *found, struct body expected) {
    bool same = true;
    for (int k = 0; k < BODY_DOUBLES; k++)
        same &= found[k] == ((const double *)&expected)[k];
    return same;
}

/* The serial reference, within a budget of REFERENCE_INTERACTIONS. `before` is the state before the
 * last pass, and is recomputed from the start if the whole run fits the budget. The last pass is
 * then repeated for all bodies, or for an evenly spaced sample. */
static void check(struct kernel_result *result, const struct kernel_request *request,
                  double *before, double *spare) {
    result->checked_every_step = interactions(request) <= REFERENCE_INTERACTIONS;
    if (result->checked_every_step) {
        place_bodies((struct body *)before, request->size);
        for (uint64_t step = 0; step < request->steps; step++) {
            struct kernel_arguments pass = pass_of(request, step, spare, before);
            nbody_loop(&pass, 1);
            memcpy(before, spare, request->size * sizeof(struct body));
        }
    }
    struct kernel_arguments pass = pass_of(request, request->steps, NULL, before);
    uint64_t spacing = ceil_div(request->size * request->size, REFERENCE_INTERACTIONS);
    result->ok = true;
    for (uint64_t left = request->size; left > 0; left = sub_saturating(left, spacing))
        result->ok &=
            same_body(result->output + (left - 1) * BODY_DOUBLES, nbody_step(&pass, left - 1));
}

milu_status nbody_run(struct harness *harness, struct kernel_result *result,
                      const struct kernel_request *request) {
    uint64_t size = request->size, steps = request->steps, count = size * BODY_DOUBLES;
    TRY(harness_allocate(harness, count, count, count));
    const struct array *in = &harness->arrays[0], *out = &harness->arrays[1];
    place_bodies((struct body *)in->host, size);
    TRY(harness_copy_in(harness, in));

    *result = (struct kernel_result){
        .flops = INTERACTION_FLOPS * interactions(request), .rows = size, .columns = BODY_DOUBLES};
    harness->reports = false;
    double initial = 0;
    for (uint64_t step = 0; step <= steps; step++) {
        in = &harness->arrays[step % 2], out = &harness->arrays[1 - step % 2];
        TRY(harness_run(harness, nbody_loop, pass_of(request, step, out->device, in->device),
                        size));
        context_report(harness->context, "nbody", (double)(step + 1) / (double)(steps + 1));
        if (step != 0 && step != steps && !(request->orbits && orbits_due(step, steps)))
            continue;
        TRY(harness_copy_out(harness, out));
        result->value = total_energy(out);
        initial = step == 0 ? result->value : initial;
        result->energy_drift = initial != 0 ? (result->value - initial) / fabs(initial) : 0;
        if (request->orbits)
            orbits_add(request->orbits, (struct body *)out->host, size, step, result->energy_drift);
    }
    TRY(harness_copy_out(harness, in));
    result->output = out->host;
    check(result, request, in->host, harness->arrays[2].host);
    return MILU_OK;
}

/* An interaction takes a core about 5 ns. On a card, a body's interactions are a serial chain of
 * about 300 ns each, however many bodies run beside it. */
bool nbody_prefers_card(const struct context *context, const struct kernel_request *request) {
    double size = (double)request->size;
    double cpu = 5e-9 * interactions(request) / fmin(context->threads, machine_cpus());
    double chain = (double)(request->steps + 1) * (1e-5 + 300e-9 * size);
    struct context probe = {.device = context->device};
    struct card card;
    int cards;
    if (cpu <= CARD_START_SECONDS + chain || card_count(&probe, &cards) != MILU_OK ||
        card_open(&probe, &card, 0) != MILU_OK)
        return false;
    return cpu > chain + 0.15e-9 * interactions(request) * card.double_ratio / card.multiprocessors;
}
