/* Plans for programs whose numbers do not all fit in their engine. */
#include <math.h>

#include "base/count.h"
#include "run/plan/plan.h"

/* Numbers, checkpoints and stored transforms may take this many times the size of the program's
 * numbers, where there is a choice. That is 5 bytes a decimal digit of pi. */
enum { DISK_COPIES = 12 };

enum { CAPACITY_MIN = 2 << 20 };

/* The fewer primes' transforms a product stores at a time, the more often it reads its operands.
 * With too little disk, the budget is the least that any run needs. Products that go past the
 * budget with one prime raise it, since the others can then use the same room at no cost. */
static milu_status dry_run_with_files(struct plan *plan, uint64_t *host_bytes) {
    plan->spill.disk_budget = DISK_COPIES * plan->program.limbs * sizeof(uint64_t);
    TRY(plan_dry_run(plan, host_bytes));
    if (plan->needs.disk_bytes > plan->disk_available &&
        plan->files_peak_bytes <= plan->spill.disk_budget) {
        plan->spill.disk_budget = 0;
        TRY(plan_dry_run(plan, host_bytes));
    }
    if (plan->files_peak_bytes <= plan->spill.disk_budget)
        return MILU_OK;
    plan->spill.disk_budget = plan->files_peak_bytes;
    return plan_dry_run(plan, host_bytes);
}

static milu_status fit_host(struct plan *plan, uint64_t limit) {
    plan->spills = plan->spills_to_files = true;
    plan->spill = (struct spill_setup){0};
    plan->store.transfer_bytes = store_transfer_bytes(limit);
    plan->setup.capacity = limit;
    plan->needs.memory_bytes = limit;
    /* Only a dry run shows the buffers of a rank. */
    uint64_t outside, allowed;
    TRY(plan_host_bytes(plan, &outside));
    do {
        allowed = outside;
        plan->setup.capacity = sub_saturating(limit, outside + plan->memory.own) / 4096 * 4096;
        plan->spill.four_step_bytes = plan->setup.capacity;
        if (plan->setup.capacity < CAPACITY_MIN)
            return MILU_NO_MEMORY;
        TRY(dry_run_with_files(plan, &outside));
    } while (plan->limits.link && outside > allowed);
    return MILU_OK;
}

/* Without a cap, some memory is left for the system's own buffers. */
uint64_t plan_optional_limit(const struct plan *plan) {
    struct memory_limit limit = plan->memory.limit;
    return limit.source == LIMIT_OPTION ? limit.bytes : limit.bytes / 8 * 7;
}

milu_status plan_spill_host(struct plan *plan) {
    uint64_t limit = plan_optional_limit(plan);
    milu_status status = fit_host(plan, limit);
    if (status != MILU_NO_MEMORY)
        return status;
    uint64_t enough = UINT64_C(8) << 20;
    while (enough <= limit || fit_host(plan, enough) == MILU_NO_MEMORY)
        enough *= 2;
    return plan_refuse(plan, " even with --scratch");
}

/* The ways to spill from a card, each in less host memory than the one before. */
enum card_spill { ALL_PRIMES_AT_ONCE, ONE_PRIME_AT_A_TIME, BLOCKED_PRODUCTS_ONLY, THREE_TIERS };

/* Four-step buffers of this size make each transfer about 1 MiB, which is all that a disk needs. */
static uint64_t four_step_bytes_useful(const struct plan *plan) {
    return (uint64_t)sqrt(0x1p29 * (double)plan->program.limbs);
}

static milu_status spill_card(struct plan *plan, enum card_spill way, uint64_t driver_bytes) {
    uint64_t outside, found;
    plan->spills_to_files = way == THREE_TIERS;
    plan->store.pool_bytes = UINT64_MAX / 2;
    TRY(plan_host_bytes(plan, &outside));
    outside += plan->memory.own + driver_bytes;
    uint64_t spare = sub_saturating(plan_optional_limit(plan), outside) / 4096 * 4096;
    uint64_t buffers =
        word_max(CAPACITY_MIN, word_min(spare / 2, four_step_bytes_useful(plan))) / 4096 * 4096;
    plan->spill = (struct spill_setup){way == BLOCKED_PRODUCTS_ONLY ? 0 : buffers,
                                       way == ALL_PRIMES_AT_ONCE ? UINT64_MAX : 0};
    if (way == THREE_TIERS) /* a rank leaves room for its own buffers */
        plan->store.pool_bytes = word_max(
            sub_saturating(spare, buffers + (plan->limits.link ? plan->setup.capacity / 4 : 0)) /
                4096 * 4096,
            4096);
    plan->needs.memory_bytes = outside;
    TRY(way == THREE_TIERS ? dry_run_with_files(plan, &found) : plan_dry_run(plan, &found));
    if (plan->limits.link) /* only a dry run shows the buffers of a rank */
        outside = found + plan->memory.own + driver_bytes;
    plan->needs.memory_bytes = outside + plan->store.pool_bytes + plan->spill.four_step_bytes;
    return MILU_OK;
}

static bool fits_host(const struct plan *plan) {
    return plan->needs.memory_bytes <= plan_optional_limit(plan);
}

/* One that fits beats one that does not. Among those that fit the faster wins, if the disk has room
 * for it. Otherwise the smaller is the one to name in a refusal. */
static bool is_better(const struct plan *plan, const struct plan *other) {
    if (!fits_host(plan) || !fits_host(other))
        return plan->needs.memory_bytes < other->needs.memory_bytes;
    return plan->needs.disk_bytes <= plan->disk_available &&
           plan->needs.model_seconds < other->needs.model_seconds;
}

milu_status plan_spill_card(struct plan *plan, uint64_t driver_bytes) {
    plan->spills = true;
    plan->store.transfer_bytes = store_transfer_bytes(plan->setup.capacity);
    const struct plan blank = *plan;
    milu_status status = spill_card(plan, ALL_PRIMES_AT_ONCE, driver_bytes);
    if (status == MILU_OK && fits_host(plan))
        return MILU_OK;
    bool uses_four_step = plan->spill.four_step_bytes > 0;
    for (enum card_spill way = uses_four_step ? ONE_PRIME_AT_A_TIME : THREE_TIERS;
         way <= (plan->limits.scratch.count ? THREE_TIERS : BLOCKED_PRODUCTS_ONLY); way++) {
        struct plan trial = blank;
        if (spill_card(&trial, way, driver_bytes) == MILU_OK &&
            (status != MILU_OK || is_better(&trial, plan))) {
            *plan = trial;
            status = MILU_OK;
        }
    }
    if (status != MILU_OK || fits_host(plan))
        return status;
    return plan_refuse(plan, plan->limits.scratch.count ? " beside the card, even with --scratch"
                                                        : " beside the card");
}
