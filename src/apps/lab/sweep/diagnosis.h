/* What `milu lab` concludes about one row of a user's program, and how it words that. */
#ifndef MILU_APPS_LAB_SWEEP_DIAGNOSIS_H
#define MILU_APPS_LAB_SWEEP_DIAGNOSIS_H

#include <math.h>

#include "apps/lab/page/label.h"
#include "base/count.h"

enum diagnosis {
    DIAGNOSIS_NONE,

    /* Its value is wrong. */
    DIAGNOSIS_REMAINDER,
    DIAGNOSIS_OFF_BY_ONE,
    DIAGNOSIS_FLOAT,
    DIAGNOSIS_SHARED_STREAMS,
    DIAGNOSIS_OTHER_RULE,
    DIAGNOSIS_RACE,
    DIAGNOSIS_PARALLEL_ONLY,
    DIAGNOSIS_IGNORES_TERMS,
    DIAGNOSIS_TERMS_NOT_PASSED,
    DIAGNOSIS_LARGE_ONLY,
    DIAGNOSIS_VALUE_NOT_FIRST,
    DIAGNOSIS_UNKNOWN,

    /* It gave no value. */
    DIAGNOSIS_CRASH,
    DIAGNOSIS_NO_VALUE,
    DIAGNOSIS_FLOOD,
    DIAGNOSIS_HANG,

    DIAGNOSES
};

/* The run that shows the fault best, which need not be the timed one. */
struct verdict {
    enum diagnosis diagnosis;
    uint64_t terms;
    double value;    /* NaN if it printed none */
    double expected; /* NaN for Monte Carlo's shared streams, where any one value may be right */
};

#define VERDICT_RIGHT ((struct verdict){.value = NAN, .expected = NAN})

/* A double holds no more. */
enum { VALUE_DECIMALS_MAX = 15 };

/* As the files spell it; NULL past the last. */
const char *diagnosis_name(enum diagnosis diagnosis);

/* What it looks like and what to try, in sentences. */
const char *diagnosis_text(enum diagnosis diagnosis, enum language language);

/* "At 107 terms it printed …", to go before diagnosis_text. */
struct label verdict_evidence(const struct verdict *verdict, uint64_t decimals,
                              enum language language);

struct count_text verdict_value_text(double value, uint64_t decimals);

#endif
