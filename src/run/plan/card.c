/* Plans for a back end that has memory of its own. */
#include <stdio.h>

#include "base/count.h"
#include "base/os/machine.h"
#include "run/plan/plan.h"

/* What the started driver has added to the process since the plan began, and will add. */
static uint64_t driver_bytes(const struct plan *plan) {
    if (plan->limits.as_if && plan->limits.backend) /* a card that need not exist */
        return plan->backend->driver_bytes + plan->backend->untouched_bytes;
    return sub_saturating(machine_resident_bytes(), plan->memory.own) +
           plan->backend->untouched_bytes;
}

static uint64_t overhead(const struct plan *plan) {
    struct engine_setup setup =
        plan->spills ? spill_inner_setup(plan->setup, &plan->backend->spill_costs) : plan->setup;
    return plan->backend->overhead(&setup);
}

/* Gives the engine as much capacity as so many bytes of the card leave room for. */
static void offer(struct plan *plan, uint64_t bytes) {
    plan->setup.capacity = bytes;
    plan->setup.capacity = sub_saturating(bytes, overhead(plan)) / 4096 * 4096;
}

static uint64_t card_bytes(const struct plan *plan) {
    return plan->setup.capacity + overhead(plan);
}

/* An integrated card can have what the host's side of the run leaves. */
static milu_status leave_room_for_host(const struct plan *plan, uint64_t *available) {
    struct plan trial = *plan;
    uint64_t host_bytes;
    offer(&trial, *available);
    TRY(plan_host_bytes(&trial, &host_bytes));
    host_bytes += plan->memory.own + driver_bytes(plan) + plan->backend->reserve_bytes;
    *available = word_min(*available,
                          sub_saturating(plan_memory_unclaimed(&plan->memory).bytes, host_bytes));
    return MILU_OK;
}

static void claim_card_memory(struct plan *plan) {
    if (plan->memory.integrated)
        plan_memory_claim(&plan->memory, 0,
                          plan->needs.gpu_memory_bytes + plan->backend->reserve_bytes);
}

static milu_status check_host(struct plan *plan) {
    claim_card_memory(plan);
    if (plan->needs.memory_bytes <= plan->memory.limit.bytes)
        return MILU_OK;
    char need[96];
    snprintf(need, sizeof need, "a run on a card needs %s of host memory",
             count_bytes(plan->needs.memory_bytes).text);
    return plan_memory_refuse(plan->setup.context, &plan->memory, need, "use --device cpu");
}

/* The driver maps pinned host memory with page tables on the card, of up to 8 bytes for 4 KiB. No
 * run pins more than 16 times the size of its numbers. */
static uint64_t page_table_bytes(const struct plan *plan) {
    return word_min(plan->memory.limit.bytes, 16 * plan->program.limbs * sizeof(uint64_t)) / 512;
}

/* Host memory in which a checkpoint waits for the disk while the card works on, if some is to
 * spare. Ranks must know that all have saved, and go without. */
static void add_snapshot(struct plan *plan) {
    uint64_t with_it = plan->needs.memory_bytes + plan->checkpoint_limbs * sizeof(uint64_t);
    if (plan->spills_to_files || plan->limits.link || plan->memory.integrated ||
        with_it > plan_optional_limit(plan))
        return;
    plan->snapshot_limbs = plan->checkpoint_limbs;
    plan->needs.memory_bytes = with_it;
}

/* For a program whose numbers all stay on the card. */
static milu_status plan_whole(struct plan *plan, uint64_t limit) {
    offer(plan, word_min(limit, plan_useful_bytes(plan)));
    if (!plan->limits.tuning)
        TRY(plan_cut_series(plan));
    uint64_t host_bytes;
    TRY(plan_dry_run(plan, &host_bytes));
    plan->needs.gpu_memory_bytes = card_bytes(plan);
    plan->needs.memory_bytes = plan->memory.own + driver_bytes(plan) + host_bytes;
    return MILU_OK;
}

milu_status plan_card(struct plan *plan, struct device_memory card) {
    const struct backend *backend = plan->backend;
    if (backend->tune && !plan->limits.tuning)
        backend->tune(&plan->setup.tuning);
    plan->memory.integrated = card.integrated;
    card.free_bytes /= word_max(1, plan->limits.card_ranks);
    if (card.integrated)
        TRY(leave_room_for_host(plan, &card.free_bytes));
    bool capped = plan->limits.gpu_memory && plan->limits.gpu_memory < card.free_bytes;
    uint64_t limit = capped ? plan->limits.gpu_memory : card.free_bytes;

    struct plan whole = *plan;
    TRY(plan_whole(&whole, limit));
    plan->needs = whole.needs;
    if (whole.needs.gpu_memory_bytes <= limit &&
        plan->setup.product_limbs <= backend->product_limbs_max) {
        *plan = whole;
        add_snapshot(plan);
        return check_host(plan);
    }
    if (card.integrated) /* half is for the numbers that spill, or for their transfers */
        limit = word_min(limit, card.free_bytes / 2);
    if (limit < backend->spill_bytes_min && card.integrated && !capped)
        TRY(check_host(plan));
    if (limit < backend->spill_bytes_min)
        return context_fail(plan->setup.context, MILU_NO_MEMORY,
                            "%s need %s on the card, or %s with host memory, and %s are %s",
                            plan->program.subject, count_bytes(plan->needs.gpu_memory_bytes).text,
                            count_bytes(backend->spill_bytes_min).text, count_bytes(limit).text,
                            capped ? "allowed; raise --gpu-memory" : "free; use --device cpu");
    plan->spills = true;
    limit =
        word_min(limit, card.free_bytes - word_min(page_table_bytes(plan), card.free_bytes / 2));
    offer(plan, limit);
    plan->needs.gpu_memory_bytes = card_bytes(plan);
    claim_card_memory(plan);
    TRY(plan_spill_card(plan, driver_bytes(plan)));
    add_snapshot(plan);
    return MILU_OK;
}
