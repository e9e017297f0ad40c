/* A run that a card's plan admits must find room at every step. No size depends on a value, so a
 * card that computes nothing can show that at real sizes. */
#include <stdlib.h>
#include <string.h>

#include "base/os/machine.h"
#include "constants/constants.h"
#include "engine/gpu/gpu.h"
#include "run/ranks/cards.h"
#include "support/attempt.h"
#include "support/host_card.h"
#include "support/mock_cuda.h"
#include "support/testing.h"

static struct queue_table idle_table;
static uint64_t card_size, bus_bytes;

static milu_status skip_launch(struct queue *queue, struct launch launch,
                               const union kernel_arguments *arguments) {
    (void)queue, (void)launch, (void)arguments;
    return MILU_OK;
}

/* What comes back to the host leaves the guard in no doubt. */
static milu_status skip_copy(struct queue *queue, struct strided_copy copy) {
    if ((uintptr_t)copy.to - (uintptr_t)queue->memory >= card_size)
        memset(copy.to, 0x55, copy.bytes);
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

static struct context context;
static struct digits_request request;
static struct attempt attempt;

/* With so much memory on the card and on the host. Checks would fail on a card that computes
 * nothing. */
static milu_status plan_for(const struct constant *constant, uint64_t digits,
                            struct device_memory card, uint64_t host_bytes, const char *scratch) {
    context_init(&context);
    request = (struct digits_request){
        .constant = constant, .digits = digits, .base = 10, .unchecked = true};
    milu_status on_cpu = attempt_plan(&attempt, &context, &request, NULL);
    assert_true(on_cpu == MILU_OK || on_cpu == MILU_NO_MEMORY);
    struct plan *plan = &attempt.plan;
    struct memory_limit host = {host_bytes, LIMIT_OPTION};
    attempt.backend = *backend_of(DEVICE_GPU);
    attempt.backend.open = open_idle;
    plan->backend = &attempt.backend;
    plan->limits.scratch = plan->store.folders = folders_one(scratch);
    plan->disk_available = UINT64_MAX;
    plan->memory =
        (struct plan_memory){.limit = host, .physical = host, .own = machine_resident_bytes()};
    return plan_card(plan, card);
}

static void assert_keeps_to_its_plan(void) {
    const struct plan_needs *needs = &attempt.plan.needs;
    card_size = needs->gpu_memory_bytes;
    bus_bytes = 0;
    if (attempt_open(&attempt) != MILU_OK || attempt_finish(&attempt) != MILU_OK)
        fail_msg("%lu digits in %lu bytes: %s", (unsigned long)request.digits,
                 (unsigned long)card_size, context.message);
    assert_false(attempt.run.guard_ambiguous);
    assert_in_range(needs->bus_bytes, bus_bytes * 8 / 10, bus_bytes * 12 / 10);
    assert_in_range(attempt.result.peak_disk_bytes, 0, needs->disk_bytes);
}

/* An integrated card shares `card_bytes` with the host, and may be refused. Returns whether the run
 * was admitted. */
static bool assert_has_room(const struct constant *constant, uint64_t digits, uint64_t card_bytes,
                            bool integrated) {
    const struct plan_needs *needs = &attempt.plan.needs;
    milu_status status = plan_for(constant, digits, (struct device_memory){card_bytes, integrated},
                                  integrated ? card_bytes : UINT64_C(1) << 40, NULL);
    if (integrated && status == MILU_NO_MEMORY) {
        assert_non_null(strstr(context.message, "for the integrated GPU"));
        return false;
    }
    assert_int_equal(status, MILU_OK);
    assert_true(needs->gpu_memory_bytes + (integrated ? needs->memory_bytes : 0) <= card_bytes);
    assert_keeps_to_its_plan();
    return true;
}

static void admitted_runs_have_room(void **state) {
    (void)state;
    skip_if_small();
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
    skip_if_small();
    for (uint64_t mebibytes = 100; mebibytes <= 1100; mebibytes += 250) {
        uint64_t bytes = machine_resident_bytes() + (mebibytes << 20);
        bool admitted = assert_has_room(&constant_pi, 100000000, bytes, true);
        assert_true(admitted ? mebibytes > 400 : mebibytes < 800);
    }
}

/* Each plan is given a little less host memory than the one before took. */
static void a_plan_finds_ways_in_less_and_less_host_memory(void **state) {
    (void)state;
    skip_if_small();
    const struct plan *plan = &attempt.plan;
    struct device_memory card = {256 << 20, false};
    uint64_t digits = 1000000000, host_bytes = UINT64_C(1) << 40, least = host_bytes;
    assert_int_equal(plan_for(&constant_pi, digits, card, host_bytes, NULL), MILU_OK);
    assert_true(plan->spill.four_step_bytes > 0);
    bool is_blocked_only = false;
    while (plan_for(&constant_pi, digits, card, host_bytes, NULL) == MILU_OK) {
        assert_true(plan->needs.memory_bytes <= host_bytes && !plan->spills_to_files);
        is_blocked_only = plan->spill.four_step_bytes == 0;
        least = plan->needs.memory_bytes;
        struct plan as_live = *plan; /* whose pool is no longer without end */
        assert_int_equal(plan_dry_run(&as_live, &(uint64_t){0}), MILU_OK);
        assert_int_equal(as_live.needs.bus_bytes, plan->needs.bus_bytes);
        host_bytes = least - least / 20;
    }
    assert_true(is_blocked_only && least < 3 * digits);
    assert_non_null(strstr(context.message, "--scratch"));
    assert_int_equal(plan_for(&constant_pi, digits, card, host_bytes, "scratch"), MILU_OK);
    assert_true(plan->spills_to_files && plan->store.pool_bytes > host_bytes / 2 &&
                !plan->snapshot_limbs);
    assert_true(plan->needs.memory_bytes <= host_bytes);
}

static void checkpoints_get_a_snapshot_where_memory_allows(void **state) {
    (void)state;
    struct device_memory card = {UINT64_C(16) << 30, false};
    for (uint64_t gibibytes = 0; gibibytes < 2; gibibytes++) {
        uint64_t host_bytes = machine_resident_bytes() + (gibibytes << 30) + (400 << 20);
        assert_int_equal(plan_for(&constant_pi, 1000000000, card, host_bytes, "scratch"), MILU_OK);
        assert_int_equal(attempt.plan.snapshot_limbs >= 2 * attempt.run.limbs, gibibytes);
        assert_true(!attempt.plan.spills && attempt.plan.needs.memory_bytes <= host_bytes);
    }
}

static void the_largest_run_is_planned_on_the_card(void **state) {
    (void)state;
    skip_if_small();
    for (uint64_t gibibytes = 8; gibibytes <= 80; gibibytes += 72) {
        struct device_memory card = {gibibytes << 30, false};
        assert_int_equal(plan_for(&constant_pi, DIGITS_MAX, card, 2 * card.free_bytes, "scratch"),
                         MILU_OK);
        assert_true(attempt.plan.spill.four_step_bytes > 0);
        assert_in_range(attempt.plan.needs.disk_bytes, 4 * DIGITS_MAX, 8 * DIGITS_MAX);
    }
}

static milu_status start_large_card(struct context *asking, struct device_memory *memory) {
    (void)asking;
    *memory = (struct device_memory){.free_bytes = UINT64_C(78) << 30};
    return MILU_OK;
}

/* Of so many that the machine has, with none named. */
static int cards_taken(int cards, uint64_t digits) {
    struct backend large = *backend_of(DEVICE_GPU);
    struct device_choice devices;
    large.start = start_large_card;
    mock_cuda_install();
    mock_cuda.cards = cards;
    context_init(&context);
    context.device.kind = DEVICE_GPU;
    request = (struct digits_request){
        .constant = &constant_pi, .digits = digits, .base = 10, .limits.backend = &large};
    cards_choose(&context, &devices, &request);
    assert_int_equal(context.device.workers, 0);
    return devices.workers;
}

static void cards_are_taken_together_where_that_pays(void **state) {
    (void)state;
    assert_int_equal(cards_taken(4, 1000000000), 1);
    assert_int_equal(cards_taken(2, 10000000000), 1);
    assert_int_equal(cards_taken(4, 10000000000), 4);
    assert_int_equal(cards_taken(2, DIGITS_MAX), 2);
}

int main(void) {
    idle_table = host_card_table;
    idle_table.launch = skip_launch;
    idle_table.copy = skip_copy;
    idle_table.transfer = skip_transfer;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(admitted_runs_have_room),
        cmocka_unit_test(a_plan_finds_ways_in_less_and_less_host_memory),
        cmocka_unit_test(checkpoints_get_a_snapshot_where_memory_allows),
        cmocka_unit_test(the_largest_run_is_planned_on_the_card),
        cmocka_unit_test(cards_are_taken_together_where_that_pays),
        cmocka_unit_test(an_integrated_card_shares_the_memory_of_the_host)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
