#include "apps/mpi/stress_monitor.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/os/clock.h"
#include "base/run_clock.h"

/* A rank reports this often. Once the test's time is up, those that lack a verdict have hung when
 * none of them has reported for SILENCE_SECONDS. */
#define REPORT_SECONDS 1.0
#define SILENCE_SECONDS 10.0

#define POLL_SECONDS 0.02

/* A failure stops all ranks if that rank or rank 0 has --stop-on-error. It cancels rank 0, and
 * await_verdicts passes that on. */
static void keep(struct stress_monitor *monitor, int rank, const struct stress_report *report) {
    struct context *context = monitor->cluster->world.context;
    if (report->totals.failed && (report->stop_on_error || monitor->own.stop_on_error) &&
        !context_cancelled(context)) {
        monitor->stopped_on_error = true;
        context_cancel(context);
    }
    monitor->reports[rank] = *report;
    monitor->verdicts += report->final;
    monitor->latest = fmax(monitor->latest, report->totals.seconds);
}

static void log_all_ranks(const struct stress_monitor *monitor) {
    int ranks = monitor->cluster->world.size;
    struct stress_totals all = stress_totals_none();
    for (int rank = 0; rank < ranks; rank++)
        stress_totals_add(&all, &monitor->reports[rank].totals);
    stress_log_totals(&all);
    for (int rank = 0, named = 0; rank < ranks; rank++)
        if (monitor->reports[rank].totals.failed)
            stress_log_failure(named++, "rank", rank);
    fputc('\n', stderr);
}

/* On rank 0: takes the reports that have arrived, and logs if that is due. False if none had. */
static bool collect(struct stress_monitor *monitor) {
    struct cluster *cluster = monitor->cluster;
    struct stress_report report;
    bool heard = false;
    for (int from = WORLD_ANY;
         world_wait(&cluster->world, &from, TAG_REPLY, &report, sizeof report, 0);
         from = WORLD_ANY) {
        keep(monitor, from, &report);
        heard = true;
    }
    if (!cluster->session.arguments.options.quiet &&
        stress_log_due(&monitor->logged, monitor->latest, monitor->duration))
        log_all_ranks(monitor);
    return heard;
}

static void submit(struct stress_monitor *monitor) {
    struct world *world = &monitor->cluster->world;
    monitor->sent = monitor->own.totals.seconds;
    if (world->rank == 0)
        keep(monitor, 0, &monitor->own);
    else
        world_send(world, 0, TAG_REPLY, &monitor->own, sizeof monitor->own);
}

/* The first failure is sent at once, so that the next log line has it. */
static void tick(void *listener, const struct stress_result *so_far) {
    struct stress_monitor *monitor = listener;
    struct stress_totals *totals = &monitor->own.totals;
    bool failed_before = totals->failed, leads = monitor->cluster->world.rank == 0;
    *totals = stress_totals_of(so_far);
    if (leads || totals->failed != failed_before ||
        floor(totals->seconds / REPORT_SECONDS) > floor(monitor->sent / REPORT_SECONDS))
        submit(monitor);
    if (leads)
        collect(monitor);
}

milu_status stress_monitor_init(struct stress_monitor *monitor, struct cluster *cluster,
                                struct stress_request *request) {
    struct world *world = &cluster->world;
    *monitor = (struct stress_monitor){.cluster = cluster,
                                       .duration = request->seconds,
                                       .own.totals = stress_totals_none(),
                                       .own.stop_on_error = request->stop_on_error,
                                       .own.min_rate = request->min_rate,
                                       .started = run_clock_seconds()};
    request->min_rate = 0;
    request->log = NULL;
    request->tick = tick;
    request->listener = monitor;
    if (world->rank > 0)
        return MILU_OK;
    monitor->reports = calloc((size_t)world->size, sizeof *monitor->reports);
    if (!monitor->reports)
        return context_fail(world->context, MILU_NO_MEMORY, "no memory for the list of ranks");
    for (int rank = 0; rank < world->size; rank++)
        monitor->reports[rank] = monitor->own;
    return MILU_OK;
}

void stress_monitor_clear(struct stress_monitor *monitor) {
    free(monitor->reports);
}

/* Waits for the test's whole duration even if rank 0's own part ended early. A rank that was
 * stopped for a while ends late, and is waited for as long as it reports. */
static milu_status await_verdicts(struct stress_monitor *monitor) {
    struct world *world = &monitor->cluster->world;
    bool cancelled = false;
    double deadline = run_clock_seconds() + SILENCE_SECONDS;
    while (monitor->verdicts < world->size && run_clock_seconds() < deadline) {
        if (world_stopped(world)) /* by another rank's failure */
            return context_poll(world->context);
        if (!cancelled && context_cancelled(world->context)) {
            cancelled = true;
            world_broadcast(world, TAG_CANCEL, NULL, 0);
        }
        clock_sleep(POLL_SECONDS);
        bool on = !cancelled && run_clock_seconds() < monitor->started + monitor->duration;
        if (collect(monitor) || on)
            deadline = run_clock_seconds() + SILENCE_SECONDS;
    }
    return MILU_OK;
}

milu_status stress_monitor_finish(struct stress_monitor *monitor) {
    struct cluster *cluster = monitor->cluster;
    monitor->own.final = true;
    submit(monitor);
    if (cluster->world.rank > 0)
        return MILU_OK;
    TRY(await_verdicts(monitor));
    for (int rank = 1; rank < cluster->world.size; rank++) {
        struct stress_report *report = &monitor->reports[rank];
        if (!report->final)
            *report = (struct stress_report){.totals = report->totals,
                                             .final = true,
                                             .status = MILU_WRONG,
                                             .tally = cluster->members[rank].tally,
                                             .problem = "it hung, and gave no verdict"};
    }
    return MILU_OK;
}
