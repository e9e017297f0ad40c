#include "apps/mpi/ranks.h"

#include <stdio.h>
#include <stdlib.h>

#include "apps/cli/commands.h"
#include "apps/cli/commands/digits.h"
#include "apps/mpi/cards.h"
#include "apps/mpi/work_queue.h"
#include "base/count.h"
#include "base/os/memory_limit.h"
#include "run/distributed/journal.h"

struct order {
    enum order_kind kind;
    struct partition partition;
};

struct plan_reply {
    struct plan_needs needs;
    struct memory_limit available; /* on the rank's machine */
    milu_status status;
    char message[CONTEXT_MESSAGE_BYTES];
};

void ranks_order(struct world *world, enum order_kind kind, const struct partition *partitions) {
    for (int rank = 1; rank < world->size; rank++) {
        struct order order = {kind, partitions[rank]};
        world_send(world, rank, TAG_ORDER, &order, sizeof order);
    }
}

static milu_status send_piece(void *world, int to, const void *data, size_t bytes) {
    world_send(world, to, TAG_NUMBER, data, bytes);
    return MILU_OK;
}

static milu_status receive_piece(void *world, int from, void *data, size_t bytes) {
    return world_receive(world, from, TAG_NUMBER, data, bytes);
}

struct distributed_worker rank_worker(struct world *world, const struct partition *partition,
                                      const struct digits_request *request) {
    return (struct distributed_worker){
        .partition = *partition, .link = {send_piece, receive_piece, world}, .request = request};
}

milu_status ranks_choose_device(struct cluster *cluster, const struct digits_request *request) {
    struct world *world = &cluster->world;
    struct context *context = world->context;
    TRY(cards_assign(cluster, CARDS_ONE_EACH,
                     plan_gpu_could_pay(context, run_core_seconds(request))));
    if (context->device.kind == DEVICE_AUTO) {
        struct plan_needs plan = {.device = DEVICE_CPU};
        digits_plan(context, &plan, request); /* if it fails, so will the plan that counts */
        context->device.kind = plan.device;
    }
    struct tally own = cluster_tally(context);
    if (world->rank > 0) {
        world_send(world, 0, TAG_REPLY, &own, sizeof own);
        return MILU_OK;
    }
    cluster->members[0].tally = own;
    for (int rank = 1; rank < world->size; rank++)
        TRY(world_receive(world, rank, TAG_REPLY, &cluster->members[rank].tally, sizeof own));
    return MILU_OK;
}

static void answer_plan(struct world *world, struct distributed_worker *worker) {
    struct plan plan = {0};
    struct plan_reply reply = {.available = memory_limit_physical(0)};
    if (worker->partition.parent >= 0)
        reply.status = distributed_plan(world->context, &plan, worker);
    reply.needs = plan.needs;
    snprintf(reply.message, sizeof reply.message, "%s", world->context->message);
    world_send(world, 0, TAG_REPLY, &reply, sizeof reply);
}

static milu_status obey(struct cluster *cluster, const struct order *order,
                        const struct digits_request *request) {
    struct world *world = &cluster->world;
    struct distributed_worker worker = rank_worker(world, &order->partition, request);
    switch (order->kind) {
    case ORDER_PLAN:
        answer_plan(world, &worker);
        break;
    case ORDER_SERIES:
        if (order->partition.parent >= 0)
            TRY(distributed_help(world->context, &worker, NULL, NULL));
        world_send(world, 0, TAG_REPLY, &worker.effort, sizeof worker.effort);
        break;
    case ORDER_EXTRACT:
        return work_queue_help(cluster);
    case ORDER_FORGET:
        TRY(rank_journal_forget(world->context, request, world->rank));
        world_send(world, 0, TAG_REPLY, NULL, 0);
        break;
    case ORDER_FORGET_ALL:
        rank_journals_forget(world->context, request);
        world_send(world, 0, TAG_REPLY, NULL, 0);
        break;
    }
    return MILU_OK;
}

milu_status ranks_serve(struct cluster *cluster) {
    struct digits_request request;
    TRY(digits_command_request(&cluster->session, &request));
    TRY(ranks_choose_device(cluster, &request));
    for (;;) {
        struct order order;
        TRY(world_receive(&cluster->world, 0, TAG_ORDER, &order, sizeof order));
        TRY(obey(cluster, &order, &request));
    }
}

