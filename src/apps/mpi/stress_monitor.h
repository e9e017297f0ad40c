/* Follows a stress test on all ranks. Each reports to rank 0 as it goes, and last with its verdict.
 * Rank 0 logs the totals, and tells a rank that is late from one that has hung. */
#ifndef MILU_APPS_MPI_STRESS_MONITOR_H
#define MILU_APPS_MPI_STRESS_MONITOR_H

#include "apps/cli/stress_text.h"
#include "apps/mpi/cluster.h"

struct stress_report {
    struct stress_totals totals;
    bool stop_on_error; /* the rank's own options */
    uint64_t min_rate;

    bool final; /* and only then is the rest set */
    milu_status status;
    struct tally tally;
    double celsius; /* the highest of the whole test */
    bool too_slow;  /* its node; set on rank 0 */
    char problem[CONTEXT_MESSAGE_BYTES];
};

struct stress_monitor {
    struct cluster *cluster;
    double duration;
    struct stress_report own;
    double sent; /* the time in the last report that was sent */

    /* On rank 0 */
    struct stress_report *reports; /* the latest of each rank */
    int verdicts;                  /* how many of those are final */
    bool stopped_on_error;         /* a failure has cancelled the test on every rank */
    double started;                /* by run_clock_seconds */
    double latest, logged; /* the latest time in any report, and that of the last log line */
};

/* Makes the monitor the request's listener, and takes over its min_rate, which is for a whole node.
 * Needs stress_monitor_clear even after a failure. */
milu_status stress_monitor_init(struct stress_monitor *monitor, struct cluster *cluster,
                                struct stress_request *request);
void stress_monitor_clear(struct stress_monitor *monitor);

/* Reports `own` as this rank's verdict. Rank 0 then waits until each of `reports` is final, and
 * gives MILU_WRONG there to a rank that has hung. */
milu_status stress_monitor_finish(struct stress_monitor *monitor);

#endif
