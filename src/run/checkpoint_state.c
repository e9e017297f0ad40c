#include "run/checkpoint_state.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/hash61.h"

enum { NUMBERS_MAX = 2, GUARD_BITS_MAX = 1 << 16 };

static const struct {
    const char *name, *numbers[NUMBERS_MAX];
} steps[] = {
    [STEP_SERIES] = {"series", {"u", "v"}},       [STEP_QUOTIENT] = {"quotient", {"quotient"}},
    [STEP_ROOT] = {"root", {"quotient", "root"}}, [STEP_PI] = {"pi", {"pi"}},
    [STEP_FORECAST] = {"forecast", {"pi"}},
};

/* A double is kept as its bits. */
union real {
    double value;
    uint64_t bits;
};

static enum step step_of(const struct manifest *manifest) {
    for (enum step step = STEP_SERIES; manifest && step <= STEP_FORECAST; step++)
        if (strcmp(manifest->step, steps[step].name) == 0)
            return step;
    return STEP_NONE;
}

static struct number **place_of(struct standing *standing, unsigned index) {
    if (standing->step == STEP_SERIES)
        return index ? &standing->tail.v : &standing->tail.u;
    if (standing->step < STEP_PI)
        return index ? &standing->root : &standing->quotient;
    return &standing->pi.value;
}

static uint64_t last_term(const struct run *run) {
    return 1 + series_units(run) * TERM_UNIT;
}

static bool has_limbs(const struct manifest *manifest, const char *name, uint64_t limbs) {
    const struct manifest_number *number = manifest_find(manifest, name);
    return number && number->limbs == limbs;
}

static bool tail_usable(const struct manifest *manifest, const struct run *run) {
    uint64_t first = manifest_get(manifest, "first_term");
    if (first % TERM_UNIT != 1 || first >= last_term(run) ||
        manifest_get(manifest, "last_term") != last_term(run) ||
        manifest_get(manifest, "removed_factors") != 0)
        return false;
    uint64_t limbs = series_kept_limbs(run, first);
    double bits = (union real){.bits = manifest_get(manifest, "v_bits")}.value;
    return has_limbs(manifest, "u", limbs + 1) && has_limbs(manifest, "v", limbs) &&
           bits >= 64 * (double)(limbs - 1) && bits <= 64 * (double)limbs;
}

static bool usable(const void *request, const struct manifest *manifest) {
    enum step step = step_of(manifest);
    uint64_t guard_bits = manifest_get(manifest, "guard_bits");
    if (step == STEP_NONE || guard_bits < 1 || guard_bits > GUARD_BITS_MAX)
        return false;
    struct run run = {.limbs = run_limbs(request, guard_bits)};
    if (manifest_get(manifest, "limbs") != run.limbs)
        return false;
    if (step == STEP_SERIES)
        return tail_usable(manifest, &run);
    for (unsigned i = 0; i < NUMBERS_MAX && steps[step].numbers[i]; i++)
        if (!has_limbs(manifest, steps[step].numbers[i], run.limbs + 1))
            return false;
    return manifest_get(manifest, "predicted_residue") < HASH61_PRIME;
}

struct checkpoint_job standing_job(const struct digits_request *request) {
    struct checkpoint_job job = {.usable = usable,
                                 .self = request,
                                 .notice = request->notice,
                                 .listener = request->listener};
    snprintf(job.name, sizeof job.name, "digits %" PRIu64 " base %u", request->digits,
             request->base);
    return job;
}

enum step standing_step(const struct run *run) {
    return step_of(checkpoint_latest(run->checkpoint));
}

uint64_t standing_guard_bits(const struct run *run) {
    const struct manifest *manifest = checkpoint_latest(run->checkpoint);
    return manifest ? manifest_get(manifest, "guard_bits") : run->guard_bits;
}

struct standing standing_load(struct run *run) {
    const struct manifest *manifest = checkpoint_latest(run->checkpoint);
    if (!manifest)
        return (struct standing){0};
    struct standing standing = {
        .step = step_of(manifest),
        .first_term = manifest_get(manifest, "first_term"),
        .tail.v_bits = (union real){.bits = manifest_get(manifest, "v_bits")}.value,
        .pi.residue = manifest_get(manifest, "predicted_residue"),
        .tail_checked = manifest_get(manifest, "tail_checked"),
        .forecast = {manifest_get(manifest, "hash61"), manifest_get(manifest, "past_half"), false},
    };
    const char *const *names = steps[standing.step].numbers;
    for (unsigned i = 0; i < NUMBERS_MAX && names[i]; i++)
        *place_of(&standing, i) = checkpoint_load(run->checkpoint, run->engine, names[i]);
    return standing;
}

void standing_save(struct run *run, const struct standing *standing) {
    if (!run->checkpoint || run->engine->status != MILU_OK)
        return;
    struct manifest draft = {0};
    snprintf(draft.step, sizeof draft.step, "%s", steps[standing->step].name);
    manifest_add(&draft, "guard_bits", run->guard_bits);
    manifest_add(&draft, "limbs", run->limbs);
    if (standing->step == STEP_SERIES) {
        manifest_add(&draft, "first_term", standing->first_term);
        manifest_add(&draft, "last_term", last_term(run));
        manifest_add(&draft, "v_bits", (union real){standing->tail.v_bits}.bits);
        manifest_add(&draft, "removed_factors", 0);
    }
    if (standing->step >= STEP_PI) {
        manifest_add(&draft, "predicted_residue", standing->pi.residue);
        manifest_add(&draft, "tail_checked", standing->tail_checked);
    }
    if (standing->step == STEP_FORECAST) {
        manifest_add(&draft, "hash61", standing->forecast.hash);
        manifest_add(&draft, "past_half", standing->forecast.past_half);
    }
    struct standing copy = *standing;
    struct checkpoint_number numbers[NUMBERS_MAX];
    unsigned count = 0;
    for (const char *const *names = steps[copy.step].numbers; count < NUMBERS_MAX && names[count];
         count++)
        numbers[count] = (struct checkpoint_number){names[count], *place_of(&copy, count)};
    run->engine->status = checkpoint_save(run->checkpoint, &draft, run->engine, numbers, count);
}
