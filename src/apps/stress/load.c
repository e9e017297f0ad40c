/* Sizes one worker's steps. Pi and the products get up to half of its memory, the slabs the rest.
 */
#include <math.h>

#include "apps/stress/worker.h"
#include "base/count.h"
#include "base/os/machine.h"
#include "constants/constants.h"
#include "run/run.h"

/* A round then takes a few hundredths of the test, and no call that cannot be cancelled takes more
 * than about a second. */
static const struct scale {
    double digits_per_second; /* of the test's duration */
    uint64_t digits_min, digits_max;
    uint64_t operand_factor, position_factor; /* against the size of pi */
    uint64_t slabs, slab_bytes_max;           /* a card needs large slabs to stay busy */
} core_scale = {30e3, 20000, 10000000, 2, 1, SLABS_MAX, UINT64_C(256) << 20},
  card_scale = {1e6, 1000000, 200000000, 12, 50, 30, UINT64_C(4) << 30};

enum {
    PRODUCT_BYTES_PER_LIMB = 192, /* of an operand: room for the fastest method */
    MEMORY_PRODUCT_LIMBS = 64,    /* the engine of the slabs needs no tables */
    SLAB_BYTES_MIN = 256 << 10,
    SLABS_MIN = 4, /* with the source and a spare */
    ROUNDS_MIN = 4
};

/* Of the device's own memory, beside the engine's capacity. */
static uint64_t overhead(const struct load *load, const struct engine_setup *setup) {
    return load->backend->overhead ? load->backend->overhead(setup) : 0;
}

/* Sets *bytes to what pi and the products take of the device's own memory. */
static milu_status size_arithmetic(struct context *context, struct load *load, uint64_t *bytes,
                                   const struct scale *scale, uint64_t digits) {
    struct run run;
    struct plan plan;
    load->pi = (struct digits_request){.constant = &constant_pi, .digits = digits, .base = 10};
    uint64_t resident = machine_resident_bytes();
    run_init(&run, context, &load->pi, NULL, NULL);
    TRY(run_plan(&plan, &run));
    load->backend = plan.backend;
    load->position = digits * scale->position_factor;
    load->operand_limbs = radix_bits(digits) / 64 * scale->operand_factor;
    load->product_setup = load->memory_setup = plan.setup;
    load->memory_setup.product_limbs = MEMORY_PRODUCT_LIMBS;
    load->product_setup.product_limbs = 2 * load->operand_limbs;
    load->product_setup.capacity = PRODUCT_BYTES_PER_LIMB * load->operand_limbs;
    struct product_shape shape = product_plain(load->operand_limbs, load->operand_limbs);
    struct engine_needs product;
    TRY(engine_dry_run(&product, load->backend->open, &load->product_setup, engine_program_multiply,
                       &shape));
    load->product_setup.capacity = product.capacity;
    load->host_bytes = sub_saturating(plan.needs.memory_bytes, resident) + 2 * product.host_bytes;
    *bytes = load->product_setup.capacity;
    if (plan.needs.device == DEVICE_GPU)
        *bytes += plan.needs.gpu_memory_bytes + overhead(load, &load->product_setup);
    else
        *bytes += load->host_bytes;
    return MILU_OK;
}

static void size_slabs(struct load *load, const struct scale *scale, uint64_t bytes) {
    uint64_t slab = word_round_up(ceil_div(bytes, scale->slabs + 2), SLAB_BYTES_MIN);
    slab = word_min(slab, scale->slab_bytes_max);
    load->slabs = (unsigned)word_min(bytes / slab - 2, SLABS_MAX);
    load->slab_limbs = slab / sizeof(uint64_t);
    load->memory_setup.capacity = (load->slabs + 2) * slab;
}

milu_status load_plan(struct context *context, struct load *load, double seconds, uint64_t bytes) {
    bool on_card = context->device.kind == DEVICE_GPU;
    const struct scale *scale = on_card ? &card_scale : &core_scale;
    uint64_t digits = (uint64_t)fmin(seconds * scale->digits_per_second, scale->digits_max);
    uint64_t taken = 0;
    for (;; digits /= 2) {
        digits = word_max(digits, scale->digits_min);
        milu_status status = size_arithmetic(context, load, &taken, scale, digits);
        bool least = digits == scale->digits_min;
        if (status != MILU_OK && (status != MILU_NO_MEMORY || least))
            return status;
        if (status == MILU_OK && (taken <= bytes / 2 || least))
            break;
    }
    load->memory_setup.capacity = bytes;
    taken += overhead(load, &load->memory_setup);
    uint64_t needed = taken + SLABS_MIN * SLAB_BYTES_MIN;
    if (needed > bytes)
        return context_fail(context, MILU_NO_MEMORY, "each %s needs %s and would get %s%s",
                            on_card ? "card" : "thread", count_bytes(needed).text,
                            count_bytes(bytes).text, on_card ? "; raise --gpu-memory" : "");
    size_slabs(load, scale, bytes - taken);
    load->step_seconds = seconds / (ROUNDS_MIN * STRESS_STEPS);
    return MILU_OK;
}
