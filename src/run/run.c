#include "run/run.h"

#include <math.h>

#include "base/os/clock.h"
#include "bbp/bbp.h"
#include "run/checked_output.h"
#include "run/checkpoint_state.h"
#include "run/ranks/shares.h"
#include "series/sum.h"
#include "series/terms.h"

void run_init(struct run *run, struct context *context, const struct digits_request *request,
              const struct digit_sink *sink, struct digits_result *result) {
    /* BBP covers a division or a root for free, but comes too late to protect a checkpoint. */
    bool checks_newton = !request->constant->bbp || request->limits.scratch.count;
    *run = (struct run){
        .context = context,
        .request = request,
        .sink = sink,
        .result = result,
        .checker = {.enabled = !request->unchecked,
                    .checks_newton = checks_newton && !request->unchecked,
                    .fault = request->fault},
        .guard_bits = plan_limits_tuning(&request->limits, context->isa).guard_bits,
    };
}

void run_switch(struct run *run, enum phase phase) {
    struct digits_seconds *seconds = &run->result->seconds;
    double *const clocks[] = {&seconds->series, &seconds->divide, &seconds->check,
                              &seconds->convert, &seconds->write};
    double now = clock_seconds();
    if (run->phase != PHASE_NONE)
        *clocks[run->phase] += now - run->phase_start;
    if (run->phase < PHASE_WRITE)
        seconds->compute += now - run->phase_start;
    run->phase = phase;
    run->phase_start = now;
}

void run_report(struct run *run, double done) {
    static const char *const names[] = {"series", "divide", "check", "convert"};
    if (engine_live(run->workplace.engine))
        context_report(run->context, names[run->phase],
                       fmin(1, (run->cost_before + done * run->stage_cost) / run->cost));
}

/* Moves the progress on to a stage: a step of the constant, or a phase after those. */
static void enter_stage(struct run *run, double cost) {
    run->cost_before += run->stage_cost;
    run->stage_cost = cost;
}

static milu_status begin(struct run *run, enum phase phase, double done) {
    if (run->phase != phase) {
        TRY(engine_wait(run->workplace.engine));
        run_switch(run, phase);
    }
    run_report(run, done);
    return MILU_OK;
}

struct summing {
    struct run *run;
    struct checkpoint_state *state;
    uint64_t done, total; /* terms */
};

static void report_terms(void *self, uint64_t terms) {
    struct summing *summing = self;
    summing->run->result->own_terms += terms;
    summing->done = word_min(summing->done + terms * link_ranks(summing->run->request->limits.link),
                             summing->total);
    run_report(summing->run, (double)summing->done / (double)summing->total);
}

static void save_tail(void *self, const struct series_tail *tail) {
    struct summing *summing = self;
    summing->state->evaluation.tail = *tail;
    checkpoint_state_save(summing->run, summing->state);
}

static struct pqt sum_with_shares(void *self, struct splitter *splitter, struct term_range block,
                                  bool with_p) {
    const struct summing *summing = self;
    return shares_sum(summing->run, splitter, block, with_p);
}

/* Carries on from the state's tail. */
static milu_status sum_series(struct run *run, struct checkpoint_state *state,
                              struct term_range terms) {
    struct engine *engine = run->workplace.engine;
    struct series_tail *tail = &state->evaluation.tail;
    if (run->shares)
        *tail = shares_tail(run, *tail);
    struct summing summing = {run, state, terms_count(tail->size.terms), terms_count(terms)};
    if (summing.done == summing.total || !series_require_valid(engine, terms))
        return engine->status;
    /* A bulk call has at least half of the most terms, so it can do all the divisions. Ranks must
     * have the same factor, whatever their bulk calls are. */
    const struct tuning *tuning = &engine->setup.tuning;
    uint64_t factor_terms_max = engine->link ? UINT64_MAX : engine_bulk_terms(engine, terms) / 4;
    uint64_t count = series_block_count(tuning, terms, run->limbs, tuning->blocks);
    struct series_blocks blocks =
        series_cut(tuning, terms, count, factor_terms_max, link_ranks(engine->link));
    struct series_listener listener = {report_terms, save_tail, &summing,
                                       run->shares ? sum_with_shares : NULL, 0};
    *tail = series_sum(&run->checker, blocks, *tail, &listener);
    run->result->own_seconds += listener.seconds;
    return checker_status(&run->checker);
}

