#include "run/checkpoint_state.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "run/ranks/parts.h"
#include "run/workplace.h"
#include "series/terms.h"

/* The step after the constant's last, which adds the expected hash to X. */
#define EXPECTED_HASH_STEP "forecast"

static const char *const tail_names[PQT_PARTS] = {
    [TAIL_U] = "u", [TAIL_V] = "v", [TAIL_DU] = "du", [TAIL_DV] = "dv"};

/* A double is kept as its bits. */
union real {
    double value;
    uint64_t bits;
};

uint64_t checkpoint_guard_bits(const struct manifest *manifest) {
    return manifest_get(manifest, "guard_bits");
}

bool checkpoint_was_checked(const struct manifest *manifest) {
    return manifest_get(manifest, "steps_checked");
}

bool checkpoint_has_expected_hash(const struct manifest *manifest) {
    return strcmp(manifest->step, EXPECTED_HASH_STEP) == 0;
}

bool checkpoint_can_be_checked(const struct constant *constant, const struct manifest *manifest) {
    return constant->bbp || checkpoint_was_checked(manifest);
}

/* As checkpoint_state counts them; 0 for a step that the constant does not have. */
static unsigned steps_of(const struct constant *constant, const struct manifest *manifest) {
    unsigned steps = constant_steps(constant);
    while (steps && !checkpoint_has_expected_hash(manifest) &&
           strcmp(manifest->step, constant->step[steps - 1].name) != 0)
        steps--;
    return steps;
}

static struct tail_size tail_size_of(const struct manifest *manifest, const struct series *series) {
    return (struct tail_size){
        {series, manifest_get(manifest, "first_term"), manifest_get(manifest, "last_term")},
        manifest_get(manifest, "limbs"),
        (union real){.bits = manifest_get(manifest, "v_bits")}.value};
}

double checkpoint_share_done(const struct digits_request *request,
                             const struct manifest *manifest) {
    const struct constant *constant = request->constant;
    uint64_t limbs = run_limbs(request, 0);
    struct term_range summed = tail_size_of(manifest, NULL).terms;
    unsigned steps = steps_of(constant, manifest);
    double cost = checkpoint_has_expected_hash(manifest) ? RUN_CHECK_COST : 0;
    for (unsigned i = 0; i < steps; i++) {
        bool is_partial = i + 1 == steps && summed.first < summed.last;
        cost += constant_step_cost(constant, i, limbs) *
                (is_partial ? (double)terms_count(summed) / (double)summed.last : 1);
    }
    return cost / run_cost(constant, limbs);
}

static bool tail_usable(const struct manifest *manifest, const struct series *series) {
    struct tail_size size = tail_size_of(manifest, series);
    if (size.terms.first % TERM_UNIT != 1 || size.terms.first >= size.terms.last ||
        size.terms.last != series_terms(series, size.precision).last ||
        manifest_get(manifest, "removed_factors") != 0)
        return false;
    struct pqt_limbs limbs = tail_limbs(size);
    for (unsigned part = 0; part < PQT_PARTS; part++)
        if (limbs.of[part] && !manifest_holds(manifest, tail_names[part], limbs.of[part]))
            return false;
    double v_bits_max = 64 * (double)limbs.of[TAIL_V];
    return size.v_bits >= v_bits_max - 64 && size.v_bits <= v_bits_max;
}

static bool usable(const void *self, const struct manifest *manifest) {
    const struct digits_request *request = self;
    unsigned steps = steps_of(request->constant, manifest);
    uint64_t guard_bits = checkpoint_guard_bits(manifest), limbs = manifest_get(manifest, "limbs");
    if (!steps || guard_bits < 1 || guard_bits > RUN_GUARD_BITS_MAX ||
        limbs != run_limbs(request, guard_bits))
        return false;
    const struct constant_step *step = &request->constant->step[steps - 1];
    for (unsigned i = 0; i < CONSTANT_NUMBERS_MAX && step->numbers[i]; i++)
        if (!manifest_holds(manifest, step->numbers[i], limbs + 1))
            return false;
    struct series room;
    if (!step->compute)
        return tail_usable(manifest, constant_series(&room, request->constant, steps - 1, limbs));
    return steps < constant_steps(request->constant) ||
           manifest_get(manifest, "predicted_residue") ==
               manifest_find(manifest, step->numbers[0])->residue;
}

/* A longer guard follows a shorter one. Within a step a series has come further with more terms,
 * and X with its checks. */
static uint64_t progress(const void *self, const struct manifest *manifest) {
    const struct digits_request *request = self;
    uint64_t guard_level = (uint64_t)(64 - __builtin_clzll(checkpoint_guard_bits(manifest)));
    uint64_t within = manifest_get(manifest, "last_term") - manifest_get(manifest, "first_term") +
                      2 * manifest_get(manifest, "tail_checked") +
                      checkpoint_has_expected_hash(manifest);
    return (guard_level * (CONSTANT_STEPS_MAX + 1) + steps_of(request->constant, manifest)) *
               TERM_MAX +
           within % TERM_MAX;
}

/* Pi's job has no constant in its name, and a first formula's has no formula. */
struct checkpoint_job checkpoint_job_of(const struct digits_request *request) {
    const char *name = request->constant->name;
    bool is_named = !constant_is_pi(request->constant);
    struct checkpoint_job job = {.usable = usable,
                                 .progress = progress,
                                 .self = request,
                                 .notice = request->notice,
                                 .listener = request->listener};
    snprintf(job.name, sizeof job.name, "digits %" PRIu64 " base %u%s%s%s", request->digits,
             request->base, is_named ? " of " : "", is_named ? name : "",
             request->constant->is_second ? " by the second formula" : "");
    return job;
}

