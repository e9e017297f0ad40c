/* Plans for programs whose numbers do not all fit in their engine. */
#include "base/count.h"
#include "run/plan/plan.h"

/* Numbers, checkpoints and stored transforms may take this many times the size of the program's
 * numbers, where there is a choice. That is under 7 bytes a decimal digit of pi. */
enum { DISK_COPIES = 14 };

enum { CAPACITY_MIN = 2 << 20 };

/* With too little disk for the fastest way, the operands are read once for each prime. */
static milu_status dry_run_with_files(struct plan *plan, uint64_t *host_bytes) {
    plan->spill.disk_budget = DISK_COPIES * plan->program.limbs * sizeof(uint64_t);
    TRY(plan_dry_run(plan, host_bytes));
    if (plan->needs.disk_bytes <= plan->disk_available)
        return MILU_OK;
    plan->spill.disk_budget = 0;
    return plan_dry_run(plan, host_bytes);
}

static milu_status fit_host(struct plan *plan, uint64_t limit) {
    plan->spills = true;
    plan->spill = (struct spill_setup){0};
    plan->store.transfer_bytes = store_transfer_bytes(limit);
    plan->setup.capacity = limit;
    plan->needs.memory_bytes = limit;
    uint64_t outside;
    TRY(plan_host_bytes(plan, &outside));
    plan->setup.capacity = sub_saturating(limit, outside + plan->memory.own) / 4096 * 4096;
    plan->spill.four_step_bytes = plan->setup.capacity;
    if (plan->setup.capacity < CAPACITY_MIN)
        return MILU_NO_MEMORY;
    return dry_run_with_files(plan, &outside);
}

/* Without a cap, some memory is left for the system's own buffers. */
static uint64_t spill_limit(const struct plan *plan) {
    struct memory_limit limit = plan->memory.limit;
    return limit.source == LIMIT_OPTION ? limit.bytes : limit.bytes / 8 * 7;
}

milu_status plan_spill_host(struct plan *plan) {
    uint64_t limit = spill_limit(plan);
    milu_status status = fit_host(plan, limit);
    if (status != MILU_NO_MEMORY)
        return status;
    uint64_t enough = UINT64_C(8) << 20;
    while (enough <= limit || fit_host(plan, enough) == MILU_NO_MEMORY)
        enough *= 2;
    return plan_refuse(plan, " even with --scratch");
}

static uint64_t spare_bytes(const struct plan *plan, uint64_t outside) {
    return sub_saturating(spill_limit(plan), outside) / 4096 * 4096;
}

milu_status plan_spill_card(struct plan *plan, uint64_t driver_bytes) {
    plan->spills = true;
    plan->store.transfer_bytes = store_transfer_bytes(plan->setup.capacity);
    uint64_t outside, ignored;
    TRY(plan_host_bytes(plan, &outside));
    outside += plan->memory.own + driver_bytes;

    uint64_t spare = spare_bytes(plan, outside);
    plan->store.pool_bytes = UINT64_MAX / 2;
    plan->spill.four_step_bytes =
        word_max(CAPACITY_MIN, word_min(spare / 8, 8 * plan->program.limbs)) / 4096 * 4096;
    milu_status status = plan_dry_run(plan, &ignored);
    plan->needs.memory_bytes = outside + plan->store.pool_bytes + plan->spill.four_step_bytes;
    if (status == MILU_OK && plan->needs.memory_bytes - outside <= spare)
        return MILU_OK;
    if (!plan->limits.scratch && status != MILU_OK)
        plan->needs.memory_bytes = outside;
    if (!plan->limits.scratch)
        return status == MILU_OK ? plan_refuse(plan, " beside the card") : status;

    plan->store.pool_bytes = 0;
    plan->spill.four_step_bytes =
        word_max(CAPACITY_MIN, word_min(spare, 32 * plan->program.limbs)) / 4096 * 4096;
    status = dry_run_with_files(plan, &ignored);
    plan->needs.memory_bytes = outside + plan->spill.four_step_bytes;
    if (status == MILU_OK && plan->spill.four_step_bytes > spare)
        return plan_refuse(plan, " beside the card, even with --scratch");
    return status;
}
