/* Assigns cores, cards and memory to workers. */
#include <math.h>
#include <stdlib.h>

#include "apps/stress/worker.h"
#include "base/card.h"
#include "base/os/machine.h"
#include "base/os/memory_limit.h"

static milu_status list_cpus(struct context *context, int *list, int *count,
                             const struct cpu_mask *chosen) {
    struct cpu_mask mask = chosen ? *chosen : machine_affinity();
    *count = 0;
    for (int cpu = 0; cpu < MACHINE_CPUS_MAX; cpu++)
        if (cpu_mask_has(&mask, cpu))
            list[(*count)++] = cpu;
    return *count ? MILU_OK : context_fail(context, MILU_DEVICE, "no CPU is allowed");
}

static void worker_init(struct worker *worker, const struct context *context,
                        enum device_kind device, int index) {
    context_init(&worker->context);
    worker->context.isa = context->isa;
    worker->context.device =
        (struct device_choice){.kind = device, .workers = device == DEVICE_GPU, .index = {index}};
    worker->state.seed = (uint64_t)index << 48;
    worker->tally =
        (struct stress_tally){.device = device, .index = index, .first_fault_seconds = NAN};
}

static milu_status plan_load(struct context *context, struct worker *worker,
                             const struct stress_request *request, uint64_t bytes) {
    milu_status status = load_plan(&worker->context, &worker->load, request->seconds, bytes);
    return status == MILU_OK ? MILU_OK
                             : context_fail(context, status, "%s", worker->context.message);
}

/* A fifth of a card is left for the driver and the display. An integrated card takes half as much,
 * since the cores are tested in the same memory. */
static milu_status plan_cards(struct context *context, struct worker *workers,
                              const struct device_choice *cards,
                              const struct stress_request *request) {
    for (int i = 0; i < cards->workers; i++) {
        struct card card;
        TRY(card_open(context, &card, cards->index[i]));
        uint64_t bytes = card.free_bytes / 5 * (card.integrated ? 2 : 4), sharers = 1;
        bytes /= word_max(1, (uint64_t)request->card_users[i]);
        if (request->gpu_memory)
            bytes = word_min(bytes, request->gpu_memory);
        for (int other = 0; other < cards->workers; other++)
            sharers += other != i && cards->index[other] == cards->index[i];
        worker_init(&workers[i], context, DEVICE_GPU, cards->index[i]);
        workers[i].integrated_bytes = card.integrated ? bytes / sharers : 0;
        TRY(plan_load(context, &workers[i], request, bytes / sharers));
    }
    return MILU_OK;
}

/* What the cores may take between them, beside the `card_bytes` of integrated cards. */
static struct memory_limit host_budget(const struct stress_request *request, uint64_t card_bytes) {
    struct memory_limit physical = memory_limit_less(memory_limit_physical(0), card_bytes);
    struct memory_limit mappable = memory_limit_mappable();
    physical.bytes /= word_max(1, (uint64_t)request->local_ranks);
    mappable.bytes /= 2;
    struct memory_limit budget = memory_limit_tighter(physical, mappable);
    budget.bytes = request->memory ? budget.bytes / 10 * 9 : budget.bytes / 2;
    return memory_limit_less(memory_limit_capped(budget, request->memory),
                             machine_resident_bytes());
}

/* Adds the tightest limit to the message of a MILU_NO_MEMORY. */
static milu_status name_limit(struct context *context, struct memory_limit budget) {
    struct context refusal = *context;
    return context_fail(context, MILU_NO_MEMORY,
                        "%.200s, since for all threads %s, or lower --threads", refusal.message,
                        memory_limit_text(budget).text);
}

static milu_status plan_cores(struct context *context, struct worker *workers, int cores, int cards,
                              const struct stress_request *request) {
    int cpus[MACHINE_CPUS_MAX] = {0}, allowed = 1;
    TRY(list_cpus(context, cpus, &allowed, request->cpus));
    uint64_t card_bytes = 0;
    for (int i = 0; i < cards; i++)
        card_bytes += workers[cores + i].integrated_bytes;
    struct memory_limit budget = host_budget(request, card_bytes);
    bool touring = cards > 0 && cores + cards > allowed && cores >= 2 * cards;
    for (int i = 0; i < cards; i++) {
        struct worker *feeder = &workers[cores + i];
        budget = memory_limit_less(budget, feeder->load.host_bytes);
        feeder->tour = touring ? workers : NULL;
        feeder->tour_length = cores;
        feeder->tour_offset = i * cores / cards;
        feeder->visiting = -1;
    }
    for (int i = 0; i < cores; i++) {
        worker_init(&workers[i], context, DEVICE_CPU,
                    cpus[(request->local_rank * cores + i) % allowed]);
        workers[i].yields = touring;
        milu_status status =
            i ? MILU_OK : plan_load(context, workers, request, budget.bytes / (uint64_t)cores);
        TRY(status == MILU_NO_MEMORY ? name_limit(context, budget) : status);
        workers[i].load = workers->load;
    }
    return MILU_OK;
}

milu_status workers_plan(struct context *context, struct worker **workers, int *count,
                         const struct stress_request *request) {
    enum device_kind kind = context->device.kind;
    *workers = NULL;
    if (kind == DEVICE_OPENCL)
        return context_fail(context, MILU_DEVICE,
                            "OpenCL runs at and estimate only; use --device cpu or gpu");
    struct device_choice cards = {0};
    if (kind == DEVICE_GPU || (kind == DEVICE_AUTO && card_count(context, &(int){0}) == MILU_OK))
        TRY(card_workers(context, &cards));
    int cores = kind == DEVICE_GPU ? 0 : context->threads;
    *count = cores + cards.workers;
    struct worker *all = *workers = calloc((size_t)*count, sizeof *all);
    if (!all)
        return context_fail(context, MILU_NO_MEMORY, "no memory for %d workers", *count);
    TRY(plan_cards(context, all + cores, &cards, request));
    if (cores)
        TRY(plan_cores(context, all, cores, cards.workers, request));
    for (int i = 0; i < *count; i++)
        all[i].tally.digits = all[i].load.pi.digits;
    all->fault = request->fault;
    return MILU_OK;
}
