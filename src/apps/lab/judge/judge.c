#include "apps/lab/judge/judge.h"

#include <float.h>

#include "apps/lab/judge/streams.h"
#include "base/word.h"

/* A prime at which a float's errors are plain to see, but its sum still grows. */
enum { MIDDLE_TERMS = 1000003 };

/* The most workers to suspect of a program that chooses their number itself. */
enum { OWN_WORKERS_MAX = 64 };

uint64_t judge_probe_terms(const struct judge *judge) {
    if (judge->method == SUM_MONTECARLO) /* enough for each worker's own value to lie near pi */
        return judge->workers <= 16 ? 1019 : 100003;
    /* Most small divisors leave these a remainder of two or more, which no off-by-one imitates. */
    return judge->workers <= 16 ? 107 : judge->workers <= 128 ? 1019 : 100003;
}

struct observation judge_observe(const struct judge *judge, uint64_t terms) {
    return (struct observation){terms, reference_value(judge->method, terms),
                                judge->run(judge->self, terms, judge->workers)};
}

static double value_of(const struct observation *observation) {
    return observation->printed.numbers[0].value;
}

static bool shows(const struct judge *judge, const struct observation *observation, double value) {
    return reference_agrees(judge->method, observation->terms, value,
                            observation->printed.numbers[0]);
}

bool judge_is_right(const struct judge *judge, const struct observation *observation) {
    return shows(judge, observation, observation->expected);
}

static struct verdict verdict_on(const struct observation *observation, enum diagnosis diagnosis) {
    return (struct verdict){diagnosis, observation->terms, value_of(observation),
                            observation->expected};
}

/* Whether the loop ran to `end`, either with the step of all its terms or with that of `end`.
 * Workers that each apply the trapezoid rule also move the half weight to the new end. */
static bool ends_at(const struct judge *judge, const struct observation *wrong, uint64_t end) {
    enum sum_formula method = judge->method;
    uint64_t n = wrong->terms;
    double value = wrong->expected;
    for (uint64_t i = word_min(end, n); i < word_max(end, n); i++)
        value += (end > n ? 1 : -1) * reference_term(method, n, (double)i);
    double half_weights =
        (reference_term(method, n, (double)end) - reference_term(method, n, (double)n)) / 2;
    return shows(judge, wrong, value) || shows(judge, wrong, reference_value(method, end)) ||
           (method == SUM_TRAPEZOID && shows(judge, wrong, value + half_weights));
}

/* Each worker takes n / w terms, rounded down or up. That is borne out if a multiple of w is summed
 * rightly; without that run, a remainder of one could as well be an off-by-one. */
static bool drops_remainder(const struct judge *judge, const struct observation *wrong) {
    uint64_t last = judge->workers ? judge->workers : OWN_WORKERS_MAX;
    for (uint64_t workers = word_max(judge->workers, 2); workers <= last; workers++) {
        uint64_t remainder = wrong->terms % workers, below = wrong->terms - remainder;
        if (!remainder || !(ends_at(judge, wrong, below) || ends_at(judge, wrong, below + workers)))
            continue;
        if (!judge->takes_terms)
            return judge->workers || (remainder > 1 && remainder < workers - 1);
        struct observation even = judge_observe(judge, below + workers);
        if (judge_is_right(judge, &even))
            return true;
    }
    return false;
}

/* One term too many or too few, at either end of the loop or at the end of each worker's block. */
static bool is_off_by_one(const struct judge *judge, const struct observation *wrong) {
    enum sum_formula method = judge->method;
    uint64_t n = wrong->terms;
    if (method == SUM_HALTON) /* one hit more or fewer */
        return shows(judge, wrong, wrong->expected + 4 / (double)n) ||
               shows(judge, wrong, wrong->expected - 4 / (double)n);
    double first = method == SUM_TRAPEZOID; /* whose two ends are added apart from the loop */
    double at_start[] = {0, -reference_term(method, n, first),
                         reference_term(method, n, first - 1)};
    double at_end[] = {0, -reference_term(method, n, (double)n - 1),
                       reference_term(method, n, (double)n)};
    for (int i = 1; i < 9; i++)
        if (shows(judge, wrong, wrong->expected + at_start[i / 3] + at_end[i % 3]))
            return true;
    double even_blocks = at_end[2], last_takes_rest = at_end[2];
    for (uint64_t worker = 1; worker < judge->workers; worker++) {
        uint64_t even_end = n * worker / judge->workers, short_end = n / judge->workers * worker;
        even_blocks += reference_term(method, n, (double)even_end);
        last_takes_rest += reference_term(method, n, (double)short_end);
    }
    return shows(judge, wrong, wrong->expected + even_blocks) ||
           shows(judge, wrong, wrong->expected + last_takes_rest) || ends_at(judge, wrong, n - 1) ||
           ends_at(judge, wrong, n + 1);
}

/* The left and right rectangle rules differ from the trapezoid rule by (f(0) - f(1)) / 2n = 1/n.
 * Giving both ends their full weight adds (f(0) + f(1)) / 2n = 3/n. */
static bool is_other_rule(const struct judge *judge, const struct observation *wrong) {
    if (judge->method != SUM_MIDPOINT && judge->method != SUM_TRAPEZOID)
        return false;
    double trapezoid = reference_value(SUM_TRAPEZOID, wrong->terms),
           step = 1 / (double)wrong->terms;
    return shows(judge, wrong, trapezoid) || shows(judge, wrong, trapezoid + step) ||
           shows(judge, wrong, trapezoid - step) || shows(judge, wrong, trapezoid + 3 * step) ||
           shows(judge, wrong, reference_value(SUM_MIDPOINT, wrong->terms));
}

