#include "run/run.h"

#include "arith/newton.h"
#include "arith/to_digits.h"
#include "base/os/clock.h"
#include "run/check.h"
#include "run/checked_output.h"
#include "run/checkpoint_state.h"

/* pi = 426880 sqrt(10005) / S = (426880 * 20010 / S) / sqrt(40020) */
#define PI_NUMERATOR (UINT64_C(426880) * 20010)
#define PI_RADICAND 40020

uint64_t run_limbs(const struct digits_request *request, uint64_t guard_bits) {
    uint64_t bits = request->base == 16 ? 4 * request->digits : radix_bits(request->digits);
    return word_max(4, ceil_div(bits + guard_bits + CHECK_TAIL_BITS, 64));
}

/* T of the whole series has under 3.8 n limbs, and a unit of terms more when n is small. */
uint64_t run_product_limbs(uint64_t limbs) {
    return 4 * limbs + 256;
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
    static const double starts[] = {0, 0.72, 0.83, 0.92, 1};
    double start = starts[run->phase];
    if (engine_live(run->engine))
        context_report(run->context, names[run->phase],
                       start + done * (starts[run->phase + 1] - start));
}

bool run_injects(struct run *run, enum fault fault) {
    if (run->fault != fault || !engine_live(run->engine))
        return false;
    run->fault = FAULT_NONE;
    return true;
}

static milu_status begin(struct run *run, enum phase phase) {
    TRY(engine_wait(run->engine));
    run_switch(run, phase);
    run_report(run, 0);
    return MILU_OK;
}

static void reach(struct run *run, struct standing *standing, enum step step) {
    standing->step = step;
    standing_save(run, standing);
}

static milu_status sum_series(struct run *run, struct standing *standing) {
    const struct pi_steps *own = &run->request->steps;
    if (!own->series) {
        standing->tail = series_sum(run, standing->tail, standing->first_term);
    } else if (standing->first_term != 1) {
        number_release(run->engine, standing->tail.u);
        number_release(run->engine, standing->tail.v);
        TRY(own->series(own->self, &standing->tail, run));
        standing->first_term = 1;
        reach(run, standing, STEP_SERIES);
    }
    if (run_injects(run, FAULT_SERIES))
        number_flip_bit(run->engine, standing->tail.u, 32 * standing->tail.u->limbs);
    return MILU_OK;
}

/* With tail(1) = U / V, the series sums to S = (a(0) V - U) / V. */
static struct number *quotient_of(struct run *run, struct series_tail tail) {
    struct engine *engine = run->engine;
    uint64_t n = run->limbs;
    struct number *denominator =
        number_difference(engine, n + 3, addend_times(tail.v, TERM_A), addend_times(tail.u, 1));
    number_release(engine, tail.u);
    struct number *numerator = number_from(engine, n + 3, addend_times(tail.v, PI_NUMERATOR));
    number_release(engine, tail.v);
    return newton_divide(engine, numerator, denominator, n);
}

static void divide(struct run *run, struct standing *standing) {
    if (standing->step < STEP_QUOTIENT) {
        standing->quotient = quotient_of(run, standing->tail);
        reach(run, standing, STEP_QUOTIENT);
    }
    run_report(run, 0.5);
    if (standing->step < STEP_ROOT) {
        standing->root = newton_inverse_root(run->engine, PI_RADICAND, run->limbs);
        reach(run, standing, STEP_ROOT);
    }
    run_report(run, 0.8);
    standing->pi = check_multiply(run->engine, standing->quotient, standing->root, run->limbs + 1);
    if (run_injects(run, FAULT_DIVIDE))
        number_flip_bit(run->engine, standing->pi.value, 32 * standing->pi.value->limbs);
}

/* X is saved once it has passed, so that a fault in it costs only the steps since the root. */
static milu_status check(struct run *run, struct standing *standing) {
    bool wanted = !run->request->unchecked;
    bool fresh = standing->step < STEP_PI || (wanted && !standing->tail_checked);
    if (wanted)
        TRY(check_residue(run, standing->pi));
    if (wanted && fresh)
        TRY(check_tail(run, standing->pi.value));
    if (fresh) {
        standing->tail_checked = wanted;
        reach(run, standing, STEP_PI);
    }
    run_report(run, 0.7);
    if (standing->step < STEP_FORECAST) {
        standing->forecast = check_forecast(run, standing->pi);
        if (!standing->forecast.doubtful)
            reach(run, standing, STEP_FORECAST);
    }
    return MILU_OK;
}

static milu_status steps(struct run *run) {
    struct engine *engine = run->engine;
    struct standing standing = standing_load(run);
    if (standing.step <= STEP_SERIES) {
        TRY(begin(run, PHASE_SERIES));
        TRY(sum_series(run, &standing));
    }
    if (standing.step < STEP_PI) {
        TRY(begin(run, PHASE_DIVIDE));
        divide(run, &standing);
    }
    TRY(begin(run, PHASE_CHECK));
    TRY(check(run, &standing));
    struct checked pi = standing.pi;
    struct forecast forecast = standing.forecast;
    TRY(begin(run, PHASE_CONVERT));
    run->doubtful = forecast.doubtful;
    if (run->doubtful)
        return MILU_OK;

    struct outlet outlet;
    run->converting = true;
    outlet_init(&outlet, run, forecast.hash);
    if (run_injects(run, FAULT_CONVERT))
        number_flip_bit(engine, pi.value, 64 * run->limbs - 1 - run->request->digits);
    if (run->request->base == 16)
        convert_hex(run, &outlet.stream, pi.value);
    else
        convert_decimal(run, &outlet.stream, pi.value, forecast.past_half);
    TRY(engine_wait(engine));
    /* The hash is compared at the last digit, so that must have come. */
    bool short_of_digits = engine_live(engine) && outlet.count != run->request->digits;
    return short_of_digits ? check_fail(run, "output") : MILU_OK;
}

milu_status run_attempt(struct run *run) {
    run->phase = PHASE_NONE;
    milu_status status = steps(run);
    run_switch(run, PHASE_NONE);
    return status;
}