/* Residues would pass a sum that stops too soon, so the terms are counted afresh. */
static void check_terms(struct run *run, struct term_range summed) {
    checker_enter(&run->checker, CHECK_FOLD, 0);
    checker_insist(
        &run->checker,
        !run->checker.enabled ||
            (summed.first == 1 && summed.last == series_terms(summed.series, run->limbs).last));
}

/* Where there is a BBP check, the fault is one that no residue can see, so that BBP fires. */
static void inject_into_series(struct run *run, struct checked *u) {
    if (checker_inject(&run->checker, FAULT_SERIES, u->value) && run->request->constant->bbp)
        u->residue = number_residue(run->workplace.engine, u->value);
}

/* X itself is saved later, once it has passed the BBP check too. */
static milu_status take_step(struct run *run, struct checkpoint_state *state, unsigned index) {
    const struct constant_step *step = &run->request->constant->step[index];
    unsigned steps = constant_steps(run->request->constant);
    bool is_begun = state->steps == index + 1;
    double done = is_begun ? (double)terms_count(state->evaluation.tail.size.terms) /
                                 (double)terms_count(run->terms[index])
                           : 0;
    TRY(begin(run, step->compute ? PHASE_DIVIDE : PHASE_SERIES, done));
    state->steps = index + 1;
    run->checker.final_step = state->steps == steps;
    if (!step->compute) {
        struct term_range terms = run->terms[index];
        if (!is_begun)
            state->evaluation.tail = tail_empty(terms, run->limbs);
        TRY(sum_series(run, state, terms));
        check_terms(run, state->evaluation.tail.size.terms);
        inject_into_series(run, &state->evaluation.tail.of[TAIL_U]);
        return checker_status(&run->checker);
    }
    checker_enter(&run->checker, CHECK_RESIDUE, index);
    step->compute(&state->evaluation);
    for (unsigned i = 0; i < CONSTANT_NUMBERS_MAX && step->numbers[i]; i++)
        engine_require(run->workplace.engine,
                       state->evaluation.number[i].value->limbs == run->limbs + 1,
                       "each step of a constant to leave numbers of n + 1 limbs");
    if (state->steps < steps)
        checkpoint_state_save(run, state);
    return checker_status(&run->checker);
}

static uint64_t bbp_bit(const struct run *run) {
    return 64 * run->limbs - RUN_SPARE_BITS;
}

static bool awaits_bbp(const struct run *run, const struct checkpoint_state *state) {
    return run->request->constant->bbp && !run->request->unchecked && !state->bbp_checked;
}

/* BBP needs no result of the steps, so threads that those leave idle can begin on it. */
static milu_status begin_bbp(struct run *run) {
    struct engine *engine = run->workplace.engine;
    if (!engine_live(engine) || engine->link || run->context->device.kind == DEVICE_GPU)
        return MILU_OK;
    struct sum_job job;
    TRY(run->request->constant->bbp->plan(run->context, &job, bbp_bit(run)));
    head_start_begin(&run->bbp_head_start, run->context, &job);
    return MILU_OK;
}

/* X's own error moves the window by at most 1, and so does the extraction's. */
static milu_status compare_with_bbp(struct run *run, bool *agrees, struct number *x) {
    struct engine *engine = run->workplace.engine;
    uint64_t limbs[2], extracted;
    number_load(engine, limbs, (struct slice){x, 0, 2});
    *agrees = true;
    if (!engine_live(engine))
        return engine->status;
    struct sum_prefix known = head_start_end(&run->bbp_head_start); /* none, the second time */
    TRY(run->request->constant->bbp->window(run->context, engine->link, &extracted, bbp_bit(run),
                                            &known));
    uint64_t found = limbs[0] >> (RUN_SPARE_BITS - 64) | limbs[1] << (128 - RUN_SPARE_BITS);
    *agrees = found - extracted + 2 <= 4;
    return MILU_OK;
}

