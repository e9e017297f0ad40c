/* A run that a card's plan admits must find room at every step. No size depends on a value, so a
 * card that computes nothing can show that at real sizes. */
#include <stdlib.h>
#include <string.h>

#include "base/os/machine.h"
#include "constants/constants.h"
#include "engine/gpu/gpu.h"
#include "support/attempt.h"
#include "support/host_card.h"
#include "support/testing.h"

static struct queue_table idle_table;
static uint64_t card_size, bus_bytes;

static milu_status skip_launch(struct queue *queue, struct launch launch,
                               const union kernel_arguments *arguments) {
    (void)queue, (void)launch, (void)arguments;
    return MILU_OK;
}

/* What comes back to the host leaves the guard in no doubt. */
static milu_status skip_copy(struct queue *queue, void *to, const void *from, uint64_t bytes) {
    (void)from;
    if ((uintptr_t)to - (uintptr_t)queue->memory >= card_size)
        memset(to, 0x55, bytes);
    return MILU_OK;
}

static milu_status skip_transfer(struct queue *queue, struct transfer transfer, unsigned signal) {
    (void)queue, (void)signal;
    bus_bytes += transfer.bytes;
    if (transfer.direction == BUS_TO_HOST)
        memset(transfer.host, 0x55, transfer.bytes);
    return MILU_OK;
}

static milu_status open_idle(struct engine **engine, const struct engine_setup *setup) {
    struct gpu_tuning tuning = gpu_tuning_default();
    return gpu_engine_open(engine, setup, &idle_table, &tuning);
}

/* An integrated card shares `card_bytes` with the host, and may be refused. Returns whether the run
 * was admitted. */
static bool assert_has_room(const struct constant *constant, uint64_t digits, uint64_t card_bytes,
                            bool integrated) {
    struct context context;
    context_init(&context);
    struct digits_request request = {
        .constant = constant, .digits = digits, .base = 10, .unchecked = true};
    struct attempt attempt;
    assert_int_equal(attempt_plan(&attempt, &context, &request, NULL), MILU_OK);
    struct plan *plan = &attempt.plan;
    struct memory_limit host = {integrated ? card_bytes : UINT64_C(1) << 40, LIMIT_MACHINE};
    attempt.backend = *backend_of(DEVICE_GPU);
    attempt.backend.open = open_idle;
    plan->memory = (struct plan_memory){.limit = host, .physical = host};
    milu_status status = plan_card(plan, (struct device_memory){card_bytes, integrated});
    if (integrated && status == MILU_NO_MEMORY) {
        assert_non_null(strstr(context.message, "for the integrated GPU"));
        return false;
    }
    assert_int_equal(status, MILU_OK);
    assert_true(plan->needs.gpu_memory_bytes + (integrated ? plan->needs.memory_bytes : 0) <=
                card_bytes);
    card_size = plan->needs.gpu_memory_bytes;
    bus_bytes = 0;
    assert_int_equal(attempt_open(&attempt), MILU_OK);
    if (attempt_finish(&attempt) != MILU_OK)
        fail_msg("%lu digits in %lu bytes: %s", (unsigned long)digits, (unsigned long)card_bytes,
                 context.message);
    assert_false(attempt.run.guard_ambiguous);
    assert_in_range(plan->needs.bus_bytes, bus_bytes * 8 / 10, bus_bytes * 12 / 10);
    return true;
}

static void admitted_runs_have_room(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (uint64_t mebibytes = 80; mebibytes <= 320; mebibytes += 48)
        assert_has_room(&constant_pi, 100000000, mebibytes << 20, false);
    for (int round = 0; round < (getenv("MILU_TEST_FULL") ? 600 : 10); round++) {
        uint64_t digits = random_size(&seed, 5000000, 100000000);
        assert_has_room(round % 3 ? &constant_pi : &constant_zeta3, digits,
                        word_max(32 << 20, random_size(&seed, digits, 10 * digits)), false);
    }
}

/* 100m digits need several hundred MiB on a card, and would gladly take all that is on offer. */
static void an_integrated_card_shares_the_memory_of_the_host(void **state) {
    (void)state;
    for (uint64_t mebibytes = 100; mebibytes <= 1100; mebibytes += 250) {
        uint64_t bytes = machine_resident_bytes() + (mebibytes << 20);
        bool admitted = assert_has_room(&constant_pi, 100000000, bytes, true);
        assert_true(admitted ? mebibytes > 400 : mebibytes < 800);
    }
}

int main(void) {
    idle_table = host_card_table;
    idle_table.launch = skip_launch;
    idle_table.copy = skip_copy;
    idle_table.transfer = skip_transfer;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(admitted_runs_have_room),
        cmocka_unit_test(an_integrated_card_shares_the_memory_of_the_host)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
