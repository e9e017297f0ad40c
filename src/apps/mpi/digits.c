/* Every rank sums a share of the series. Rank 0 then divides, converts and writes, and meanwhile
 * the others extract the tail that checks it. */
#include "apps/cli/commands/digits.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "apps/cli/commands.h"
#include "apps/mpi/partition.h"
#include "apps/mpi/table.h"
#include "apps/mpi/work_queue.h"
#include "bbp/bbp.h"
#include "run/check.h"
#include "run/distributed/journal.h"
#include "task/task.h"

/* A card sums about as fast as this many CPU threads. It matters only where ranks have both. */
enum { CARD_THREADS = 100 };

struct coordinator {
    struct cluster *cluster;
    struct spread_share *shares;
    double *speeds;
    struct work_queue tail;
    bool summed, extracting;
};

/* The job of bbp_window. Its bits start at a whole hex digit, as limbs do. */
static milu_status start_tail(struct coordinator *coordinator, uint64_t bit) {
    _Static_assert(CHECK_TAIL_BITS % 4 == 0, "the tail starts at a hex digit");
    struct world *world = &coordinator->cluster->world;
    struct sum_job job;
    TRY(bbp_plan(world->context, &job, bit / 4 + 1, 1));
    TRY(task_prepare(world->context, &job, 64 - 4));
    job.silent = true;
    shares_order(world, ORDER_TAIL, coordinator->shares);
    TRY(work_queue_open(&coordinator->tail, coordinator->cluster, &job,
                        (struct range){0, job.units}));
    coordinator->extracting = true;
    return MILU_OK;
}

static milu_status finish_tail(struct coordinator *coordinator, uint64_t *window) {
    struct accumulator sum = {0};
    coordinator->extracting = false;
    TRY(work_queue_close(&coordinator->tail, &sum, false));
    *window = sum.word[ACCUMULATOR_WORDS - 1];
    return MILU_OK;
}

static milu_status extract_tail(void *self, struct context *context, uint64_t *window,
                                uint64_t bit) {
    struct coordinator *coordinator = self;
    (void)context;
    if (!coordinator->extracting)
        TRY(start_tail(coordinator, bit));
    return finish_tail(coordinator, window);
}

/* Has the other ranks remove checkpoints. They are free for that order once the tail is in. */
static milu_status order_forgetting(struct coordinator *coordinator, enum order_kind order) {
    struct world *world = &coordinator->cluster->world;
    if (coordinator->extracting) /* the last attempt failed before it came to the tail */
        TRY(finish_tail(coordinator, &(uint64_t){0}));
    shares_order(world, order, coordinator->shares);
    for (int rank = 1; rank < world->size; rank++)
        TRY(world_receive(world, rank, TAG_REPLY, NULL, 0));
    return MILU_OK;
}

static milu_status gather_efforts(struct coordinator *coordinator, struct run *run,
                                  struct spread_effort effort) {
    struct world *world = &coordinator->cluster->world;
    for (int rank = 0; rank < world->size; rank++) {
        struct tally *tally = &coordinator->cluster->members[rank].tally;
        struct term_range own = coordinator->shares[rank].own;
        if (rank > 0)
            TRY(world_receive(world, rank, TAG_REPLY, &effort, sizeof effort));
        tally->work = (double)effort.terms;
        tally->seconds = effort.seconds;
        run->result->resumed |= effort.terms < own.last - own.first;
    }
    return MILU_OK;
}

static milu_status sum_series(void *self, struct series_tail *tail, struct run *run) {
    struct coordinator *coordinator = self;
    struct world *world = &coordinator->cluster->world;
    bool dry = run->engine->setup.dry;
    spread_divide(coordinator->shares, run, coordinator->speeds, world->size);
    if (!dry && (coordinator->summed || run->result->faults)) {
        /* Any rank's checkpoint may hold the fault. */
        TRY(order_forgetting(coordinator, ORDER_FORGET));
        TRY(spread_journal_forget(world->context, run->request, &coordinator->shares[0]));
    }
    if (!dry)
        shares_order(world, ORDER_SERIES, coordinator->shares);
    struct spread_worker own = shares_worker(world, &coordinator->shares[0], run->request);
    *tail = spread_sum(&own, run).tail;
    if (!engine_live(run->engine))
        return run->engine->status;
    coordinator->summed = true;
    TRY(gather_efforts(coordinator, run, own.effort));
    if (run->request->unchecked)
        return MILU_OK;
    return start_tail(coordinator, 64 * run->limbs - CHECK_TAIL_BITS);
}

static milu_status direct(struct coordinator *coordinator) {
    struct cluster *cluster = coordinator->cluster;
    struct session *session = &cluster->session;
    struct digits_request request;
    TRY(digits_command_request(session, &request));
    TRY(shares_choose_device(cluster, &request));
    for (int rank = 0; rank < cluster->world.size; rank++) {
        int threads = cluster->members[rank].tally.threads;
        coordinator->speeds[rank] = threads ? threads : CARD_THREADS;
    }
    request.steps = (struct pi_steps){sum_series, extract_tail, coordinator};
    TRY(shares_plan(cluster, &request, coordinator->shares));
    if (session->arguments.options.plan)
        return MILU_OK;
    TRY(digits_produce(session, &request, digits_compute));
    table_record(cluster, "terms");
    return order_forgetting(coordinator, ORDER_FORGET_ALL);
}

static milu_status describe(struct session *session, struct job_arguments *arguments) {
    struct digits_request request;
    TRY(digits_command_request(session, &request));
    snprintf(arguments->text, sizeof arguments->text, "%" PRIu64 " --base %u", request.digits,
             request.base);
    return MILU_OK;
}

static milu_status lead(struct cluster *cluster) {
    size_t ranks = (size_t)cluster->world.size;
    struct coordinator coordinator = {.cluster = cluster,
                                      .shares = calloc(ranks, sizeof *coordinator.shares),
                                      .speeds = calloc(ranks, sizeof *coordinator.speeds)};
    milu_status status = coordinator.shares && coordinator.speeds
                             ? direct(&coordinator)
                             : context_fail(cluster->world.context, MILU_NO_MEMORY,
                                            "no memory for the list of ranks");
    if (coordinator.extracting)
        work_queue_abandon(&coordinator.tail);
    free(coordinator.shares);
    free(coordinator.speeds);
    return status;
}

static void print(const struct session *session) {
    digits_command.print(session);
    if (session->arguments.options.plan)
        shares_print_plan(&session->record);
}

const struct mpi_command digits_mpi = {
    .base = &digits_command,
    .description = "Computes and checks the first N digits. The ranks share the series and the\n"
                   "extraction that checks it. Rank 0 alone divides, converts and writes, so it\n"
                   "needs as much memory as one process would; --plan has the figures.",
    .examples = {{"mpirun -n 8 milu-mpi digits 1b -o pi.txt", "a billion digits"},
                 {"mpirun -n 8 milu-mpi digits 10b --plan", "what each rank would need"}},
    .describe = describe,
    .lead = lead,
    .serve = shares_serve,
    .print = print,
};
