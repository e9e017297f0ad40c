/* Each rank tests its own cores and cards, and rank 0 makes one table of the verdicts. */
#include "apps/cli/commands/stress.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/commands.h"
#include "apps/mpi/cards.h"
#include "apps/mpi/stress_monitor.h"
#include "apps/mpi/table.h"
#include "base/word.h"

static bool is_failure(milu_status status) {
    return status != MILU_OK && status != MILU_CANCELLED;
}

/* From the top: a wrong result, any other failure, a slow node, an interruption, success. */
static int severity(const struct stress_report *verdict) {
    if (!is_failure(verdict->status))
        return verdict->status == MILU_CANCELLED;
    return verdict->too_slow ? 2 : verdict->status == MILU_WRONG ? 4 : 3;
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
    if (verdict->totals.faults)
        verdict->totals.first_fault_seconds = record_real(record, "first_fault_seconds");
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

/* Holds the sum of each node's rates to the highest --min-rate among its ranks, and fails all the
 * ranks of a slow node. A node on which a rank failed or was cut short has no rate to judge. */
static milu_status judge_nodes(struct cluster *cluster, struct stress_report *verdicts) {
    struct node_speed {
        double rate;
        uint64_t min_rate;
        bool incomplete;
    } *nodes = calloc((size_t)cluster->world.size, sizeof *nodes); /* by their leaders */
    if (!nodes)
        return context_fail(cluster->world.context, MILU_NO_MEMORY, "no memory for the nodes");
    for (int rank = 0; rank < cluster->world.size; rank++) {
        struct node_speed *node = &nodes[cluster->members[rank].node.leader];
        const struct tally *tally = &verdicts[rank].tally;
        node->rate += tally->seconds > 0 ? tally->work / tally->seconds : 0;
        node->min_rate = word_max(node->min_rate, verdicts[rank].min_rate);
        node->incomplete |= verdicts[rank].status != MILU_OK;
    }
    for (int rank = 0; rank < cluster->world.size; rank++) {
        const struct node_speed *node = &nodes[cluster->members[rank].node.leader];
        if (node->incomplete || node->rate >= (double)node->min_rate)
            continue;
        struct context scratch = {0};
        verdicts[rank].too_slow = true;
        verdicts[rank].status = stress_fail_slow(&scratch, node->rate, node->min_rate);
        memcpy(verdicts[rank].problem, scratch.message, sizeof verdicts[rank].problem);
    }
    free(nodes);
    return MILU_OK;
}

static void record_rank(struct record *row, const struct stress_report *verdict) {
    record_set_flag(row, "ok", !is_failure(verdict->status));
    record_set_count(row, "rounds", verdict->totals.rounds);
    record_set_count(row, "faults", verdict->totals.faults);
    record_set_real(row, "first_fault_seconds", verdict->totals.first_fault_seconds);
    record_set_flag(row, "too_slow", verdict->too_slow);
    record_set_real(row, "celsius", verdict->celsius > 0 ? verdict->celsius : NAN);
    if (is_failure(verdict->status))
        record_set_text(row, "problem", verdict->problem);
}

static void record_verdicts(struct cluster *cluster, const struct stress_monitor *monitor) {
    struct session *session = &cluster->session;
    struct record *record = &session->record;
    struct stress_totals all = stress_totals_none();
    uint64_t failed = 0, slow = 0;
    bool too_slow = false;
    double rate = 0;
    for (int rank = 0; rank < cluster->world.size; rank++)
        cluster->members[rank].tally = monitor->reports[rank].tally;
    table_record(cluster, STRESS_RATE_UNIT);
    for (int rank = 0; rank < cluster->world.size; rank++) {
        const struct stress_report *verdict = &monitor->reports[rank];
        struct record row = table_row(session, (size_t)rank);
        record_rank(&row, verdict);
        stress_totals_add(&all, &verdict->totals);
        failed += is_failure(verdict->status);
        slow += record_flag(&row, "slow");
        too_slow |= verdict->too_slow;
        rate += record_real(&row, "rate");
    }
    static const char *const own_keys[] = {"workers", "memory_bytes", "cpu_celsius", "gpu_celsius"};
    for (size_t i = 0; i < sizeof own_keys / sizeof *own_keys; i++)
        json_object_del(record->object, own_keys[i]);
    record_set_flag(record, "ok", failed == 0);
    record_set_count(record, "rounds", all.rounds);
    record_set_count(record, "faults", all.faults);
    record_set_real(record, "first_fault_seconds", all.first_fault_seconds);
    record_set_flag(record, "stopped_on_error", monitor->stopped_on_error);
    if (monitor->stopped_on_error)
        record_set_flag(record, "interrupted", false);
    record_set_real(record, "rate", rate);
    record_set_flag(record, "too_slow", too_slow);
    record_set_count(record, "failed_ranks", failed);
    record_set_count(record, "slow_ranks", slow);
    session->print_on_failure = true;
}

static milu_status fail_for_worst(struct cluster *cluster, const struct stress_report *verdicts) {
    int worst = 0;
    for (int rank = 1; rank < cluster->world.size; rank++)
        if (severity(&verdicts[rank]) > severity(&verdicts[worst]))
            worst = rank;
    if (verdicts[worst].status == MILU_OK)
        return MILU_OK;
    return context_fail(cluster->session.context, verdicts[worst].status, "rank %d on %s: %s",
                        worst, cluster->members[worst].host, verdicts[worst].problem);
}

static milu_status lead(struct cluster *cluster) {
    struct stress_monitor monitor = {0};
    milu_status status = take_part(cluster, &monitor);
    if (status == MILU_OK)
        status = judge_nodes(cluster, monitor.reports);
    if (status == MILU_OK) {
        record_verdicts(cluster, &monitor);
        status = fail_for_worst(cluster, monitor.reports);
    }
    stress_monitor_clear(&monitor);
    return status;
}

static void print(const struct session *session) {
    const struct record *record = &session->record;
    if (!record_get(record, "failed_ranks"))
        return;
    table_print(stdout, session);
    printf("%s%s: %d of %d ranks failed, %d slow; rounds %s, faults %s, in %s",
           record_flag(record, "ok") ? "PASSED" : "FAILED",
           record_flag(record, "interrupted") ? " so far" : "",
           (int)record_count(record, "failed_ranks"), (int)record_count(record, "ranks"),
           (int)record_count(record, "slow_ranks"),
           count_grouped(record_count(record, "rounds")).text,
           count_grouped(record_count(record, "faults")).text,
           count_duration(record_real(record, "seconds.compute")).text);
    stress_print_first_fault(record);
    putchar('\n');
}

const struct mpi_command stress_mpi = {
    .base = &stress_command,
    .description =
        "Runs the test of 'milu stress' on every rank, and prints one table. A rank that\n"
        "is wrong, or hangs, fails the test. One that is much slower than the others is\n"
        "marked. --min-rate holds each node to that rate, over all its ranks, and\n"
        "--stop-on-error stops every rank. --inject-fault acts on the last rank.",
    .examples = {{"srun --ntasks-per-node 1 milu-mpi stress --for 10m", "every node"},
                 {"mpirun -n 2 milu-mpi stress --for 5s --inject-fault series", "a failure"}},
    .lead = lead,
    .serve = serve,
    .print = print,
    .prints_table = true,
};
