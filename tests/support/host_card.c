#include "support/host_card.h"

#include <stdlib.h>
#include <string.h>

#include "engine/gpu/kernel/kernel.h"
#include "mul/gpu/bus.h"
#include "support/testing.h"

/* What a Turing card gives a block. support/narrow_card.h lowers it to Pascal's. */
enum { SHARED_BYTES = 64 << 10, JUNK = 0xa5 };

enum { WORK_MAX = 256, PENDING_MAX = 1 << 12, PINNED_MAX = BUS_PINNED_MAX };

/* The card is as lazy as a real one may be. Work waits in a list until the host or a transfer needs
 * it, and so do transfers. A transfer runs before the work after its mark, or after all work, at
 * random. So a missing mark or wait gives wrong limbs. */
struct work {
    struct launch launch; /* of no blocks for a copy */
    union kernel_arguments arguments;
    void *to;
    const void *from;
    uint64_t bytes;
};

struct pending {
    struct transfer transfer;
    unsigned signal;
    uint64_t mark;
};

struct host_card {
    struct queue queue;
    uint64_t card_bytes, slot_bytes;
    struct work work[WORK_MAX];  /* a ring */
    uint64_t queued, done, mark; /* counts of work */
    uint64_t seed;
    struct pending pending[PENDING_MAX];
    unsigned pending_count;
    struct {
        char *start;
        uint64_t bytes;
    } pinned[PINNED_MAX];
};

struct host_card_bus host_card_bus;

static struct host_card *card_of(struct queue *queue) {
    return (struct host_card *)queue;
}

static milu_status host_open(struct queue **queue, struct context *context, uint64_t card_bytes,
                             uint64_t slot_bytes) {
    (void)context;
    struct host_card *card = calloc(1, sizeof *card);
    card->queue =
        (struct queue){malloc(card_bytes), malloc(QUEUE_SLOTS * slot_bytes), SHARED_BYTES};
    card->card_bytes = card_bytes;
    card->slot_bytes = slot_bytes;
    memset(card->queue.memory, JUNK, word_min(card_bytes, 1 << 20));
    *queue = &card->queue;
    return MILU_OK;
}

static void host_close(struct queue *queue) {
    for (unsigned i = 0; i < PINNED_MAX; i++)
        assert_null(card_of(queue)->pinned[i].start);
    free(queue->memory);
    free(queue->slots);
    free(queue);
}

/* Last block first, since nothing may depend on their order. */
static void run_kernel(struct launch launch, const union kernel_arguments *arguments) {
    void *shared = malloc(launch.shared_bytes + 1);
    for (uint32_t index = (uint32_t)launch.blocks; index-- > 0;) {
        memset(shared, JUNK, launch.shared_bytes);
        kernel_run(launch.kernel, arguments, (struct block){index, 0, 1, shared});
    }
    free(shared);
}

static void work_until(struct host_card *card, uint64_t count) {
    for (; card->done < count; card->done++) {
        const struct work *work = &card->work[card->done % WORK_MAX];
        if (work->launch.blocks)
            run_kernel(work->launch, &work->arguments);
        else
            memcpy(work->to, work->from, work->bytes);
    }
}

static struct work *add_work(struct host_card *card) {
    work_until(card, sub_saturating(card->queued + 1, WORK_MAX));
    return &card->work[card->queued++ % WORK_MAX];
}

static milu_status host_launch(struct queue *queue, struct launch launch,
                               const union kernel_arguments *arguments) {
    assert_in_range(launch.blocks, 1, INT32_MAX);
    assert_true(launch.shared_bytes <= queue->shared_bytes);
    *add_work(card_of(queue)) = (struct work){.launch = launch, .arguments = *arguments};
    return MILU_OK;
}

static milu_status host_copy(struct queue *queue, struct strided_copy copy) {
    assert_true(copy.bytes <= copy.to_pitch && copy.bytes <= copy.from_pitch);
    for (uint64_t i = 0; i < copy.runs; i++) {
        struct strided_copy run = strided_copy_run(copy, i);
        assert_true((uintptr_t)run.to + run.bytes <= (uintptr_t)run.from ||
                    (uintptr_t)run.from + run.bytes <= (uintptr_t)run.to);
        *add_work(card_of(queue)) =
            (struct work){.to = run.to, .from = run.from, .bytes = run.bytes};
    }
    return MILU_OK;
}

static milu_status host_wait(struct queue *queue) {
    work_until(card_of(queue), card_of(queue)->queued);
    return MILU_OK;
}

static milu_status host_mark(struct queue *queue) {
    card_of(queue)->mark = card_of(queue)->queued;
    return MILU_OK;
}

