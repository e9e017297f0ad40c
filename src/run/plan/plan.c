#include "run/plan/plan.h"

#include <stdio.h>

#include "base/count.h"
#include "base/os/machine.h"
#include "base/os/thread.h"

/* Code and buffers that the process has not touched yet when it plans. */
enum { UNTOUCHED_BYTES = 3 << 20 };

/* A fresh process has about the first of these resident, and up to the second where the kernel maps
 * more code ahead of its use. All such processes get the same plan. */
enum { STEADY_BYTES = 4 << 20, FRESH_BYTES_MAX = 5 << 20 };

/* A program takes about this much memory for each limb of its longest product. */
enum { BYTES_PER_PRODUCT_LIMB = 25 };

/* What is not resident yet, divided among some ranks. */
static struct memory_limit share_of(struct memory_limit limit, uint64_t resident, unsigned ranks) {
    limit.bytes -= sub_saturating(limit.bytes, resident) / ranks * (ranks - 1);
    return limit;
}

/* `own_files` is what an earlier run has left in scratch folders on tmpfs. */
static struct plan_memory memory_for(const struct plan *plan, uint64_t own_files) {
    const struct plan_limits *limits = &plan->limits;
    uint64_t more = UNTOUCHED_BYTES + plan->program.host_bytes;
    if (limits->as_if && limits->memory) {
        struct memory_limit given = {limits->memory, LIMIT_OPTION};
        return (struct plan_memory){.limit = given, .own = STEADY_BYTES + more, .physical = given};
    }
    uint64_t resident = limits->resident ? limits->resident : machine_resident_bytes();
    const struct context *context = plan->setup.context;
    unsigned folders = limits->scratch.count;
    int threads = context->threads + (folders ? io_channels_for(context, folders) - 1 : 0);
    struct memory_limit physical = memory_limit_physical(own_files);
    struct memory_limit mappable =
        memory_limit_less(memory_limit_mappable(), thread_address_space(threads - 1));
    mappable.bytes = resident + word_min(mappable.bytes, physical.bytes);
    struct memory_limit process = memory_limit_capped(mappable, limits->memory);
    if (limits->link) {
        physical = share_of(physical, resident, limits->link->machine_ranks);
        process = share_of(process, resident, limits->link->in_process ? limits->link->ranks : 1);
    }
    return (struct plan_memory){.limit = memory_limit_tighter(physical, process),
                                .own =
                                    (resident <= FRESH_BYTES_MAX ? STEADY_BYTES : resident) + more,
                                .physical = physical};
}

/* For a rank that has only a share of the limit that it has reached. */
static milu_status refuse_together(const struct plan *plan, const char *how, const char *remedy) {
    const struct link *link = plan->limits.link;
    uint64_t resident = plan->limits.resident ? plan->limits.resident : machine_resident_bytes();
    uint64_t own = plan->needs.memory_bytes + plan->memory.files + plan->memory.card;
    struct memory_limit limit = plan->memory.limit;
    if (limit.source == plan->memory.physical.source)
        limit = plan->memory.physical;
    uint64_t shared = link->in_process ? resident * (link->machine_ranks - 1) : 0;
    limit.bytes = sub_saturating(limit.bytes * link->machine_ranks, shared);
    return context_fail(plan->setup.context, MILU_NO_MEMORY,
                        "%s need %s%s, so the %u on this machine need %s or more together, and %s, "
                        "or %s",
                        plan->program.subject, count_bytes(own).text, how, link->machine_ranks,
                        count_bytes(sub_saturating(own * link->machine_ranks, shared)).text,
                        memory_limit_text(limit).text, remedy);
}

milu_status plan_refuse(const struct plan *plan, const char *how) {
    const struct link *link = plan->limits.link;
    const char *remedy =
        plan->limits.scratch.count ? "ask for fewer digits" : "add --scratch DIR to use the disk";
    if (link && link->machine_ranks > 1 &&
        (link->in_process || plan->memory.limit.source == plan->memory.physical.source))
        return refuse_together(plan, how, remedy);
    char need[256];
    snprintf(need, sizeof need, "%s need %s%s", plan->program.subject,
             count_bytes(plan->needs.memory_bytes).text, how);
    return plan_memory_refuse(plan->setup.context, &plan->memory, need, remedy);
}

