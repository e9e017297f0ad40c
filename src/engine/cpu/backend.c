#include "engine/cpu/cpu.h"
#include "mul/cpu/ntt/four_step.h"

/* For pi that is 5.3 bytes a digit, and 40 MiB more so that small runs never save memory at a cost
 * in speed. */
static uint64_t useful_bytes(uint64_t product_limbs) {
    return product_limbs / 2 * 51 + (40 << 20);
}

const struct backend cpu_backend = {
    .device = DEVICE_CPU,
    .open = cpu_engine_open,
    .useful_bytes = useful_bytes,
    .product_limbs_max = UINT64_MAX,
    .four_step = &four_step_cpu,
    /* With their transfers its passes take about 2.5 times as long as a product in memory, and a
     * blocked product has sums and transfers to pay for too. From 100m digits under 64 MiB. */
    .spill_costs = {.four_step_slowdown = 1.7, .limb_bytes_min = sizeof(uint64_t)},
};