static void load(struct run *run, struct checked *number, const char *name) {
    struct engine *engine = run->workplace.engine;
    number->value =
        run->parted ? parted_load(run->parted, engine, name, &number->residue)
                    : checkpoint_load(run->workplace.checkpoint, engine, name, &number->residue);
}

const struct manifest *checkpoint_to_resume(const struct run *run) {
    if (run->parted)
        return &run->parted->whole;
    return run->request->limits.link ? NULL : checkpoint_latest(run->workplace.checkpoint);
}

struct checkpoint_state checkpoint_state_load(struct run *run) {
    const struct manifest *manifest = checkpoint_to_resume(run);
    struct checkpoint_state state = {.evaluation = {.checker = &run->checker,
                                                    .k = run->request->constant->k,
                                                    .limbs = run->limbs}};
    run->checker.log.inherited_unchecked = manifest && !checkpoint_was_checked(manifest);
    if (!manifest)
        return state;
    state.steps = steps_of(run->request->constant, manifest);
    state.bbp_checked = manifest_get(manifest, "tail_checked");
    /* Parts that other runs saved stay as they are after the output has failed its check. */
    const struct fault_log *log = &run->checker.log;
    state.has_expected_hash = checkpoint_has_expected_hash(manifest) &&
                              !(run->parted && log->faults && log->last == CHECK_OUTPUT);
    state.expected.hash = manifest_get(manifest, "hash61");
    state.expected.past_half = manifest_get(manifest, "past_half");

    const struct constant_step *step = &run->request->constant->step[state.steps - 1];
    for (unsigned i = 0; i < CONSTANT_NUMBERS_MAX && step->numbers[i]; i++)
        load(run, &state.evaluation.number[i], step->numbers[i]);
    if (!step->compute) {
        struct series_tail *tail = &state.evaluation.tail;
        tail->size = tail_size_of(manifest, run->terms[state.steps - 1].series);
        for (unsigned part = 0; part < PQT_PARTS; part++)
            if (tail_limbs(tail->size).of[part])
                load(run, &tail->of[part], tail_names[part]);
    }
    return state;
}

static struct checkpoint_number named(const char *name, struct checked number, bool is_new) {
    return (struct checkpoint_number){name, number.value, number.residue, is_new};
}

static milu_status offer_parts(struct run *run, const struct manifest *draft,
                               const struct checkpoint_number *numbers, unsigned count) {
    run_drop_stale_parts(run);
    TRY(part_offer(run->workplace.writer, draft, run->workplace.engine, numbers, count));
    return run_drop_superseded(run);
}

/* A number that has changed since its check spoils the attempt. */
static void offer(struct run *run, struct manifest *draft, const struct checkpoint_number *numbers,
                  unsigned count) {
    struct checker *checker = &run->checker;
    struct engine *engine = checker->engine;
    if (engine->status != MILU_OK || checker->log.spoiled)
        return;
    manifest_add(draft, "steps_checked", checker->enabled && !checker->log.inherited_unchecked);
    milu_status status = engine->link ? offer_parts(run, draft, numbers, count)
                                      : checkpoint_writer_offer(run->workplace.writer, draft,
                                                                engine, numbers, count);
    checker_enter(checker, CHECK_RESIDUE, numbers[0].residue);
    checker_insist(checker, status != MILU_WRONG);
    if (status != MILU_WRONG)
        engine->status = status;
}

void checkpoint_state_save(struct run *run, const struct checkpoint_state *state) {
    if (!run->workplace.checkpoint)
        return;
    const struct constant_step *step = &run->request->constant->step[state->steps - 1];
    const struct series_tail *tail = &state->evaluation.tail;
    struct checkpoint_number numbers[CONSTANT_NUMBERS_MAX + PQT_PARTS] = {0};
    unsigned count = 0;
    for (; count < CONSTANT_NUMBERS_MAX && step->numbers[count]; count++)
        numbers[count] = named(step->numbers[count], state->evaluation.number[count], false);

    struct manifest draft = {0};
    snprintf(draft.step, sizeof draft.step, "%s",
             state->has_expected_hash ? EXPECTED_HASH_STEP : step->name);
    manifest_add(&draft, "guard_bits", run->guard_bits);
    manifest_add(&draft, "limbs", run->limbs);
    if (!step->compute) {
        manifest_add(&draft, "first_term", tail->size.terms.first);
        manifest_add(&draft, "last_term", tail->size.terms.last);
        manifest_add(&draft, "v_bits", (union real){tail->size.v_bits}.bits);
        manifest_add(&draft, "removed_factors", 0);
        for (unsigned part = 0; part < PQT_PARTS; part++)
            if (tail->of[part].value)
                numbers[count++] = named(tail_names[part], tail->of[part], true);
    }
    if (state->steps == constant_steps(run->request->constant)) {
        manifest_add(&draft, "predicted_residue", state->evaluation.number[0].residue);
        manifest_add(&draft, "tail_checked", state->bbp_checked);
    }
    if (state->has_expected_hash) {
        manifest_add(&draft, "hash61", state->expected.hash);
        manifest_add(&draft, "past_half", state->expected.past_half);
    }
    offer(run, &draft, numbers, count);
}
