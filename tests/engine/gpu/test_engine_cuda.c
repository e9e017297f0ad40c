/* The GPU engine on a real card. With MILU_TEST_SMALL set it stays small enough for
 * compute-sanitizer. */
#include <stdlib.h>

#include "base/card.h"
#include "base/os/machine.h"
#include "engine/gpu/cuda/cuda.h"
#include "support/engine_cases.h"
#include "support/gpu_cases.h"
#include "support/oracle.h"
#include "support/team_engine.h"
#include "support/testing.h"

static struct digits_result compute(enum device_kind device, struct digits_request request) {
    struct context context;
    context_init(&context);
    context.threads = machine_threads();
    context.device.kind = device;
    struct digits_result result;
    if (digits_compute(&context, &result, &request, NULL) != MILU_OK)
        fail_msg("%s", context.message);
    assert_int_equal(result.plan.device, device);
    return result;
}

/* The hash is taken of the very digits that leave the engine. */
static void same_digits_as_the_cpu(void **state) {
    (void)state;
    uint64_t seed = 2026;
    for (int round = 0; round < 200; round++) {
        const struct constant *constant =
            round % 3 ? sample_constant((unsigned)round) : &constant_pi;
        uint64_t digits =
            digits_like_pi(constant, random_size(&seed, round % 7 > 1 ? 1 : 1000000, 30000000));
        for (unsigned base = 10; base <= 16; base += 6) {
            struct digits_request request = {.constant = constant, .digits = digits, .base = base};
            struct digits_result gpu = compute(DEVICE_GPU, request);
            struct digits_result cpu = compute(DEVICE_CPU, request);
            assert_int_equal(gpu.faults, 0);
            assert_int_equal(gpu.hash61, cpu.hash61);
            assert_string_equal(gpu.last_digits, cpu.last_digits);
        }
    }
}

static void injected_faults_are_caught(void **state) {
    (void)state;
    for (enum fault fault = FAULT_BLOCK; fault <= FAULT_WRITE; fault++) {
        struct digits_result result =
            compute(DEVICE_GPU,
                    (struct digits_request){
                        .constant = &constant_pi, .digits = 10000000, .base = 10, .fault = fault});
        assert_int_equal(result.faults, 1);
        assert_int_equal(result.hash61, 674276748858972329);
    }
}

/* Too little memory makes each entry spill. */
static void a_card_named_several_times_is_so_many_ranks(void **state) {
    (void)state;
    for (int entries = 2; entries <= 5; entries++) {
        struct context context;
        context_init(&context);
        context.device = (struct device_choice){.kind = DEVICE_GPU, .workers = entries};
        struct digits_request request = {.constant = &constant_pi,
                                         .digits = 100000000,
                                         .base = 10,
                                         .limits.gpu_memory = entries == 2 ? 128 << 20 : 0};
        struct digits_result result;
        if (digits_compute(&context, &result, &request, NULL) != MILU_OK)
            fail_msg("%s", context.message);
        assert_int_equal(result.hash61, 199405406068015690);
        assert_true(result.faults == 0 && result.sent_bytes > 0);
        assert_int_equal(result.plan.spills, entries == 2);
    }
}

static milu_status open_team(struct engine **engine, const struct engine_setup *setup) {
    return team_engine_open(engine, setup, &cuda_backend, 0);
}

static void small_cards_spill(void **state) {
    (void)state;
    for (uint64_t mebibytes = 32; mebibytes <= 320; mebibytes += 48) {
        struct digits_request request = {.constant = &constant_pi,
                                         .digits = 100000000,
                                         .base = 10,
                                         .limits.gpu_memory = mebibytes << 20};
        struct digits_result result = compute(DEVICE_GPU, request);
        assert_int_equal(result.hash61, 199405406068015690);
        assert_int_equal(result.faults, 0);
        assert_true(result.peak_gpu_memory_bytes <= request.limits.gpu_memory);
    }
}

static void other_constants_on_whole_and_small_cards(void **state) {
    (void)state;
    for (unsigned i = 0; i < SAMPLE_CONSTANTS; i++) {
        struct digits_request request = {
            .constant = sample_constant(i), .digits = 10000000, .base = 10};
        uint64_t hash = published_hash(request.constant, request.digits);
        if (!hash)
            continue;
        assert_int_equal(compute(DEVICE_GPU, request).hash61, hash);
        request.limits.gpu_memory = 32 << 20;
        if (!request.constant->is_second)
            assert_int_equal(compute(DEVICE_GPU, request).hash61, hash);
    }
}

static void long_runs_in_pascals_shared_memory(void **state) {
    (void)state;
    assert_int_equal(gpu_cases_narrow_hash(&cuda_queue_table, 10000000), 674276748858972329);
    assert_int_equal(gpu_cases_narrow_hash(&cuda_queue_table, 100000000), 199405406068015690);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_runs_in_pascals_shared_memory),
        cmocka_unit_test(injected_faults_are_caught),
        cmocka_unit_test(a_card_named_several_times_is_so_many_ranks),
        cmocka_unit_test(small_cards_spill),
        cmocka_unit_test(other_constants_on_whole_and_small_cards),
        cmocka_unit_test(same_digits_as_the_cpu),
    };
    struct context context;
    struct card card;
    int cards;
    context_init(&context);
    if (card_count(&context, &cards) != MILU_OK || card_open(&context, &card, 0) != MILU_OK)
        return skip_program("card", context.message);
    bool small = getenv("MILU_TEST_SMALL");
    int failures = gpu_cases_run(&cuda_queue_table, small ? 1 : 2);
    failures += engine_cases_run(&(struct engine_subject){
        "a team of cards", open_team, small ? 20000 : 300000, small ? 1 : 3, false});
    if (small)
        return failures;
    failures +=
        engine_cases_run(&(struct engine_subject){"cuda", cuda_engine_open, 1000000, 9, false});
    return failures + cmocka_run_group_tests_name("digits on a card", tests, NULL, NULL);
}
