#include "run/plan/plan.h"

#include <stdio.h>

#include "arith/to_digits.h"
#include "base/count.h"
#include "base/os/machine.h"
#include "base/os/thread.h"
#include "engine/cpu/cpu.h"
#include "run/plan/gpu.h"

/* An engine is offered 5.3 bytes a digit, or 12.75 limbs for each limb of pi, and this much more so
 * that small runs never save memory at a cost in speed. */
enum { BYTES_PER_LIMB = 102, SMALL_RUN_BYTES = 40 << 20 };

/* Code and buffers that the process has not touched yet when it plans. */
enum { UNTOUCHED_BYTES = 3 << 20 };

/* A fresh process has about the first of these resident, and up to the second where the kernel maps
 * more code ahead of its use. All such processes get the same plan. */
enum { STEADY_BYTES = 4 << 20, FRESH_BYTES_MAX = 5 << 20 };

/* `own_files` is what an earlier run has left in a scratch folder on tmpfs. */
static struct plan_memory memory_for(struct run run, uint64_t own_files) {
    const struct digits_request *request = run.request;
    uint64_t resident = request->resident ? request->resident : machine_resident_bytes();
    int threads = run.context->threads + (request->scratch ? IO_CHANNELS - 1 : 0);
    struct memory_limit physical = memory_limit_physical(own_files);
    struct memory_limit mappable =
        memory_limit_less(memory_limit_mappable(), thread_address_space(threads - 1));
    mappable.bytes = resident + word_min(mappable.bytes, physical.bytes);
    uint64_t more = UNTOUCHED_BYTES + (request->base == 16 ? CONVERT_HEX_BYTES : 0);
    return (struct plan_memory){
        .limit = memory_limit_capped(memory_limit_tighter(physical, mappable), request->memory),
        .own = (resident <= FRESH_BYTES_MAX ? STEADY_BYTES : resident) + more,
        .physical = physical};
}

struct plan_subject plan_subject(struct run run) {
    struct plan_subject subject = {"the terms of a share of the series"};
    if (!run.request->is_share)
        snprintf(subject.text, sizeof subject.text, "%s digits",
                 count_short(run.request->digits).text);
    return subject;
}

milu_status plan_refuse(const struct plan *plan, struct run run, const char *how) {
    char need[256];
    snprintf(need, sizeof need, "%s need %s%s", plan_subject(run).text,
             count_bytes(plan->needs.memory_bytes).text, how);
    return plan_memory_refuse(run.context, &plan->memory, need,
                              run.request->scratch ? "ask for fewer digits"
                                                   : "add --scratch DIR to use the disk");
}

static milu_status plan_cpu(struct plan *plan, struct run run) {
    plan->open = cpu_engine_open;
    plan->needs.device = DEVICE_CPU;
    /* The quotient, the root and their product are held at once, whatever else. */
    if (run.request->scratch && 3 * run.limbs * sizeof(uint64_t) > plan->memory.limit.bytes)
        return plan_spill_cpu(plan, run);

    uint64_t outside;
    TRY(plan_host_bytes(plan, &outside, run));
    plan->setup.capacity =
        word_min(BYTES_PER_LIMB * run.limbs + SMALL_RUN_BYTES,
                 sub_saturating(plan->memory.limit.bytes, outside + plan->memory.own));
    TRY(plan_dry_run(plan, &outside, run));
    plan->needs.memory_bytes = plan->setup.capacity + outside + plan->memory.own;
    if (plan->needs.memory_bytes <= plan->memory.limit.bytes)
        return MILU_OK;
    return run.request->scratch ? plan_spill_cpu(plan, run) : plan_refuse(plan, run, "");
}

milu_status plan_engine(struct plan *plan, struct run run) {
    if (run.context->device.kind == DEVICE_GPU)
        return plan_gpu(plan, run);
    if (run.context->device.kind == DEVICE_AUTO && plan_gpu_pays(plan, run))
        return MILU_OK;
    return plan_cpu(plan, run);
}

/* Plans within what the machine and the disks offer at this moment. */
static milu_status plan_within_limits(struct plan *plan, struct run run) {
    const struct digits_request *request = run.request;
    struct scratch_space room = {0};
    struct output_claim output = {0};
    if (request->scratch)
        TRY(scratch_probe(run.context, &room, request->scratch));
    if (request->output)
        output = output_claim(request->output, request->output_bytes);
    uint64_t own_files = room.disk.in_memory ? room.held_bytes : 0;
    plan->memory = memory_for(run, own_files);
    plan_memory_claim(&plan->memory, output.disk.in_memory ? output.bytes : 0, 0);
    plan->store = (struct store_setup){.context = run.context,
                                       .transfer_bytes = store_transfer_bytes(word_min(
                                           plan->memory.limit.bytes, BYTES_PER_LIMB * run.limbs))};
    milu_status status =
        request->scratch ? plan_with_scratch(plan, run, &room, &output) : plan_engine(plan, run);
    plan->needs.physical_bytes = plan->needs.memory_bytes + plan->memory.card +
                                 sub_saturating(plan->memory.files, own_files);
    return status;
}

milu_status plan_make(struct context *context, struct plan *plan,
                      const struct digits_request *request, const struct tuning *tuning,
                      uint64_t guard_bits) {
    *plan = (struct plan){.needs.device = DEVICE_CPU};
    if (request->digits < 1 || request->digits > DIGITS_MAX)
        return context_fail(context, MILU_INVALID, "cannot compute %s digits; ask for 1 to %s",
                            count_short(request->digits).text, count_short(DIGITS_MAX).text);
    if (request->base != 10 && request->base != 16)
        return context_fail(context, MILU_INVALID, "base %u is not offered; use 10 or 16",
                            request->base);
    if (context->device.kind == DEVICE_OPENCL)
        return context_fail(context, MILU_DEVICE,
                            "OpenCL runs at and estimate only; use --device cpu or gpu");
    struct run run = {.context = context,
                      .request = request,
                      .guard_bits = guard_bits,
                      .limbs = run_limbs(request, guard_bits)};
    plan->setup = (struct engine_setup){
        .context = context, .tuning = *tuning, .product_limbs = run_product_limbs(run.limbs)};
    return plan_within_limits(plan, run);
}
