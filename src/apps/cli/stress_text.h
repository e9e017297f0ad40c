/* The text output of `milu stress`: its log lines and its final table. */
#ifndef MILU_APPS_CLI_STRESS_TEXT_H
#define MILU_APPS_CLI_STRESS_TEXT_H

#include "apps/cli/session.h"
#include "apps/stress/stress.h"

/* What a rate counts each second. A bare "digits" would read as digits of pi. */
#define STRESS_RATE_UNIT "product digits"

/* The figures of one log line, for one process or summed over many. It has no pointers, so that MPI
 * can send it. */
struct stress_totals {
    double seconds; /* the longest elapsed time */
    uint64_t rounds, faults;
    double first_fault_seconds; /* NaN without a fault */
    bool failed;
    struct stress_device_totals {
        bool present;
        double rate, celsius; /* the sum, and the highest or NaN */
    } cpu, gpu;
};

struct stress_totals stress_totals_none(void);
struct stress_totals stress_totals_of(const struct stress_result *so_far);
void stress_totals_add(struct stress_totals *sum, const struct stress_totals *more);

/* One line on stderr. */
void stress_log(void *listener, const struct stress_result *so_far);

/* The parts of a log line: the totals, then each failed core or card, after `earlier` others. */
void stress_log_totals(const struct stress_totals *totals);
void stress_log_failure(int earlier, const char *part, int index);

/* For the line of a verdict: the time to the record's first fault, and whether that ended it. */
void stress_print_first_fault(const struct record *record);

/* The table of workers and the verdict. */
void stress_print(const struct session *session);

#endif