/* Each rank planned as if it had its machine to itself. `totals` has a zero for each rank. */
static milu_status gather_plans(struct cluster *cluster, struct plan_needs *most,
                                uint64_t *totals) {
    struct world *world = &cluster->world;
    milu_status status = MILU_OK;
    for (int rank = 1; rank < world->size; rank++) {
        const struct member *member = &cluster->members[rank];
        struct plan_reply reply;
        TRY(world_receive(world, rank, TAG_REPLY, &reply, sizeof reply));
        most->memory_bytes = word_max(most->memory_bytes, reply.needs.memory_bytes);
        most->gpu_memory_bytes = word_max(most->gpu_memory_bytes, reply.needs.gpu_memory_bytes);
        most->disk_bytes = word_max(most->disk_bytes, reply.needs.disk_bytes);
        uint64_t total = totals[member->node.leader] += reply.needs.physical_bytes;
        if (status == MILU_OK && reply.status != MILU_OK)
            status = context_fail(world->context, reply.status, "rank %d on %s: %s", rank,
                                  member->host, reply.message);
        if (status == MILU_OK && total > reply.available.bytes)
            status = context_fail(world->context, MILU_NO_MEMORY,
                                  "the ranks on %s need %s or more together, and %s, "
                                  "start fewer there, or cap each with --memory",
                                  member->host, count_bytes(total).text,
                                  memory_limit_text(reply.available).text);
    }
    return status;
}

static void record_plan(struct record *record, const struct plan_needs *own,
                        const struct plan_needs *others, bool fits) {
    record_set_count(record, "disk_bytes", own->disk_bytes);
    record_set_count(record, "memory_bytes", own->memory_bytes);
    record_set_count(record, "gpu_memory_bytes", own->gpu_memory_bytes);
    record_set_flag(record, "fits", fits);
    record_set(record, "rank0_phases", json_pack("[sss]", "divide", "convert", "write"));
    record_set_count(record, "other_ranks.memory_bytes", others->memory_bytes);
    record_set_count(record, "other_ranks.gpu_memory_bytes", others->gpu_memory_bytes);
    record_set_count(record, "other_ranks.disk_bytes", others->disk_bytes);
}

milu_status ranks_plan(struct cluster *cluster, const struct digits_request *request,
                       const struct partition *partitions) {
    struct session *session = &cluster->session;
    struct context *context = session->context;
    bool shown = session->arguments.options.plan;
    struct plan_needs own = {0}, others = {0};
    milu_status status = shown ? digits_command.run(session) : MILU_OK;
    TRY(status == MILU_NO_MEMORY ? MILU_OK : status);
    milu_status own_status = digits_plan(context, &own, request);
    status = own_status == MILU_OK ? status : own_status;
    TRY(shown && status == MILU_NO_MEMORY ? MILU_OK : status);

    struct context first_failure = *context;
    uint64_t *totals = calloc((size_t)cluster->world.size, sizeof *totals);
    if (!totals)
        return context_fail(context, MILU_NO_MEMORY, "no memory for the list of ranks");
    totals[0] = own.physical_bytes;
    ranks_order(&cluster->world, ORDER_PLAN, partitions);
    milu_status others_status = gather_plans(cluster, &others, totals);
    free(totals);
    status = status == MILU_OK ? others_status
                               : context_fail(context, status, "%s", first_failure.message);
    own.disk_bytes += request->limits.output_bytes;
    if (shown)
        record_plan(&session->record, &own, &others, status == MILU_OK);
    return status;
}

void ranks_print_plan(const struct record *record) {
    if (!record_get(record, "other_ranks"))
        return;
    printf("ranks       %d\n", (int)record_count(record, "ranks"));
    puts("rank 0      needs all of the above: it alone divides, converts and writes");
    if (record_count(record, "ranks") == 1)
        return;
    printf("the others  share any series and tail check, and each needs at most\n"
           "            %s of memory, %s of gpu memory and %s of disk\n",
           count_bytes(record_count(record, "other_ranks.memory_bytes")).text,
           count_bytes(record_count(record, "other_ranks.gpu_memory_bytes")).text,
           count_bytes(record_count(record, "other_ranks.disk_bytes")).text);
}
