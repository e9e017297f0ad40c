/* Any one run of a right program can look shared by chance, so each test runs it until it is
 * cleared, or until that chance has become negligible. */
#include "apps/lab/judge/streams.h"

#include <float.h>

enum { FIRST_SHARE = 107, SHARE_STEP = 50, RUNS_MAX = 32 };
static const double negligible_chance = 1e-6;

static struct verdict accuse(enum diagnosis diagnosis, uint64_t terms, double value) {
    return (struct verdict){diagnosis, terms, value, NAN};
}

/* With a fixed seed, w m terms on w workers give exactly the value of m terms on one. Independent
 * streams would differ by a normal amount, and could print alike only with a chance of about the
 * step between two values over that amount's width. */
static struct verdict compare_with_one_worker(const struct judge *judge) {
    double chance = 1, w = (double)judge->workers, first = NAN;
    bool constant = true;
    uint64_t share = FIRST_SHARE;
    for (;; share = 4 * share + 3) {
        struct printed_number many =
            judge->run(judge->self, judge->workers * share, judge->workers).numbers[0];
        if (isnan(many.value) || many.value != judge->run(judge->self, share, 1).numbers[0].value)
            return VERDICT_RIGHT;
        first = isnan(first) ? many.value : first;
        constant &= many.value == first;
        double m = (double)share, step = fmax(reference_unit(many), 4 / (w * m));
        chance *= fmin(1, step / sqrt(2 * M_PI * M_PI * (4 - M_PI) / m * (1 - 1 / w)));
        if (chance < negligible_chance)
            return accuse(constant ? DIAGNOSIS_IGNORES_TERMS : DIAGNOSIS_SHARED_STREAMS,
                          judge->workers * FIRST_SHARE, first);
        if (share > REFERENCE_TERMS_MAX / 16)
            return VERDICT_RIGHT;
    }
}

/* With a seed from the clock, no two runs agree. But every worker still has the same count of hits,
 * so the total is a multiple of w, as that of a right program is only once in w runs. */
static struct verdict look_for_equal_counts(const struct judge *judge) {
    double chance = 1;
    for (uint64_t run = 0; run < RUNS_MAX; run++) {
        uint64_t share = FIRST_SHARE + run * SHARE_STEP, terms = judge->workers * share;
        struct printed_number number = judge->run(judge->self, terms, judge->workers).numbers[0];
        double hits_each = number.value * (double)share / 4;
        double slack = (reference_unit(number) + 4 * FLT_EPSILON) * (double)share / 4;
        double by_chance = 1 / (double)judge->workers + 2 * slack;
        if (!(fabs(hits_each - round(hits_each)) <= slack) || by_chance >= 1)
            return VERDICT_RIGHT;
        chance *= by_chance;
        if (chance < negligible_chance)
            return accuse(DIAGNOSIS_SHARED_STREAMS, terms, number.value);
    }
    return VERDICT_RIGHT;
}

struct verdict streams_judge(const struct judge *judge) {
    struct verdict verdict = compare_with_one_worker(judge);
    return verdict.diagnosis ? verdict : look_for_equal_counts(judge);
}
