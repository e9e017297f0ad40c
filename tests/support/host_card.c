#include "support/host_card.h"

#include <stdlib.h>
#include <string.h>

#include "engine/gpu/kernel/kernel.h"
#include "support/testing.h"

/* What a Turing card gives a block. support/narrow_card.h lowers it to Pascal's. */
enum { SHARED_BYTES = 64 << 10, JUNK = 0xa5 };

/* Fetches happen as late as they may, so that reading a slot too early shows. */
struct host_card {
    struct queue queue;
    uint64_t slot_bytes;
    const void *from[QUEUE_SLOTS];
    uint64_t bytes[QUEUE_SLOTS];
};

static milu_status host_open(struct queue **queue, struct context *context, uint64_t card_bytes,
                             uint64_t slot_bytes) {
    (void)context;
    struct host_card *card = calloc(1, sizeof *card);
    card->queue =
        (struct queue){malloc(card_bytes), malloc(QUEUE_SLOTS * slot_bytes), SHARED_BYTES};
    card->slot_bytes = slot_bytes;
    memset(card->queue.memory, JUNK, word_min(card_bytes, 1 << 20));
    *queue = &card->queue;
    return MILU_OK;
}

static void host_close(struct queue *queue) {
    free(queue->memory);
    free(queue->slots);
    free(queue);
}

/* Last block first, since nothing may depend on their order. */
static milu_status host_launch(struct queue *queue, struct launch launch,
                               const union kernel_arguments *arguments) {
    assert_in_range(launch.blocks, 1, INT32_MAX);
    assert_true(launch.shared_bytes <= queue->shared_bytes);
    void *shared = malloc(launch.shared_bytes + 1);
    for (uint32_t index = (uint32_t)launch.blocks; index-- > 0;) {
        memset(shared, JUNK, launch.shared_bytes);
        kernel_run(launch.kernel, arguments, (struct block){index, 0, 1, shared});
    }
    free(shared);
    return MILU_OK;
}

static milu_status host_copy(struct queue *queue, void *to, const void *from, uint64_t bytes) {
    (void)queue;
    assert_true((uintptr_t)to + bytes <= (uintptr_t)from ||
                (uintptr_t)from + bytes <= (uintptr_t)to);
    memcpy(to, from, bytes);
    return MILU_OK;
}

static milu_status host_wait(struct queue *queue) {
    (void)queue;
    return MILU_OK;
}

static milu_status host_fetch(struct queue *queue, unsigned slot, const void *from,
                              uint64_t bytes) {
    struct host_card *card = (struct host_card *)queue;
    assert_null(card->from[slot]);
    assert_true(bytes <= card->slot_bytes);
    card->from[slot] = from;
    card->bytes[slot] = bytes;
    return MILU_OK;
}

static milu_status host_fetched(struct queue *queue, unsigned slot) {
    struct host_card *card = (struct host_card *)queue;
    memcpy(queue->slots + slot * card->slot_bytes, card->from[slot], card->bytes[slot]);
    card->from[slot] = NULL;
    return MILU_OK;
}

const struct queue_table host_card_table = {
    .open = host_open,
    .close = host_close,
    .launch = host_launch,
    .copy = host_copy,
    .wait = host_wait,
    .mark = host_wait,
    .fetch = host_fetch,
    .fetched = host_fetched,
};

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
