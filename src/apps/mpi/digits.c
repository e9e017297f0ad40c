/* Every rank runs the same computation on its part of the numbers. Rank 0 says when to plan and
 * when to compute, since it alone has the output, and may fail to open that. */
#include "apps/cli/commands/digits.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "apps/cli/commands.h"
#include "apps/cli/computation.h"
#include "apps/mpi/cards.h"
#include "apps/mpi/digits_record.h"
#include "apps/mpi/link.h"
#include "base/card.h"
#include "base/os/clock.h"
#include "base/os/memory_limit.h"
#include "run/checkpoint_state.h"

/* What the other ranks take from rank 0. */
struct order {
    bool shows_plan, unchecked, also_hex;
    enum fault fault;
    unsigned folders; /* of scratch, whose paths follow. If rank 0 has none, no rank has. */
};

/* The transforms of a card and of a CPU do not mix, so the ranks use cards only if all have one. */
static milu_status choose_device(struct cluster *cluster, const struct digits_request *request) {
    struct context *context = cluster->world.context;
    struct device_choice *device = &context->device;
    uint64_t names_card = device->kind == DEVICE_GPU;
    TRY(cards_assign(cluster, CARDS_ONE_EACH,
                     plan_gpu_could_pay(context, run_core_seconds(request) / cluster->world.size)));
    if (device->kind == DEVICE_AUTO) {
        struct plan_needs alone = {.device = DEVICE_CPU};
        if (!cluster->link) /* if it fails, so will the plan that counts */
            digits_plan(context, &alone, request);
        else if (card_open(context, &(struct card){0}, device->index[0]) == MILU_OK)
            alone.device = DEVICE_GPU;
        device->kind = alone.device;
    }
    uint64_t has_card = device->kind == DEVICE_GPU;
    TRY(link_reduce(cluster->link, &has_card, LINK_MIN));
    TRY(link_reduce(cluster->link, &names_card, LINK_MAX));
    if (!has_card && device->kind == DEVICE_GPU)
        *device = (struct device_choice){.kind = DEVICE_CPU};
    if (!has_card && names_card && cluster->world.rank == 0)
        fputs("milu-mpi: warning: some ranks have no card, so all compute on their CPUs; for "
              "digits, give --device gpu to every rank\n",
              stderr);
    return MILU_OK;
}

static milu_status prepare(struct cluster *cluster, struct digits_request *request) {
    TRY(digits_command_request(&cluster->session, request));
    TRY(choose_device(cluster, request));
    request->limits.link = cluster->link;
    request->limits.resident = machine_resident_bytes();
    return MILU_OK;
}

/* Rank 0 may end the job after this. If the ranks are in step, it first waits until the others have
 * left their last collective call, which would otherwise be abandoned. Returns the status. */
static milu_status meet(struct cluster *cluster, milu_status status) {
    struct world *world = &cluster->world;
    if (!cluster->link || (status != MILU_OK && !cluster->link->failure_is_shared))
        return status;
    if (world->rank)
        world_send(world, 0, TAG_REPLY, NULL, 0);
    for (int others = world->rank ? 0 : world->size - 1; others > 0; others--)
        world_wait(world, &(int){WORLD_ANY}, TAG_REPLY, NULL, 0, INFINITY);
    return status;
}

/* Fills *planned with the plan's own status. For --plan, one that does not fit is still shown. */
static milu_status plan_part(struct cluster *cluster, struct plan_needs *needs,
                             milu_status *planned, const struct digits_request *request,
                             bool is_shown) {
    milu_status status = *planned = digits_plan(cluster->world.context, needs, request);
    if (is_shown && (status == MILU_OK || status == MILU_NO_MEMORY))
        status = digits_record_plans(cluster, needs);
    return meet(cluster, status);
}

static double busy_seconds(const struct cluster *cluster) {
    return clock_process_seconds() - mpi_link_waited_seconds(cluster->link);
}

static milu_status compute_part(struct cluster *cluster, struct digits_result *result,
                                const struct digits_request *request,
                                const struct digit_sink *sink) {
    double before = busy_seconds(cluster);
    TRY(mpi_link_overlap(cluster->link));
    milu_status status = digits_compute(cluster->world.context, result, request, sink);
    mpi_link_rest(cluster->link);
    if (status == MILU_OK)
        status = digits_record_ranks(cluster, result, busy_seconds(cluster) - before);
    return meet(cluster, status);
}

