#include "run/plan/gpu.h"

#include <stdio.h>

#include "base/card.h"
#include "base/count.h"
#include "base/os/machine.h"
#include "engine/gpu/blocks.h"
#include "engine/gpu/cuda/cuda.h"
#include "run/distributed/threads.h"

/* Left free on the card for the kernels' code and for the tail check. */
#define CARD_RESERVE_BYTES (UINT64_C(128) << 20)

/* More than 6.5 bytes a digit, or than this, makes no run faster. */
enum { BYTES_PER_LIMB = 125 };
#define SMALL_RUN_BYTES (UINT64_C(16) << 30)

/* Host memory that the driver and the threads touch only once the run is under way. */
enum { UNTOUCHED_BYTES = 48 << 20 };

/* Seconds for a limb of pi on one core of a server, near the size at which a card starts to pay. */
#define CPU_LIMB_SECONDS 3.5e-6

/* The kernels index 2^31 limbs, and the last product has twice those of pi. A run that spills gets
 * too little of the card for any product to be longer. */
#define CARD_LIMBS_MAX UINT64_C(1000000000)
#define SPILL_BYTES_MAX (UINT64_C(48) << 30)
enum { SPILL_BYTES_MIN = 32 << 20 };

/* What the started driver has added to the process since the plan began, and will add. */
static uint64_t driver_bytes(const struct plan *plan) {
    return sub_saturating(machine_resident_bytes(), plan->memory.own) + UNTOUCHED_BYTES;
}

static void offer(struct plan *plan, uint64_t bytes) {
    plan->setup.capacity = bytes;
    plan->setup.capacity = sub_saturating(bytes, cuda_engine_overhead(&plan->setup)) / 4096 * 4096;
}

static milu_status rehearse(struct plan *plan, struct run run) {
    uint64_t host_bytes;
    TRY(plan_dry_run(plan, &host_bytes, run));
    plan->needs.gpu_memory_bytes = plan->setup.capacity + cuda_engine_overhead(&plan->setup);
    plan->needs.memory_bytes = plan->memory.own + driver_bytes(plan) + host_bytes;
    return MILU_OK;
}

/* An integrated card can have what the host's side of the run leaves. */
static milu_status leave_room_for_host(const struct plan *plan, uint64_t *available,
                                       struct run run) {
    struct plan trial = *plan;
    uint64_t host_bytes;
    offer(&trial, *available);
    TRY(plan_host_bytes(&trial, &host_bytes, run));
    host_bytes += plan->memory.own + driver_bytes(plan) + CARD_RESERVE_BYTES;
    *available = word_min(*available,
                          sub_saturating(plan_memory_unclaimed(&plan->memory).bytes, host_bytes));
    return MILU_OK;
}

static void claim_card_memory(struct plan *plan) {
    if (plan->memory.integrated)
        plan_memory_claim(&plan->memory, 0, plan->needs.gpu_memory_bytes + CARD_RESERVE_BYTES);
}

static milu_status check_host(struct plan *plan, struct run run) {
    claim_card_memory(plan);
    if (plan->needs.memory_bytes <= plan->memory.limit.bytes)
        return MILU_OK;
    char need[96];
    snprintf(need, sizeof need, "a run on a card needs %s of host memory",
             count_bytes(plan->needs.memory_bytes).text);
    return plan_memory_refuse(run.context, &plan->memory, need, "use --device cpu");
}

milu_status plan_gpu_within(struct plan *plan, struct run run, uint64_t available) {
    const struct digits_request *request = run.request;
    if (plan->memory.integrated)
        TRY(leave_room_for_host(plan, &available, run));
    bool capped = request->gpu_memory && request->gpu_memory < available;
    uint64_t limit = capped ? request->gpu_memory : available;

    if (!request->tuning)
        plan->setup.tuning.factor_terms_max = UINT64_MAX; /* that limit is for a CPU's caches */
    struct plan whole = *plan;
    /* A checkpoint must be able to move between devices without adding folds. */
    if (!request->tuning && !request->scratch)
        blocks_choose(&whole.setup.tuning, series_units(&run), run.limbs, SERIES_BLOCKS_MAX);
    offer(&whole, word_min(limit, word_max(BYTES_PER_LIMB * run.limbs, SMALL_RUN_BYTES)));
    TRY(rehearse(&whole, run));
    plan->needs = whole.needs;
    if (whole.needs.gpu_memory_bytes <= limit && run.limbs <= CARD_LIMBS_MAX) {
        *plan = whole;
        return check_host(plan, run);
    }
    if (plan->memory.integrated) /* half is for the numbers that spill, or for their transfers */
        limit = word_min(limit, available / 2);
    if (limit < SPILL_BYTES_MIN && plan->memory.integrated && !capped)
        TRY(check_host(plan, run));
    if (limit < SPILL_BYTES_MIN)
        return context_fail(run.context, MILU_NO_MEMORY,
                            "%s need %s on the card, or %s with host memory, and %s are %s",
                            plan_subject(run).text, count_bytes(plan->needs.gpu_memory_bytes).text,
                            count_bytes(SPILL_BYTES_MIN).text, count_bytes(limit).text,
                            capped ? "allowed; raise --gpu-memory" : "free; use --device cpu");
    offer(plan, word_min(limit, SPILL_BYTES_MAX));
    plan->needs.gpu_memory_bytes = plan->setup.capacity + cuda_engine_overhead(&plan->setup);
    claim_card_memory(plan);
    return plan_spill_card(plan, run, driver_bytes(plan));
}

milu_status plan_gpu(struct plan *plan, struct run run) {
    struct device_choice workers;
    struct card card;
    plan->needs.device = DEVICE_GPU;
    plan->open = cuda_engine_open;
    TRY(card_workers(run.context, &workers));
    TRY(card_open(run.context, &card, workers.index[0]));
    plan->memory.integrated = card.integrated;
    return plan_gpu_within(plan, run, sub_saturating(card.free_bytes, CARD_RESERVE_BYTES));
}

struct digits_request plan_gpu_share(struct context *context,
                                     const struct digits_request *request) {
    struct digits_request shared = *request;
    struct device_choice workers;
    if (context->device.kind == DEVICE_GPU && !request->steps.series &&
        card_workers(context, &workers) == MILU_OK && workers.workers > 1)
        shared.steps.series = spread_threads;
    return shared;
}

bool plan_gpu_could_pay(const struct context *context, uint64_t limbs) {
    return CPU_LIMB_SECONDS * (double)limbs >= CARD_START_SECONDS * context->threads;
}

bool plan_gpu_pays(struct plan *plan, struct run run) {
    if (!plan_gpu_could_pay(run.context, run.limbs) ||
        plan->memory.limit.bytes < plan->memory.own + CARD_RESIDENT_BYTES + UNTOUCHED_BYTES)
        return false;
    struct plan trial = *plan;
    if (plan_gpu(&trial, run) != MILU_OK)
        return false;
    *plan = trial;
    return true;
}