/* A disagreement costs the whole run, unless it was the extraction that went wrong. */
static milu_status check_bbp(struct run *run, struct number *x) {
    bool agrees;
    checker_enter(&run->checker, CHECK_BBP, 0);
    TRY(compare_with_bbp(run, &agrees, x));
    if (agrees)
        return MILU_OK;
    TRY(compare_with_bbp(run, &agrees, x));
    if (!agrees)
        return checker_fail(&run->checker);
    checker_count_failure(&run->checker);
    return MILU_OK;
}

/* `is_saved` tells whether X came from a checkpoint. */
static milu_status check_x(struct run *run, struct checkpoint_state *state, bool is_saved) {
    const struct digits_request *request = run->request;
    struct checked x = state->evaluation.number[0];
    if (awaits_bbp(run, state)) {
        TRY(check_bbp(run, x.value));
        state->bbp_checked = true;
        state->has_expected_hash = is_saved = false;
    }
    if (!is_saved)
        checkpoint_state_save(run, state);
    TRY(checker_status(&run->checker));
    run_report(run, 0.7);
    if (state->has_expected_hash)
        return MILU_OK;
    state->expected =
        expected_hash_of(run->workplace.engine, x, request->digits, request->base, run->guard_bits);
    state->expected.guard_ambiguous &= !request->constant->is_exact;
    state->has_expected_hash = !state->expected.guard_ambiguous;
    if (state->has_expected_hash)
        checkpoint_state_save(run, state);
    return checker_status(&run->checker);
}

/* The last hex digit needs a guard of its own, and both are decided before any digit goes out. */
static milu_status emit(struct run *run, const struct checkpoint_state *state) {
    const struct digits_request *request = run->request;
    struct checked x = state->evaluation.number[0];
    struct expected_hash hex = {0};
    if (request->also_hex)
        hex = expected_hash_of(run->workplace.engine, x, digits_hex_count(request->digits), 16,
                               run->guard_bits);
    TRY(checker_status(&run->checker));
    run->guard_ambiguous =
        state->expected.guard_ambiguous || (hex.guard_ambiguous && !request->constant->is_exact);
    if (run->guard_ambiguous)
        return MILU_OK;
    if (request->also_hex)
        TRY(checked_hex_output(run, x.value, hex));
    return checked_output(run, x.value, state->expected);
}

static milu_status compute_and_emit(struct run *run) {
    const struct constant *constant = run->request->constant;
    struct checkpoint_state state = checkpoint_state_load(run);
    bool is_saved = state.steps == constant_steps(constant);
    /* The last step of a checkpoint is done, unless it is a series. */
    unsigned next = state.steps - (state.steps && !constant->step[state.steps - 1].compute);
    run->cost_before = run->stage_cost = 0;
    if (awaits_bbp(run, &state))
        TRY(begin_bbp(run));
    for (unsigned index = 0; index < constant_steps(constant); index++) {
        enter_stage(run, constant_step_cost(constant, index, run->limbs));
        if (index >= next)
            TRY(take_step(run, &state, index));
    }
    enter_stage(run, RUN_CHECK_COST);
    TRY(begin(run, PHASE_CHECK, 0));
    TRY(check_x(run, &state, is_saved));
    enter_stage(run, RUN_CONVERT_COST);
    TRY(begin(run, PHASE_CONVERT, 0));
    return emit(run, &state);
}

milu_status run_attempt(struct run *run) {
    const struct fault_log *log = &run->checker.log;
    run->checker.engine = run->workplace.engine;
    run->phase = PHASE_NONE;
    milu_status status = compute_and_emit(run);
    head_start_end(&run->bbp_head_start);
    run_switch(run, PHASE_NONE);
    if (status != MILU_OK)
        checkpoint_writer_stop(run->workplace.writer, status != MILU_CANCELLED);
    run->result->faults = log->faults;
    run->result->failed_check = log->faults ? check_name(log->last) : NULL;
    return status;
}