static bool lies_in(const void *memory, uint64_t bytes, const char *start, uint64_t size) {
    return bytes <= size && (uintptr_t)memory - (uintptr_t)start <= size - bytes;
}

/* Runs the first `count` pending transfers, as far as they go in that direction. */
static void deliver(struct host_card *card, unsigned count, enum bus_direction direction) {
    unsigned kept = 0;
    for (unsigned i = 0; i < card->pending_count; i++) {
        struct transfer transfer = card->pending[i].transfer;
        if (i >= count || transfer.direction != direction) {
            card->pending[kept++] = card->pending[i];
            continue;
        }
        work_until(card, card->pending[i].mark);
        bool to_card = direction == BUS_TO_CARD;
        memcpy(to_card ? transfer.card : transfer.host, to_card ? transfer.host : transfer.card,
               transfer.bytes);
    }
    card->pending_count = kept;
}

static milu_status host_transfer(struct queue *queue, struct transfer transfer, unsigned signal) {
    struct host_card *card = card_of(queue);
    bool is_staged =
        lies_in(transfer.host, transfer.bytes, queue->slots, QUEUE_SLOTS * card->slot_bytes);
    bool is_pinned = false;
    for (unsigned i = 0; i < PINNED_MAX; i++)
        is_pinned |=
            lies_in(transfer.host, transfer.bytes, card->pinned[i].start, card->pinned[i].bytes);
    assert_true(is_staged || is_pinned);
    assert_true(lies_in(transfer.card, transfer.bytes, queue->memory, card->card_bytes));
    __atomic_fetch_add(is_staged ? &host_card_bus.staged_bytes : &host_card_bus.pinned_bytes,
                       transfer.bytes, __ATOMIC_RELAXED);
    if (card->pending_count == PENDING_MAX)
        deliver(card, PENDING_MAX, card->pending[0].transfer.direction);
    card->pending[card->pending_count++] = (struct pending){transfer, signal, card->mark};
    return MILU_OK;
}

static milu_status host_transferred(struct queue *queue, unsigned signal) {
    struct host_card *card = card_of(queue);
    unsigned count = card->pending_count;
    while (count && card->pending[count - 1].signal != signal)
        count--;
    if (count && random_word(&card->seed) % 2)
        work_until(card, card->queued);
    if (count)
        deliver(card, count, card->pending[count - 1].transfer.direction);
    return MILU_OK;
}

static bool host_pin(struct queue *queue, void *memory, uint64_t bytes) {
    struct host_card *card = card_of(queue);
    unsigned i = 0;
    while (card->pinned[i].start)
        assert_true(++i < PINNED_MAX);
    if (!host_card_bus.refuses_pins) {
        card->pinned[i].start = memory;
        card->pinned[i].bytes = bytes;
    }
    return !host_card_bus.refuses_pins;
}

static void host_unpin(struct queue *queue, void *memory) {
    for (unsigned i = 0; i < PINNED_MAX; i++)
        if (card_of(queue)->pinned[i].start == memory)
            card_of(queue)->pinned[i].start = NULL;
}

const struct queue_table host_card_table = {
    .open = host_open,
    .close = host_close,
    .launch = host_launch,
    .copy = host_copy,
    .wait = host_wait,
    .mark = host_mark,
    .transfer = host_transfer,
    .transferred = host_transferred,
    .pin = host_pin,
    .unpin = host_unpin,
};

milu_status host_card_open(struct engine **engine, const struct engine_setup *setup) {
    struct gpu_tuning tuning = gpu_tuning_default();
    return gpu_engine_open(engine, setup, &host_card_table, &tuning);
}

struct gpu_tuning gpu_tuning_lowered(uint64_t *seed, uint64_t limbs) {
    struct gpu_tuning tuning = gpu_tuning_default();
    unsigned least = ROUND_LEVELS;
    while (UINT64_C(256) << least < limbs)
        least++;
    if (random_word(seed) % 3 == 0)
        tuning.mul.order_max = (unsigned)random_between(seed, least, least + 3);
    tuning.mul.direct_max = random_size(seed, 1, 100);
    tuning.mul.column_levels = (unsigned)random_between(seed, 1, COLUMN_LEVELS_MAX);
    tuning.mul.five_prime_max = random_size(seed, 10, 10000);
    tuning.leaf_pairs = random_between(seed, 1, SERIES_PAIRS_MAX);
    tuning.bulk_terms = random_size(seed, 64, 4000);
    tuning.bulk_digits = random_size(seed, 100, 40000);
    tuning.leaf_digits = random_size(seed, 10, DIGITS_LEAF_MAX);
    tuning.slot_bytes = random_size(seed, 100, 10000);
    tuning.spare_bytes = 8 << 10;
    return tuning;
}