static enum diagnosis diagnose_loop(const struct judge *judge, const struct observation *wrong) {
    if (judge->method == SUM_MONTECARLO)
        return DIAGNOSIS_NONE;
    return drops_remainder(judge, wrong) ? DIAGNOSIS_REMAINDER
           : is_off_by_one(judge, wrong) ? DIAGNOSIS_OFF_BY_ONE
           : is_other_rule(judge, wrong) ? DIAGNOSIS_OTHER_RULE
                                         : DIAGNOSIS_NONE;
}

static bool later_number_is_right(const struct judge *judge, const struct observation *wrong) {
    for (int i = 1; i < PRINTED_MAX; i++)
        if (reference_agrees(judge->method, wrong->terms, wrong->expected,
                             wrong->printed.numbers[i]))
            return true;
    return false;
}

/* Too large for doubles, and no more than one rounding of a float for each term. */
static bool errs_like_float(const struct judge *judge, const struct observation *observation) {
    double error = fabs(value_of(observation) - observation->expected);
    return judge->method <= SUM_TRAPEZOID && !judge_is_right(judge, observation) &&
           error >= FLT_EPSILON / 16 &&
           error <= FLT_EPSILON * fmin((double)observation->terms + 16, MIDDLE_TERMS);
}

/* Whether the digits that were printed are enough to show that the value fits a float exactly. */
static bool is_a_float(const struct observation *observation) {
    double value = value_of(observation), unit = reference_unit(observation->printed.numbers[0]);
    return unit < FLT_EPSILON / 50 && fabs((float)value - value) <= unit + DBL_EPSILON;
}

/* The order in which a reduction adds can change a value too, but by far less than its error. */
static bool varies(const struct judge *judge, const struct observation *wrong) {
    if (judge->workers == 1 || judge->method == SUM_MONTECARLO)
        return false;
    double again = judge->run(judge->self, wrong->terms, judge->workers).numbers[0].value;
    double error = fabs(value_of(wrong) - wrong->expected);
    return fabs(again - value_of(wrong)) > fmax(error / 100, 64 * FLT_EPSILON);
}

static enum diagnosis diagnose_workers(const struct judge *judge, const struct observation *wrong) {
    return varies(judge, wrong)         ? DIAGNOSIS_RACE
           : judge->right_on_one_worker ? DIAGNOSIS_PARALLEL_ONLY
                                        : DIAGNOSIS_NONE;
}

/* Whether the program, on one worker, prints pi for other counts too. Three decimals of it
 * would be right for most counts, so it takes four. */
static bool is_constant(const struct judge *judge, const struct observation *probe) {
    static const uint64_t other_terms[] = {11, 10007};
    if (probe->printed.numbers[0].decimals < 4 || !shows(judge, probe, acos(-1)))
        return false;
    for (size_t i = 0; i < sizeof other_terms / sizeof *other_terms; i++)
        if (judge->run(judge->self, other_terms[i], judge->workers > 0).numbers[0].value !=
            value_of(probe))
            return false;
    return true;
}

struct verdict judge_probe(const struct judge *judge, const struct observation *probe) {
    if (!judge->right_on_one_worker && is_constant(judge, probe))
        return (struct verdict){DIAGNOSIS_IGNORES_TERMS, probe->terms, value_of(probe), NAN};
    struct verdict streams = VERDICT_RIGHT;
    if (judge->method == SUM_MONTECARLO && judge->workers > 1)
        streams = streams_judge(judge);
    if (streams.diagnosis || judge_is_right(judge, probe))
        return streams;
    if (judge->method != SUM_MONTECARLO && later_number_is_right(judge, probe))
        return verdict_on(probe, DIAGNOSIS_VALUE_NOT_FIRST);
    enum diagnosis diagnosis = diagnose_loop(judge, probe);
    diagnosis = diagnosis ? diagnosis : diagnose_workers(judge, probe);
    if (diagnosis)
        return verdict_on(probe, diagnosis);
    struct observation middle = judge_observe(judge, MIDDLE_TERMS);
    return verdict_on(probe, value_of(&middle) == value_of(probe) ? DIAGNOSIS_IGNORES_TERMS
                             : errs_like_float(judge, probe)      ? DIAGNOSIS_FLOAT
                                                                  : DIAGNOSIS_UNKNOWN);
}

struct verdict judge_wrong_run(const struct judge *judge, const struct observation *run) {
    if (later_number_is_right(judge, run) && fabs(value_of(run) - run->expected) > 0.01)
        return verdict_on(run, DIAGNOSIS_VALUE_NOT_FIRST);
    enum diagnosis diagnosis = diagnose_loop(judge, run);
    diagnosis = diagnosis ? diagnosis : diagnose_workers(judge, run);
    if (diagnosis)
        return verdict_on(run, diagnosis);
    struct observation middle = *run;
    if (judge->takes_terms && run->terms > MIDDLE_TERMS)
        middle = judge_observe(judge, MIDDLE_TERMS);
    if (errs_like_float(judge, &middle) && (judge->takes_terms || is_a_float(run)))
        return verdict_on(isnan(value_of(run)) ? &middle : run, DIAGNOSIS_FLOAT);
    if (!judge->takes_terms)
        return verdict_on(run, DIAGNOSIS_TERMS_NOT_PASSED);
    bool biased = judge->method == SUM_MONTECARLO && !judge_is_right(judge, &middle);
    return verdict_on(run, biased || run->terms <= judge_probe_terms(judge) ? DIAGNOSIS_UNKNOWN
                                                                            : DIAGNOSIS_LARGE_ONLY);
}
