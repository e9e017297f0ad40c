/* Plans for ranks that share a program. Each plans for itself, but all must multiply by the same
 * methods, and so agree on the memory that those may count on. */
#include <stdlib.h>
#include <string.h>

#include "base/card.h"
#include "run/plan/plan.h"

/* The ways to run, from the fastest to the leanest. The methods only estimate what they take, so
 * they are given ever fewer quarters of the tightest rank's memory. A fold is made by all the
 * ranks, and the merges that it saves by each alone, so fewer blocks are faster and send less. */
static const struct way { uint64_t quarters, blocks; } ways[] = {{4, 2}, {3, 4}, {2, 8}, {0, 8}};

/* Where each block is a checkpoint. */
enum { SAVED_BLOCKS_MIN = 4 };

static void take_way(struct plan_limits *limits, struct way way, uint64_t tightest) {
    limits->shared_bytes = word_max(1, tightest / 4 * way.quarters);
    limits->blocks_max = word_max(way.blocks, limits->scratch.count ? SAVED_BLOCKS_MIN : 1);
}

/* The ranks that have this rank's card. Each has started it, and none has taken any memory yet. */
static milu_status count_card_ranks(struct context *context, struct plan_limits *limits) {
    struct card_uuid own = {0}, *all;
    milu_status status = card_open(context, &(struct card){0}, context->device.index[0]);
    if (status == MILU_OK)
        status = card_identify(context, &own, context->device.index[0]);
    TRY(link_agree(limits->link, status));
    TRY(link_gather(context, limits->link, (void **)&all, &own, sizeof own));
    for (unsigned rank = 0; rank < limits->link->ranks; rank++)
        limits->card_ranks += memcmp(&all[rank], &own, sizeof own) == 0;
    free(all);
    return MILU_OK;
}

static milu_status settle_limits(struct context *context, struct plan_limits *limits) {
    bool on_card = context->device.kind == DEVICE_GPU;
    limits->shared_threads = on_card ? 1 : (uint64_t)context->threads;
    TRY(link_reduce(limits->link, &limits->shared_threads, LINK_MAX));
    if (limits->output)
        limits->shared_output = output_claim(limits->output, limits->output_bytes);
    TRY(link_broadcast(limits->link, &limits->shared_output, sizeof limits->shared_output, 0));
    return on_card && !limits->backend ? count_card_ranks(context, limits) : MILU_OK;
}

milu_status plan_make_shared(struct context *context, struct plan *plan,
                             const struct plan_program *program, const struct plan_limits *given) {
    struct plan_limits limits = *given;
    struct link *link = limits.link;
    *plan = (struct plan){.needs.device = context->device.kind};
    TRY(settle_limits(context, &limits));
    milu_status status = plan_make(context, plan, program, &limits);
    uint64_t tightest = status == MILU_OK || status == MILU_NO_MEMORY ? plan->offered_bytes : 0;
    TRY(link_reduce(link, &tightest, LINK_MIN));
    if (!tightest) {
        TRY(link_agree(link, status));
        tightest = 1;
    }
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        take_way(&limits, ways[i], tightest);
        status = plan_make(context, plan, program, &limits);
        uint64_t is_short = status != MILU_OK || plan->spills;
        TRY(link_reduce(link, &is_short, LINK_MAX));
        if (!is_short)
            return MILU_OK;
    }
    TRY(link_agree(link, status));

    /* Some rank spills whatever the methods, and they are then faster with larger buffers. */
    struct plan roomy;
    limits.shared_bytes = tightest;
    uint64_t fails = plan_make(context, &roomy, program, &limits) != MILU_OK;
    TRY(link_reduce(link, &fails, LINK_MAX));
    if (!fails)
        *plan = roomy;
    return MILU_OK;
}
