/* Every rank sums a partition of the series. Rank 0 then divides, converts and writes, and
 * meanwhile the others extract the bits that check it, if the constant has a BBP formula. */
#include "apps/cli/commands/digits.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "apps/cli/commands.h"
#include "apps/mpi/ranks.h"
#include "apps/mpi/table.h"
#include "apps/mpi/work_queue.h"
#include "bbp/bbp.h"
#include "constants/constants.h"
#include "run/distributed/journal.h"
#include "task/task.h"

/* A card sums about as fast as this many CPU threads. It matters only where ranks have both. */
enum { CARD_THREADS = 100 };

struct coordinator {
    struct cluster *cluster;
    struct partition *partitions;
    double *speeds;
    struct work_queue extraction;
    bool extracting;
};

/* The job of bbp_window. Its bits start at a whole hex digit, as limbs do. */
static milu_status start_extraction(struct coordinator *coordinator, uint64_t bit) {
    _Static_assert(RUN_SPARE_BITS % 4 == 0, "the window starts at a hex digit");
    struct world *world = &coordinator->cluster->world;
    struct sum_job job;
    TRY(bbp_plan(world->context, &job, bit / 4 + 1, 1));
    TRY(task_prepare(world->context, &job, 64 - 4));
    job.silent = true;
    ranks_order(world, ORDER_EXTRACT, coordinator->partitions);
    TRY(work_queue_open(&coordinator->extraction, coordinator->cluster, &job,
                        (struct range){0, job.units}));
    coordinator->extracting = true;
    return MILU_OK;
}

static milu_status finish_extraction(struct coordinator *coordinator, uint64_t *window) {
    struct accumulator sum = {0};
    coordinator->extracting = false;
    TRY(work_queue_close(&coordinator->extraction, &sum, false));
    *window = sum.word[ACCUMULATOR_WORDS - 1];
    return MILU_OK;
}

static milu_status extract(void *self, uint64_t *window, uint64_t bit) {
    struct coordinator *coordinator = self;
    if (!coordinator->extracting)
        TRY(start_extraction(coordinator, bit));
    return finish_extraction(coordinator, window);
}

/* An attempt that failed before its BBP check has left the other ranks extracting. */
static milu_status order(struct coordinator *coordinator, enum order_kind kind) {
    if (coordinator->extracting)
        TRY(finish_extraction(coordinator, &(uint64_t){0}));
    ranks_order(&coordinator->cluster->world, kind, coordinator->partitions);
    return MILU_OK;
}

/* Has the other ranks remove checkpoints. */
static milu_status order_forgetting(struct coordinator *coordinator, enum order_kind kind) {
    struct world *world = &coordinator->cluster->world;
    TRY(order(coordinator, kind));
    for (int rank = 1; rank < world->size; rank++)
        TRY(world_receive(world, rank, TAG_REPLY, NULL, 0));
    return MILU_OK;
}

static milu_status gather_efforts(struct coordinator *coordinator, struct run *run,
                                  struct distributed_effort effort) {
    struct world *world = &coordinator->cluster->world;
    for (int rank = 0; rank < world->size; rank++) {
        struct tally *tally = &coordinator->cluster->members[rank].tally;
        const struct partition *own = &coordinator->partitions[rank];
        if (rank > 0)
            TRY(world_receive(world, rank, TAG_REPLY, &effort, sizeof effort));
        tally->work = (double)effort.terms;
        tally->seconds = effort.seconds;
        run->result->resumed |= effort.terms < own->last - own->first && !run->result->faults;
    }
    return MILU_OK;
}

static milu_status sum_series(void *self, struct series_tail *tail, struct run *run) {
    struct coordinator *coordinator = self;
    const struct digits_request *request = run->request;
    struct world *world = &coordinator->cluster->world;
    partitions_make(coordinator->partitions, world->size, coordinator->speeds, run,
                    tail_all_terms(tail->size));
    struct distributed_worker own = rank_worker(world, &coordinator->partitions[0], request);
    if (run->workplace.engine->setup.dry)
        return distributed_lead(&own, run, tail);
    if (run->journals_are_suspect) {
        TRY(order_forgetting(coordinator, ORDER_FORGET));
        TRY(rank_journal_forget(world->context, request, 0));
        run->journals_are_suspect = false;
    }
    TRY(order(coordinator, ORDER_SERIES));
    TRY(distributed_lead(&own, run, tail));
    TRY(gather_efforts(coordinator, run, own.effort));
    if (request->unchecked || !request->delegates.bbp || run->checker.log.spoiled)
        return MILU_OK;
    return start_extraction(coordinator, 64 * run->limbs - RUN_SPARE_BITS);
}

static milu_status direct(struct coordinator *coordinator) {
    struct cluster *cluster = coordinator->cluster;
    struct session *session = &cluster->session;
    struct digits_request request;
    TRY(digits_command_request(session, &request));
    TRY(ranks_choose_device(cluster, &request));
    for (int rank = 0; rank < cluster->world.size; rank++) {
        int threads = cluster->members[rank].tally.threads;
        coordinator->speeds[rank] = threads ? threads : CARD_THREADS;
    }
    request.delegates = (struct digits_delegates){
        sum_series, request.constant->bbp == bbp_window ? extract : NULL, coordinator};
    partitions_init(coordinator->partitions, cluster->world.size);
    TRY(ranks_plan(cluster, &request, coordinator->partitions));
    if (session->arguments.options.plan)
        return MILU_OK;
    TRY(digits_produce(session, &request, digits_compute));
    table_record(cluster, "terms");
    return order_forgetting(coordinator, ORDER_FORGET_ALL);
}

static milu_status describe(struct session *session, struct job_arguments *arguments) {
    struct digits_request request;
    TRY(digits_command_request(session, &request));
    bool is_named = request.constant != &constant_pi;
    snprintf(arguments->text, sizeof arguments->text, "%" PRIu64 " --base %u%s%s", request.digits,
             request.base, is_named ? " --constant " : "", is_named ? request.constant->name : "");
    return MILU_OK;
}

static milu_status lead(struct cluster *cluster) {
    size_t ranks = (size_t)cluster->world.size;
    struct coordinator coordinator = {.cluster = cluster,
                                      .partitions = calloc(ranks, sizeof *coordinator.partitions),
                                      .speeds = calloc(ranks, sizeof *coordinator.speeds)};
    milu_status status = coordinator.partitions && coordinator.speeds
                             ? direct(&coordinator)
                             : context_fail(cluster->world.context, MILU_NO_MEMORY,
                                            "no memory for the list of ranks");
    if (coordinator.extracting)
        work_queue_abandon(&coordinator.extraction);
    free(coordinator.partitions);
    free(coordinator.speeds);
    return status;
}

static void print(const struct session *session) {
    digits_command.print(session);
    if (session->arguments.options.plan)
        ranks_print_plan(&session->record);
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
    .serve = ranks_serve,
    .print = print,
};
