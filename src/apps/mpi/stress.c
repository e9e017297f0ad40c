/* Each rank tests its own cores and cards, and rank 0 makes one table of the verdicts. */
#include "apps/cli/commands/stress.h"

#include <math.h>
#include <string.h>

#include "apps/cli/commands.h"
#include "apps/mpi/cards.h"
#include "apps/mpi/stress_monitor.h"
#include "apps/mpi/table.h"

/* Orders statuses by severity: a wrong result, any other failure, an interruption, success. */
static int severity(milu_status status) {
    return status == MILU_WRONG ? 3 : status == MILU_CANCELLED ? 1 : status == MILU_OK ? 0 : 2;
}

static bool is_failure(milu_status status) {
    return severity(status) > severity(MILU_CANCELLED);
}

/* Gives this rank its share of the machine's cores, memory and cards. */
static milu_status make_request(struct cluster *cluster, struct stress_request *request) {
    TRY(stress_request(&cluster->session, request));
    request->local_rank = cluster->node.rank;
    request->local_ranks = cluster->node.ranks;
    if (cluster->world.rank < cluster->world.size - 1)
        request->fault = FAULT_NONE;
    TRY(cards_assign(cluster, CARDS_ALL_USED, true));
    for (int i = 0; i < cluster->cards.count; i++)
        request->card_users[i] = cluster->cards.entries[i].users;
    /* The ranks' own CPUs do not overlap, and between them leave no core out. */
    if (cluster->world.context->threads <= cpu_mask_count(&cluster->node.owned))
        request->cpus = &cluster->node.owned;
    return MILU_OK;
}

static void fill_verdict(struct stress_report *verdict, const struct session *session,
                         milu_status status) {
    const struct record *record = &session->record;
    verdict->status = status;
    verdict->tally = cluster_tally(session->context);
    if (strcmp(record_text(record, "device"), "cpu+gpu") == 0)
        verdict->tally = (struct tally){.device = {"cpu+gpu"}};
    verdict->tally.seconds = record_real(record, "seconds.compute");
    verdict->tally.work = record_real(record, "rate") * verdict->tally.seconds;
    verdict->totals.rounds = record_count(record, "rounds");
    verdict->totals.faults = record_count(record, "faults");
    verdict->totals.failed = is_failure(status);
    verdict->celsius = fmax(record_real(record, "cpu_celsius"), record_real(record, "gpu_celsius"));
    memcpy(verdict->problem, session->context->message, sizeof verdict->problem);
}

/* `monitor` starts as zeros, and needs stress_monitor_clear even after a failure. */
static milu_status take_part(struct cluster *cluster, struct stress_monitor *monitor) {
    struct stress_request request;
    TRY(make_request(cluster, &request));
    TRY(stress_monitor_init(monitor, cluster, &request));
    cluster->world.outlives_signal = true;
    milu_status status = stress_perform(&cluster->session, &request);
    fill_verdict(&monitor->own, &cluster->session, status);
    return stress_monitor_finish(monitor);
}

static milu_status serve(struct cluster *cluster) {
    struct stress_monitor monitor = {0};
    milu_status status = take_part(cluster, &monitor);
    stress_monitor_clear(&monitor);
    TRY(status);
    return world_receive(&cluster->world, 0, TAG_ORDER, NULL, 0);
}

static milu_status record_verdicts(struct cluster *cluster, const struct stress_report *verdicts) {
    struct session *session = &cluster->session;
    struct record *record = &session->record;
    uint64_t rounds = 0, faults = 0, failed = 0, slow = 0;
    double rate = 0;
    int worst = 0;
    for (int rank = 0; rank < cluster->world.size; rank++)
        cluster->members[rank].tally = verdicts[rank].tally;
    table_record(cluster, "digits");
    for (int rank = 0; rank < cluster->world.size; rank++) {
        const struct stress_report *verdict = &verdicts[rank];
        struct record row = table_row(session, (size_t)rank);
        bool ok = !is_failure(verdict->status);
        record_set_flag(&row, "ok", ok);
        record_set_count(&row, "rounds", verdict->totals.rounds);
        record_set_count(&row, "faults", verdict->totals.faults);
        record_set_real(&row, "celsius", verdict->celsius > 0 ? verdict->celsius : NAN);
        if (!ok)
            record_set_text(&row, "problem", verdict->problem);
        rounds += verdict->totals.rounds;
        faults += verdict->totals.faults;
        failed += !ok;
        slow += record_flag(&row, "slow");
        rate += record_real(&row, "rate");
        worst = severity(verdict->status) > severity(verdicts[worst].status) ? rank : worst;
    }
    static const char *const own_keys[] = {"workers", "memory_bytes", "cpu_celsius", "gpu_celsius"};
    for (size_t i = 0; i < sizeof own_keys / sizeof *own_keys; i++)
        json_object_del(record->object, own_keys[i]);
    record_set_flag(record, "ok", failed == 0);
    record_set_count(record, "rounds", rounds);
    record_set_count(record, "faults", faults);
    record_set_real(record, "rate", rate);
    record_set_count(record, "failed_ranks", failed);
    record_set_count(record, "slow_ranks", slow);
    session->print_on_failure = true;
    if (verdicts[worst].status == MILU_OK)
        return MILU_OK;
    return context_fail(session->context, verdicts[worst].status, "rank %d on %s: %s", worst,
                        cluster->members[worst].host, verdicts[worst].problem);
}

static milu_status lead(struct cluster *cluster) {
    struct stress_monitor monitor = {0};
    milu_status status = take_part(cluster, &monitor);
    if (status == MILU_OK)
        status = record_verdicts(cluster, monitor.reports);
    stress_monitor_clear(&monitor);
    return status;
}

static void print(const struct session *session) {
    const struct record *record = &session->record;
    if (!record_get(record, "failed_ranks"))
        return;
    table_print(stdout, session);
    printf("%s%s: %d of %d ranks failed, %d slow; rounds %s, faults %s, in %s\n",
           record_flag(record, "ok") ? "PASSED" : "FAILED",
           record_flag(record, "interrupted") ? " so far" : "",
           (int)record_count(record, "failed_ranks"), (int)record_count(record, "ranks"),
           (int)record_count(record, "slow_ranks"),
           count_grouped(record_count(record, "rounds")).text,
           count_grouped(record_count(record, "faults")).text,
           count_duration(record_real(record, "seconds.compute")).text);
}

const struct mpi_command stress_mpi = {
    .base = &stress_command,
    .description =
        "Runs the test of 'milu stress' on every rank, and prints one table. A rank that\n"
        "is wrong, or hangs, fails the test. One that is much slower than the others is\n"
        "marked. --inject-fault acts on the last rank.",
    .examples = {{"srun --ntasks-per-node 1 milu-mpi stress --for 10m", "every node"},
                 {"mpirun -n 2 milu-mpi stress --for 5s --inject-fault series", "a failure"}},
    .lead = lead,
    .serve = serve,
    .print = print,
    .prints_table = true,
};
