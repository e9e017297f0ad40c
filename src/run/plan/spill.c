/* Plans for runs whose numbers do not all fit in their engine. */
#include "base/count.h"
#include "engine/cpu/cpu.h"
#include "mul/cpu/ntt/four_step.h"
#include "run/plan/plan.h"

/* Stored transforms may take this many times the size of pi. With the numbers and two checkpoints
 * that is under 7 bytes a decimal digit. */
enum { TRANSFORM_COPIES = 10 };

/* Passes take about 2.5 times as long as a product in memory, and pieces have sums and transfers to
 * pay for. From 100m digits under 64 MiB. */
#define CPU_FOUR_STEP_SLOWDOWN 1.7

/* An estimate: one thread's passes against a card that is fed over PCIe at 10 GB/s. */
#define CARD_FOUR_STEP_SLOWDOWN 128.0

enum { CAPACITY_MIN = 2 << 20 };

/* With too little disk for the fastest way, the operands are read once for each prime. */
static milu_status dry_run_with_files(struct plan *plan, uint64_t *host_bytes, struct run run) {
    plan->disk.transform_bytes = TRANSFORM_COPIES * run.limbs * sizeof(uint64_t);
    TRY(plan_dry_run(plan, host_bytes, run));
    if (plan->needs.disk_bytes <= plan->disk_room)
        return MILU_OK;
    plan->disk.transform_bytes = 0;
    return plan_dry_run(plan, host_bytes, run);
}

static milu_status fit_cpu(struct plan *plan, struct run run, uint64_t limit) {
    plan->open = cpu_engine_open;
    plan->disk = (struct out_of_core_setup){.open = cpu_engine_open,
                                            .four_step = &four_step_cpu,
                                            .shares_memory = true,
                                            .four_step_slowdown = CPU_FOUR_STEP_SLOWDOWN};
    plan->store.transfer_bytes = store_transfer_bytes(limit);
    plan->setup.capacity = limit;
    plan->needs.memory_bytes = limit;
    uint64_t outside;
    TRY(plan_host_bytes(plan, &outside, run));
    plan->setup.capacity = sub_saturating(limit, outside + plan->memory.own) / 4096 * 4096;
    plan->disk.four_step_bytes = plan->setup.capacity;
    if (plan->setup.capacity < CAPACITY_MIN)
        return MILU_NO_MEMORY;
    return dry_run_with_files(plan, &outside, run);
}

/* Without a cap, some memory is left for the system's own buffers. */
static uint64_t spill_limit(const struct plan *plan) {
    struct memory_limit limit = plan->memory.limit;
    return limit.source == LIMIT_OPTION ? limit.bytes : limit.bytes / 8 * 7;
}

milu_status plan_spill_cpu(struct plan *plan, struct run run) {
    uint64_t limit = spill_limit(plan);
    milu_status status = fit_cpu(plan, run, limit);
    if (status != MILU_NO_MEMORY)
        return status;
    uint64_t enough = UINT64_C(8) << 20;
    while (enough <= limit || fit_cpu(plan, run, enough) == MILU_NO_MEMORY)
        enough *= 2;
    return plan_refuse(plan, run, " even with --scratch");
}

static uint64_t spare_bytes(const struct plan *plan, uint64_t outside) {
    return sub_saturating(spill_limit(plan), outside) / 4096 * 4096;
}

milu_status plan_spill_card(struct plan *plan, struct run run, uint64_t driver_bytes) {
    double slowdown =
        CARD_FOUR_STEP_SLOWDOWN / (double)word_min((uint64_t)run.context->threads, 32);
    plan->disk = (struct out_of_core_setup){
        .open = plan->open, .four_step = &four_step_cpu, .four_step_slowdown = slowdown};
    plan->store.transfer_bytes = store_transfer_bytes(plan->setup.capacity);
    uint64_t outside, ignored;
    TRY(plan_host_bytes(plan, &outside, run));
    outside += plan->memory.own + driver_bytes;

    uint64_t spare = spare_bytes(plan, outside);
    plan->store.pool_bytes = UINT64_MAX / 2;
    plan->disk.four_step_bytes =
        word_max(CAPACITY_MIN, word_min(spare / 8, 8 * run.limbs)) / 4096 * 4096;
    milu_status status = plan_dry_run(plan, &ignored, run);
    plan->needs.memory_bytes = outside + plan->store.pool_bytes + plan->disk.four_step_bytes;
    if (status == MILU_OK && plan->needs.memory_bytes - outside <= spare)
        return MILU_OK;
    if (!run.request->scratch && status != MILU_OK)
        plan->needs.memory_bytes = outside;
    if (!run.request->scratch)
        return status == MILU_OK ? plan_refuse(plan, run, " beside the card") : status;

    plan->store.pool_bytes = 0;
    plan->disk.four_step_bytes =
        word_max(CAPACITY_MIN, word_min(spare, 32 * run.limbs)) / 4096 * 4096;
    status = dry_run_with_files(plan, &ignored, run);
    plan->needs.memory_bytes = outside + plan->disk.four_step_bytes;
    if (status == MILU_OK && plan->disk.four_step_bytes > spare)
        return plan_refuse(plan, run, " beside the card, even with --scratch");
    return status;
}