/* Ranks keep whole transforms of their operands, where one engine would use them and let go. A host
 * pays for each page that it touches, which soon outweighs taking more primes at once. */
uint64_t plan_useful_bytes(const struct plan *plan) {
    uint64_t limbs = plan->setup.product_limbs;
    uint64_t more = plan->needs.device == DEVICE_GPU ? limbs : limbs / 4;
    return plan->backend->useful_bytes(limbs + (plan->limits.link ? more : 0));
}

static milu_status plan_host(struct plan *plan) {
    uint64_t limit = plan->memory.limit.bytes;
    if (plan->limits.scratch.count && plan_is_surely_past(plan, limit))
        return plan_spill_host(plan);

    uint64_t outside;
    TRY(plan_host_bytes(plan, &outside));
    plan->setup.capacity =
        word_min(plan_useful_bytes(plan), sub_saturating(limit, outside + plan->memory.own));
    TRY(plan_dry_run_on_host(plan, &outside));
    plan->needs.memory_bytes = plan->setup.capacity + outside + plan->memory.own;
    if (plan->needs.memory_bytes <= limit)
        return MILU_OK;
    return plan->limits.scratch.count ? plan_spill_host(plan) : plan_refuse(plan, "");
}

static milu_status plan_on(struct plan *plan, const struct backend *backend) {
    struct device_memory card;
    plan->backend = backend;
    plan->needs.device = backend->device;
    if (!backend->start)
        return plan_host(plan);
    TRY(backend->start(plan->setup.context, &card));
    return plan_card(plan, card);
}

bool plan_gpu_could_pay(const struct context *context, double core_seconds) {
    return core_seconds >= backend_of(DEVICE_GPU)->start_seconds * context->threads;
}

/* Plans on a GPU if one can hold the program and would finish sooner than the CPU, start-up
 * included. Otherwise leaves the plan alone, and for a small program does not load the driver. */
static bool plans_on_gpu(struct plan *plan) {
    const struct backend *gpu = backend_of(DEVICE_GPU);
    struct plan trial = *plan;
    if (!plan_gpu_could_pay(plan->setup.context, plan->program.core_seconds) ||
        plan->memory.limit.bytes < plan->memory.own + gpu->driver_bytes + gpu->untouched_bytes ||
        plan_on(&trial, gpu) != MILU_OK)
        return false;
    *plan = trial;
    return true;
}

milu_status plan_engine(struct plan *plan) {
    enum device_kind device = plan->setup.context->device.kind;
    if (plan->limits.backend)
        return plan_on(plan, plan->limits.backend);
    if (device != DEVICE_AUTO)
        return plan_on(plan, backend_of(device));
    return plans_on_gpu(plan) ? MILU_OK : plan_on(plan, backend_of(DEVICE_CPU));
}

milu_status plan_make(struct context *context, struct plan *plan,
                      const struct plan_program *program, const struct plan_limits *limits) {
    *plan = (struct plan){.program = *program,
                          .limits = *limits,
                          .needs.device = DEVICE_CPU,
                          .setup = {.context = context,
                                    .tuning = plan_limits_tuning(limits, context->isa),
                                    .product_limbs = program->product_limbs},
                          .store.context = context};
    if (context->device.kind != DEVICE_AUTO && !backend_of(context->device.kind))
        return context_fail(context, MILU_DEVICE,
                            "OpenCL runs at and estimate only; use --device cpu or gpu");
    if (limits->blocks_max && !limits->tuning)
        plan->setup.tuning.blocks = word_min(plan->setup.tuning.blocks, limits->blocks_max);
    uint64_t product_bytes = BYTES_PER_PRODUCT_LIMB * program->product_limbs;
    struct drives drives;
    TRY(drives_probe(context, &drives, limits));
    plan->memory = memory_for(plan, drives.held_in_memory);
    plan_memory_claim(&plan->memory, drives.output_in_memory, 0);
    plan->store.transfer_bytes =
        store_transfer_bytes(word_min(plan->memory.limit.bytes, product_bytes));
    milu_status status =
        limits->scratch.count ? plan_with_scratch(plan, &drives) : plan_engine(plan);
    plan->needs.bypasses_cache = plan->store.direct;
    plan->needs.spills = plan->spills;
    plan->needs.spills_to_files = plan->spills_to_files;
    return status;
}