/* The request's listener is the session, with which a cluster starts. */
static milu_status compute_with_others(struct context *context, struct digits_result *result,
                                       const struct digits_request *request,
                                       const struct digit_sink *sink) {
    struct cluster *cluster = request->listener;
    (void)context;
    world_broadcast(&cluster->world, TAG_ORDER, NULL, 0);
    return compute_part(cluster, result, request, sink);
}

static milu_status lead(struct cluster *cluster) {
    struct session *session = &cluster->session;
    struct digits_request request;
    TRY(prepare(cluster, &request));
    const struct folders *scratch = &request.limits.scratch;
    struct order order = {session->arguments.options.plan, request.unchecked, request.also_hex,
                          request.fault, scratch->count};
    world_broadcast(&cluster->world, TAG_ORDER, &order, sizeof order);
    for (unsigned i = 0; i < scratch->count; i++) {
        struct path path = folders_path(scratch, i);
        world_broadcast(&cluster->world, TAG_ORDER, &path, sizeof path);
    }
    struct plan_needs needs;
    milu_status planned;
    TRY(plan_part(cluster, &needs, &planned, &request, order.shows_plan));
    return order.shows_plan ? digits_record_plan(session, &request, &needs, planned)
                            : digits_produce(session, &request, compute_with_others);
}

/* A rank that names no scratch folders takes those of rank 0. */
static milu_status receive_scratch(struct cluster *cluster, struct folders *own, unsigned count) {
    struct folders of_lead = {.count = count};
    struct path *paths = cluster->scratch_of_lead = calloc(FOLDERS_MAX, sizeof *paths);
    if (!paths)
        return memory_limit_refused(cluster->world.context, FOLDERS_MAX * sizeof *paths);
    for (unsigned i = 0; i < count; i++) {
        TRY(world_receive(&cluster->world, 0, TAG_ORDER, &paths[i], sizeof *paths));
        of_lead.paths[i] = paths[i].text;
    }
    if (!count || !own->count)
        *own = of_lead;
    return MILU_OK;
}

static milu_status help(struct cluster *cluster, struct digits_request *request) {
    struct world *world = &cluster->world;
    struct order order;
    TRY(world_receive(world, 0, TAG_ORDER, &order, sizeof order));
    request->unchecked = order.unchecked;
    request->also_hex = order.also_hex;
    request->fault = order.fault;
    TRY(receive_scratch(cluster, &request->limits.scratch, order.folders));
    TRY(plan_part(cluster, &(struct plan_needs){0}, &(milu_status){0}, request, order.shows_plan));
    if (order.shows_plan)
        return MILU_OK;
    TRY(world_receive(world, 0, TAG_ORDER, NULL, 0));
    cluster->scratch = request->limits.scratch;
    cluster->job = checkpoint_job_of(request);
    return compute_part(cluster, &(struct digits_result){0}, request, NULL);
}

/* A failure that all the ranks have is rank 0's to report. */
static milu_status serve(struct cluster *cluster) {
    struct digits_request request;
    TRY(prepare(cluster, &request));
    request = digits_request_of_helper(&request);
    milu_status status = help(cluster, &request);
    if (status != MILU_OK && !cluster->link->failure_is_shared)
        return status;
    return world_receive(&cluster->world, 0, TAG_REPLY, NULL, 0);
}

static milu_status describe(struct session *session, struct job_arguments *arguments) {
    struct digits_request request;
    TRY(digits_command_request(session, &request));
    snprintf(arguments->text, sizeof arguments->text, "%" PRIu64 " --base %u%s", request.digits,
             request.base, computation_constant_flags(request.constant).text);
    return MILU_OK;
}

static void print(const struct session *session) {
    digits_command.print(session);
    if (session->arguments.options.plan)
        digits_print_plans(session);
}

const struct mpi_command digits_mpi = {
    .base = &digits_command,
    .description = "Computes and checks the first N digits. Every long number is cut among the\n"
                   "ranks, and they make each product together, so their memory adds up. Rank 0\n"
                   "writes the digits. --plan gives each rank's memory and traffic.",
    .examples = {{"mpirun -n 8 milu-mpi digits 1b -o pi.txt", "a billion digits"},
                 {"mpirun -n 8 milu-mpi digits 10b --plan", "what each rank would need"}},
    .describe = describe,
    .lead = lead,
    .serve = serve,
    .print = print,
};
