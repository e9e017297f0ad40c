#include "arith/checker.h"

#include "engine/team.h"

const char *check_name(enum check check) {
    static const char *const names[] = {[CHECK_BLOCK] = "block",
                                        [CHECK_FOLD] = "fold",
                                        [CHECK_RESIDUE] = "residue",
                                        [CHECK_BBP] = "tail",
                                        [CHECK_OUTPUT] = "output"};
    return names[check];
}

/* Returns all the failures of the step. */
static unsigned add_failures(struct fault_log *log, struct check_site site, unsigned failures) {
    unsigned i = 0;
    while (i < log->steps &&
           (log->of[i].site.check != site.check || log->of[i].site.step != site.step))
        i++;
    log->faults += failures;
    if (i == FAULT_LOG_STEPS) {
        log->hopeless = true;
        return STEP_FAILURES_MAX;
    }
    log->steps += i == log->steps;
    log->of[i].site = site;
    log->of[i].failures += failures;
    log->hopeless |= log->of[i].failures >= STEP_FAILURES_MAX;
    return log->of[i].failures;
}

void fault_log_merge(struct fault_log *log, const struct fault_log *other,
                     const struct fault_log *common) {
    for (unsigned i = 0; i < other->steps; i++)
        add_failures(log, other->of[i].site,
                     other->of[i].failures - (i < common->steps ? common->of[i].failures : 0));
    if (other->faults > common->faults && !log->spoiled)
        log->last = other->last;
    log->spoiled |= other->spoiled;
    log->hopeless |= other->hopeless;
}

void checker_enter(struct checker *checker, enum check check, uint64_t step) {
    checker->site = (struct check_site){check, step};
}

bool checker_confirms(struct checker *checker, const struct checked *numbers, unsigned count) {
    bool intact = true;
    for (unsigned i = 0; i < count && checker->enabled; i++)
        intact &= !numbers[i].value ||
                  number_residue(checker->engine, numbers[i].value) == numbers[i].residue;
    return intact;
}

unsigned checker_count_failure(struct checker *checker) {
    checker->log.last = checker->site.check;
    unsigned failures = add_failures(&checker->log, checker->site, 1);
    context_log(checker->engine->setup.context, "fault %u: the %s check failed",
                checker->log.faults, check_name(checker->log.last));
    return failures;
}

/* Each rank predicts for itself, so a fault may show on one alone. */
bool checker_repeats(struct checker *checker, bool passed, const struct checked *inputs,
                     unsigned count) {
    struct engine *engine = checker->engine;
    if (engine_all(engine, passed) || !engine_live(engine) || checker->log.spoiled)
        return false;
    bool mendable = checker_count_failure(checker) == 1 &&
                    engine_all(engine, checker_confirms(checker, inputs, count));
    checker->log.spoiled = !mendable;
    return mendable;
}

void checker_insist(struct checker *checker, bool passed) {
    if (!passed && engine_live(checker->engine) && !checker->log.spoiled)
        checker_fail(checker);
}

milu_status checker_fail(struct checker *checker) {
    checker_count_failure(checker);
    checker->log.spoiled = true;
    return checker_status(checker);
}

milu_status checker_status(struct checker *checker) {
    if (checker->engine->status != MILU_OK || !checker->log.spoiled)
        return checker->engine->status;
    return context_fail(checker->engine->setup.context, MILU_WRONG,
                        "the %s check failed, so the digits cannot be trusted; test the hardware",
                        check_name(checker->log.last));
}

bool checker_injects(struct checker *checker, enum fault fault) {
    if (checker->fault != fault || !engine_live(checker->engine) ||
        (fault == FAULT_DIVIDE && !checker->final_step))
        return false;
    checker->fault = FAULT_NONE;
    return true;
}

bool checker_inject(struct checker *checker, enum fault fault, struct number *number) {
    bool injected = checker_injects(checker, fault);
    if (injected)
        number_flip_bit(checker->engine, number, 32 * number->limbs);
    return injected;
}
