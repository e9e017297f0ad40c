/* Decides whether a user's program is right for one count of workers, and if not, which classic
 * mistake its values look like.
 *
 * A round number of terms hides most mistakes: it divides evenly among the workers, and one term
 * more or less is lost in the rounding. So the program is first probed with a small prime. */
#ifndef MILU_APPS_LAB_JUDGE_JUDGE_H
#define MILU_APPS_LAB_JUDGE_JUDGE_H

#include "apps/lab/judge/reference.h"
#include "apps/lab/sweep/diagnosis.h"

struct judge {
    enum sum_formula method;
    uint64_t workers;         /* 0 if the program is not told how many to use */
    bool takes_terms;         /* if not, it cannot be probed */
    bool right_on_one_worker; /* which rules out what has nothing to do with the split */

    /* Runs the program once. One that fails has printed nothing. */
    struct printed (*run)(void *self, uint64_t terms, uint64_t workers);
    void *self;
};

/* One run, and what it should have given. */
struct observation {
    uint64_t terms;
    double expected;
    struct printed printed;
};

/* A prime that leaves each worker a few terms, and a remainder. */
uint64_t judge_probe_terms(const struct judge *judge);

struct observation judge_observe(const struct judge *judge, uint64_t terms);

bool judge_is_right(const struct judge *judge, const struct observation *observation);

/* Both may run the program again. The first takes a probe that gave a value. The second takes a
 * wrong run of a program whose probe, if it has one, was right. */
struct verdict judge_probe(const struct judge *judge, const struct observation *probe);
struct verdict judge_wrong_run(const struct judge *judge, const struct observation *run);

#endif
