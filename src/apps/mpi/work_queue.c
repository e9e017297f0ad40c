/* Each rank sizes its requests from its own speed, so a card and a slow core ask equally often.
 * Rank 0 computes too, while a thread of its own answers the others. They ask for the next
 * range before they start on the last, so that thread can sleep most of the time. */
#include "apps/mpi/work_queue.h"

#include <math.h>

#include "apps/mpi/cards.h"
#include "base/os/clock.h"
#include "base/word.h"
#include "sum/cost_model.h"

/* A range should take an eighth of the time so far, between these many seconds. */
#define RANGE_SECONDS_MIN 0.1
#define RANGE_SECONDS_MAX 2.0

enum { FIRST_REQUEST = 4096, GROWTH_MAX = 64, SHRINKAGE_MAX = 32 };

#define IDLE_SECONDS 0.003

struct range {
    uint64_t first, last;
};

/* One range of a job, while it is being handed out. */
struct work_queue {
    struct cluster *cluster;
    struct {
        struct sum_job job;
        struct range whole;
    } order;
    uint64_t next; /* on rank 0: the first unit that nobody has taken */
};

struct outcome {
    struct accumulator sum;
    struct tally tally;
};

/* Ranges shrink towards the end, so that the ranks finish together. */
static struct range grant(struct work_queue *queue, uint64_t wanted) {
    uint64_t first = __atomic_load_n(&queue->next, __ATOMIC_RELAXED), count;
    do {
        uint64_t left = queue->order.whole.last - first;
        uint64_t fair = left / (3 * (uint64_t)queue->cluster->world.size);
        count = word_min(word_min(wanted, left), word_max(fair, ceil_div(wanted, SHRINKAGE_MAX)));
    } while (!__atomic_compare_exchange_n(&queue->next, &first, first + count, true,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return (struct range){first, first + count};
}

static void *answer_requests(void *self) {
    struct work_queue *queue = self;
    struct world *world = &queue->cluster->world;
    for (int working = world->size - 1; working > 0 && !context_cancelled(world->context);) {
        int from = WORLD_ANY;
        uint64_t wanted;
        if (!world_wait(world, &from, TAG_ASK, &wanted, sizeof wanted, 0)) {
            clock_sleep(IDLE_SECONDS);
            continue;
        }
        struct range range = grant(queue, wanted);
        world_send(world, from, TAG_GRANT, &range, sizeof range);
        working -= range.first == range.last;
    }
    return NULL;
}

static milu_status take(struct work_queue *queue, struct range *range, uint64_t wanted) {
    struct world *world = &queue->cluster->world;
    if (world->rank > 0) {
        TRY(world_receive(world, 0, TAG_GRANT, range, sizeof *range));
        if (range->first < range->last)
            world_send(world, 0, TAG_ASK, &wanted, sizeof wanted);
        return MILU_OK;
    }
    struct range whole = queue->order.whole;
    *range = grant(queue, wanted);
    if (!queue->order.job.silent && whole.first < whole.last)
        context_report(world->context, sum_phase(&queue->order.job),
                       (double)(range->first - whole.first) / (double)(whole.last - whole.first));
    return MILU_OK;
}

static uint64_t next_request(uint64_t units, double seconds, double seconds_so_far) {
    double aim = fmin(fmax(seconds_so_far / 8, RANGE_SECONDS_MIN), RANGE_SECONDS_MAX);
    return (uint64_t)fmin(ceil((double)units * fmin(aim / seconds, GROWTH_MAX)), 0x1p63);
}

static milu_status choose_device(struct cluster *cluster, struct sum_job share) {
    struct context *context = cluster->world.context;
    share.units /= (uint64_t)cluster->world.size;
    TRY(cards_assign(cluster, CARDS_ONE_EACH, cost_model_card_could_pay(context, &share)));
    context->device.kind = sum_device(context, &share);
    return MILU_OK;
}

milu_status work_queue_choose_devices(struct cluster *cluster, const struct sum_job *job) {
    world_broadcast(&cluster->world, TAG_ORDER, job, sizeof *job);
    return choose_device(cluster, *job);
}

static milu_status work(struct work_queue *queue, struct outcome *outcome) {
    struct context *context = queue->cluster->world.context;
    struct sum_job job = queue->order.job;
    job.silent = true;
    *outcome = (struct outcome){.tally = cluster_tally(context)};
    uint64_t wanted = FIRST_REQUEST;
    if (queue->cluster->world.rank > 0)
        world_send(&queue->cluster->world, 0, TAG_ASK, &wanted, sizeof wanted);
    for (;;) {
        struct range range;
        TRY(take(queue, &range, wanted));
        if (range.first == range.last)
            return MILU_OK;
        struct sum_seconds parts;
        double started = clock_seconds();
        TRY(sum_range_timed(context, &outcome->sum, &parts, &job, range.first, range.last));
        double seconds = clock_seconds() - started - parts.start;
        outcome->tally.work += (double)(range.last - range.first);
        outcome->tally.seconds += seconds;
        wanted = next_request(range.last - range.first, seconds, outcome->tally.seconds);
    }
}

milu_status work_queue_range(struct cluster *cluster, struct accumulator *sum,
                             const struct sum_job *job, uint64_t first, uint64_t last) {
    struct world *world = &cluster->world;
    struct work_queue queue = {cluster, {*job, {first, last}}, first};
    struct thread server;
    struct outcome outcome;
    struct accumulator total = {0};
    world_broadcast(world, TAG_ORDER, &queue.order, sizeof queue.order);
    TRY(thread_start(world->context, &server, THREAD_STACK_LARGE, answer_requests, &queue));
    milu_status status = work(&queue, &outcome);
    if (status != MILU_OK)
        world_stop(world);
    thread_join(&server);
    TRY(status);
    for (int rank = 0; rank < world->size; rank++) {
        if (rank > 0)
            TRY(world_receive(world, rank, TAG_REPLY, &outcome, sizeof outcome));
        accumulator_add(&total, &outcome.sum);
        struct tally *tally = &cluster->members[rank].tally;
        outcome.tally.work += tally->work;
        outcome.tally.seconds += tally->seconds;
        *tally = outcome.tally;
    }
    accumulator_add(sum, &total);
    return MILU_OK;
}

static milu_status help(struct cluster *cluster) {
    struct work_queue queue = {.cluster = cluster};
    struct outcome outcome;
    TRY(world_receive(&cluster->world, 0, TAG_ORDER, &queue.order, sizeof queue.order));
    TRY(work(&queue, &outcome));
    world_send(&cluster->world, 0, TAG_REPLY, &outcome, sizeof outcome);
    return MILU_OK;
}

milu_status work_queue_serve(struct cluster *cluster) {
    struct sum_job job;
    TRY(world_receive(&cluster->world, 0, TAG_ORDER, &job, sizeof job));
    TRY(choose_device(cluster, job));
    for (;;)
        TRY(help(cluster));
}
