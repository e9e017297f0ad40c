/* Whole runs on several ranks, here threads with a CPU engine or a played card each. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arith/checked.h"
#include "base/os/path.h"
#include "base/thread_link.h"
#include "engine/registry.h"
#include "store/rank_folders.h"
#include "support/folder.h"
#include "support/mishap.h" /* whose syncs do not wait */
#include "support/oracle.h"
#include "support/sample_series.h"
#include "support/team_engine.h"

#define DECIMALS scaled(UINT64_C(20000), 150000)
#define SAVED_DECIMALS scaled(UINT64_C(8000), 30000)

static char *pi;

static int set_up(void **state) {
    (void)state;
    pi = oracle_digits(&constant_pi, DECIMALS, 10);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    free(pi);
    return 0;
}

static struct context with_ranks(int ranks) {
    struct context context;
    context_init(&context);
    context.device.workers = ranks;
    return context;
}

static struct digits_request request_for(uint64_t digits) {
    return (struct digits_request){.constant = &constant_pi, .digits = digits, .base = 10};
}

/* So that every number of more than some hundred limbs is cut. */
static struct tuning tuning_shared(uint64_t *seed) {
    struct tuning tuning = tuning_lowered(seed);
    tuning.part_limbs = random_size(seed, 20, 1000);
    tuning.piece_bytes = random_size(seed, 1000, 1 << 20);
    return tuning;
}

static int rounds(int usual) {
    return getenv("MILU_TEST_FULL") ? 10 * usual
           : SANITIZED              ? (usual + 3) / 4
                                    : scaled((usual + 9) / 10, usual);
}

static void any_count_of_ranks_gives_the_digits(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < rounds(40); round++) {
        struct context context = with_ranks(round % 20 == 9 ? 23 : 2 + round % 9);
        struct digits_request request = request_for(random_size(&seed, 1, DECIMALS));
        struct tuning tuning = tuning_shared(&seed);
        request.limits.tuning = round % 4 ? &tuning : NULL;
        context.threads = (int)random_between(&seed, 1, 3);
        assert_digits(&context, &request, pi);
    }
}

/* Bulk calls are sometimes too short to hold two of a factor's ranges. */
static void ranks_divide_out_common_factors(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < rounds(12); round++) {
        struct context context = with_ranks(2 + round % 6);
        struct digits_request request = request_for(random_between(&seed, DECIMALS / 2, DECIMALS));
        struct tuning tuning = tuning_default(context.isa);
        tuning.blocks = random_between(&seed, 1, 3);
        tuning.block_terms_min = 512;
        tuning.factor_levels = random_between(&seed, 1, 3);
        tuning.factor_terms_min = 0;
        tuning.bulk_terms = random_size(&seed, 64, 2000);
        tuning.part_limbs = 1000;
        request.limits.tuning = &tuning;
        assert_digits(&context, &request, pi);
    }
}

static void ranks_share_any_constant_in_either_base_on_any_engine(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < rounds(SAMPLE_CONSTANTS); round++) {
        struct context context = with_ranks(2 + round % 5);
        struct digits_request request = request_for(random_size(&seed, 2000, scaled(4000, 40000)));
        struct tuning tuning = tuning_shared(&seed);
        request.constant = sample_constant((unsigned)round + 1);
        request.digits = digits_like_pi(request.constant, request.digits);
        request.base = round % 3 ? 10 : 16;
        request.limits.tuning = &tuning;
        if (round % 7 == (SANITIZED || tests_are_small() ? 3 : 0)) {
            request.limits.backend = host_card_backend();
            tuning.part_limbs = request.digits / 100 + 8;
        }
        char *expected = oracle_digits(request.constant, request.digits, request.base);
        assert_digits(&context, &request, expected);
        free(expected);
    }
}

static void each_fault_is_caught_and_counted_once(void **state) {
    (void)state;
    static const char *const checks[] = {"block", "tail", "residue", "output", "output"};
    uint64_t seed = 4;
    for (enum fault fault = FAULT_BLOCK; fault <= FAULT_WRITE; fault += scaled(3, 1))
        for (int saves = scaled(fault % 2, 0); saves < 2; saves += scaled(2, 1)) {
            struct context context = with_ranks(3 + saves);
            struct digits_request request = request_for(scaled(3000, 20000));
            struct tuning tuning = tuning_shared(&seed);
            request.fault = fault;
            request.limits =
                (struct plan_limits){.scratch = folders_one(saves ? "." : NULL), .tuning = &tuning};
            struct digits_result result = assert_digits(&context, &request, pi);
            assert_int_equal(result.faults, 1);
            assert_string_equal(result.failed_check, checks[fault - FAULT_BLOCK]);
        }
}

static milu_status mispredict_on_one(struct link *link, void *logs) {
    struct engine *engine;
    struct engine_setup setup = {.context = link->context,
                                 .tuning = tuning_default(link->context->isa),
                                 .capacity = 1 << 20,
                                 .product_limbs = 100};
    TRY(backend_of(DEVICE_CPU)->open(&engine, &setup));
    TRY(backend_open_sharing(&engine, backend_of(DEVICE_CPU),
                             (struct sharing_setup){link, setup.capacity, 1}));
    struct checker checker = {.engine = engine, .enabled = true};
    struct checked seven = checked_word(&checker, 7);
    seven.residue += link->rank == 1;
    checked_product(&checker, seven, checked_word(&checker, 6), 0);
    ((struct fault_log *)logs)[link->rank] = checker.log;
    milu_status status = engine->status;
    engine_close(engine);
    return status;
}

static void a_check_that_fails_on_one_rank_fails_on_all(void **state) {
    (void)state;
    struct context context = with_ranks(3);
    struct fault_log logs[3];
    assert_int_equal(thread_ranks_run(&context, &context.device, mispredict_on_one, logs), MILU_OK);
    for (int rank = 0; rank < 3; rank++)
        assert_true(logs[rank].spoiled && logs[rank].faults == 1);
}

static void a_sink_that_cannot_rewind_ends_every_rank(void **state) {
    (void)state;
    struct context context = with_ranks(3);
    struct digits_request request = request_for(DECIMALS);
    struct comparison pipe;
    comparison_init(&pipe, pi, false);
    request.fault = FAULT_WRITE;
    assert_int_equal(digits_compute(&context, &(struct digits_result){0}, &request, &pipe.sink),
                     MILU_WRONG);
    assert_non_null(strstr(context.message, "the output check failed"));
    assert_in_range(pipe.count, 1, DECIMALS - 1);
}

static int opened;

static milu_status open_but_the_third(struct engine **engine, const struct engine_setup *setup) {
    if (!setup->dry && __atomic_add_fetch(&opened, 1, __ATOMIC_RELAXED) == 3)
        return context_fail(setup->context, MILU_DEVICE, "it has fallen off the bus");
    return backend_of(DEVICE_CPU)->open(engine, setup);
}

static void a_failing_rank_ends_the_run_with_its_message(void **state) {
    (void)state;
    struct context context = with_ranks(4);
    struct digits_request request = request_for(20000);
    struct backend backend = *backend_of(DEVICE_CPU);
    backend.open = open_but_the_third;
    request.limits.backend = &backend;
    assert_int_equal(digits_compute(&context, &(struct digits_result){0}, &request, NULL),
                     MILU_DEVICE);
    assert_non_null(strstr(context.message, "it has fallen off the bus"));
}

struct stop {
    struct context *context;
    int reports; /* until then */
};

static void count_down(void *self, const char *phase, double done) {
    struct stop *stop = self;
    (void)phase, (void)done;
    if (stop->reports-- == 0)
        context_cancel(stop->context);
}

static milu_status stop_after(int reports, int ranks, const struct digits_request *request) {
    struct context context = with_ranks(ranks);
    context.progress = count_down;
    context.listener = &(struct stop){&context, reports};
    return digits_compute(&context, &(struct digits_result){0}, request, NULL);
}

static struct tuning tuning_for_saving(void) {
    struct tuning tuning = tuning_default(isa_best());
    tuning.blocks = 4;
    tuning.block_terms_min = 64;
    tuning.checkpoint_parts = 0;
    tuning.part_limbs = 300;
    return tuning;
}

static void a_run_stopped_anywhere_resumes_on_any_ranks(void **state) {
    (void)state;
    struct tuning tuning = tuning_for_saving();
    struct digits_request request = request_for(SAVED_DECIMALS);
    request.limits = (struct plan_limits){.scratch = folders_one("work"), .tuning = &tuning};
    int resumed = 0, stops = 0;
    for (; stop_after(stops, 1 + (stops + 1) % 4, &request) == MILU_CANCELLED; stops++) {
        if (stops % 3 == 0) /* which leaves the parts of two runs */
            stop_after(2, 5, &request);
        struct context context = with_ranks(1 + stops % 7);
        resumed += assert_digits(&context, &request, pi).resumed;
        assert_int_equal(folder_remove("work"), 0);
    }
    assert_true(resumed >= 6 && resumed >= stops - 4);
}

static void striped_parts_resume_on_any_ranks_with_all_their_folders(void **state) {
    (void)state;
    const struct folders both = {.count = 2, .paths = {"a", "b"}};
    struct tuning tuning = tuning_for_saving();
    struct digits_request request = request_for(SAVED_DECIMALS);
    request.limits = (struct plan_limits){.tuning = &tuning};
    for (int ranks = 1; ranks <= 4; ranks += scaled(3, 1)) {
        request.limits.scratch = folders_one("b");
        if (ranks % 2) /* so that the striped run starts from a checkpoint of one folder */
            assert_int_equal(stop_after(3, ranks, &request), MILU_CANCELLED);
        request.limits.scratch = both;
        assert_int_equal(stop_after(ranks % 2 ? 4 : 6, 3, &request), MILU_CANCELLED);
        for (unsigned i = 0; i < both.count; i++) {
            request.limits.scratch = folders_one(both.paths[i]);
            assert_int_equal(stop_after(-1, ranks, &request), MILU_IO);
        }
        request.limits.scratch = both;
        assert_int_equal(rename("a", "away"), 0);
        assert_int_equal(stop_after(-1, ranks, &request), MILU_IO);
        assert_false(folder_has("a"));
        assert_int_equal(rename("away", "a"), 0);
        struct context context = with_ranks(ranks);
        assert_true(assert_digits(&context, &request, pi).resumed);
        assert_true(folder_remove("a") == 0 && folder_remove("b") == 0);
    }
}

static char notices[4 * CONTEXT_MESSAGE_BYTES];

static void take_notice(void *listener, const char *text) {
    (void)listener;
    snprintf(notices + strlen(notices), sizeof notices - strlen(notices), "%s\n", text);
}

static struct path part_folder(unsigned part, unsigned parts) {
    return path_format("work/part-%u-of-%u", part, parts);
}

static struct path in_part(unsigned part, const char *name) {
    return path_format("%s/%s", part_folder(part, 3).text, name);
}

static void a_lost_part_costs_what_the_notice_says(void **state) {
    (void)state;
    struct tuning tuning = tuning_for_saving();
    struct digits_request request = request_for(SAVED_DECIMALS);
    request.limits = (struct plan_limits){.scratch = folders_one("work"), .tuning = &tuning};
    request.notice = take_notice;
    for (int ranks = 1; ranks <= 4; ranks += scaled(3, 1))
        for (int both = 0; both < 2; both++) {
            assert_int_equal(stop_after(6, 3, &request), MILU_CANCELLED);
            folder_truncate(in_part(1, "milu.checkpoint").text, 40);
            assert_true(!both || remove(in_part(1, "milu.checkpoint.previous").text) == 0);
            struct context context = with_ranks(ranks);
            notices[0] = '\0';
            assert_int_equal(assert_digits(&context, &request, pi).resumed, !both);
            assert_non_null(strstr(notices, "no rank can read 1 of them, such as part-1-of-3"));
            assert_non_null(strstr(notices, both ? "all the work is done again"
                                                 : "the work since an earlier one is done again"));
            assert_int_equal(folder_remove("work"), 0);
        }
}

static void a_disk_that_is_away_costs_nothing_until_the_next_save(void **state) {
    (void)state;
    struct tuning tuning = tuning_for_saving();
    struct digits_request request = request_for(SAVED_DECIMALS);
    request.limits = (struct plan_limits){.scratch = folders_one("work"), .tuning = &tuning};
    assert_int_equal(stop_after(6, 3, &request), MILU_CANCELLED);
    mishap_take_away("part-1-of-3");
    assert_int_equal(stop_after(-1, 2, &request), MILU_IO);
    mishap_take_away(NULL);
    assert_int_equal(rename(part_folder(1, 3).text, "away"), 0);
    assert_int_equal(stop_after(0, 3, &request), MILU_CANCELLED);
    folder_remove(part_folder(1, 3).text); /* if that run has left an empty one */
    assert_int_equal(rename("away", part_folder(1, 3).text), 0);
    struct context context = with_ranks(3);
    assert_true(assert_digits(&context, &request, pi).resumed);
}

static void a_new_checkpoint_replaces_those_of_other_ranks(void **state) {
    (void)state;
    struct tuning tuning = tuning_for_saving();
    struct digits_request request = request_for(SAVED_DECIMALS);
    request.limits = (struct plan_limits){.scratch = folders_one("work"), .tuning = &tuning};
    assert_int_equal(stop_after(3, 3, &request), MILU_CANCELLED);
    assert_int_equal(stop_after(0, 2, &request), MILU_CANCELLED);
    assert_true(folder_has(in_part(2, "milu.checkpoint").text));
    assert_int_equal(stop_after(4, 2, &request), MILU_CANCELLED);
    assert_false(folder_has(part_folder(2, 3).text));
    struct context context = with_ranks(4);
    assert_true(assert_digits(&context, &request, pi).resumed);
}

static void the_parts_of_another_job_are_refused(void **state) {
    (void)state;
    struct tuning tuning = tuning_for_saving();
    struct digits_request request = request_for(SAVED_DECIMALS);
    request.limits = (struct plan_limits){.scratch = folders_one("work"), .tuning = &tuning};
    assert_int_equal(stop_after(6, 3, &request), MILU_CANCELLED);
    request.digits++;
    for (int ranks = 1; ranks <= 3; ranks++)
        assert_int_equal(stop_after(-1, ranks, &request), MILU_INVALID);
    request.digits--;
    struct context context = with_ranks(2);
    assert_true(assert_digits(&context, &request, pi).resumed);
}

/* The ranks are then at different points of saving, in any order. Each makes 6 calls for its first
 * checkpoint, after which there is always one to resume from. */
static void a_failed_write_on_any_rank_loses_no_checkpoint(void **state) {
    (void)state;
    struct tuning tuning = tuning_for_saving();
    struct digits_request request = request_for(SAVED_DECIMALS);
    request.limits = (struct plan_limits){.scratch = folders_one("work"), .tuning = &tuning};
    int failures = 0;
    for (uint64_t calls = 0;; calls += scaled(61, SANITIZED ? 17 : 5), failures++) {
        mishap_arm(MISHAP_FAILED, calls);
        milu_status status = stop_after(-1, 3, &request);
        mishap_disarm();
        if (status == MILU_OK)
            break;
        assert_int_equal(status, MILU_IO);
        struct context context = with_ranks(3 - failures % 2);
        bool has_resumed = assert_digits(&context, &request, pi).resumed;
        assert_true(has_resumed || calls < 3 * UINT64_C(6));
        assert_int_equal(folder_remove("work"), 0);
    }
    assert_true(failures >= scaled(3, SANITIZED ? 10 : 35));
}

static void the_plan_foresees_the_traffic(void **state) {
    (void)state;
    skip_if_small();
    for (int ranks = 2; ranks <= 5; ranks += 3) {
        struct context context = with_ranks(ranks);
        struct digits_request request = request_for(SANITIZED ? 1000000 : 4000000);
        struct digits_result result;
        assert_int_equal(digits_compute(&context, &result, &request, NULL), MILU_OK);
        assert_in_range(result.sent_bytes, result.plan.sent_bytes * 95 / 100,
                        result.plan.sent_bytes * 105 / 100);
        assert_true(result.sent_bytes > request.digits);
    }
}

static void small_cards_share_and_spill(void **state) {
    (void)state;
    skip_if_small();
    skip_if_sanitized("too slow");
    struct context context = with_ranks(2);
    struct digits_request request = request_for(1000000);
    struct tuning tuning = tuning_default(context.isa);
    tuning.part_limbs = 10000;
    request.limits = (struct plan_limits){
        .gpu_memory = 2 << 20, .tuning = &tuning, .backend = host_card_backend()};
    struct digits_result result;
    if (digits_compute(&context, &result, &request, NULL) != MILU_OK)
        fail_msg("%s", context.message);
    assert_true(result.plan.spills && result.faults == 0);
    assert_int_equal(result.hash61, 404089929205932130);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_count_of_ranks_gives_the_digits),
        cmocka_unit_test(ranks_divide_out_common_factors),
        cmocka_unit_test(ranks_share_any_constant_in_either_base_on_any_engine),
        test_in_folder(each_fault_is_caught_and_counted_once),
        cmocka_unit_test(a_check_that_fails_on_one_rank_fails_on_all),
        cmocka_unit_test(a_sink_that_cannot_rewind_ends_every_rank),
        cmocka_unit_test(a_failing_rank_ends_the_run_with_its_message),
        test_in_folder(a_run_stopped_anywhere_resumes_on_any_ranks),
        test_in_folder(striped_parts_resume_on_any_ranks_with_all_their_folders),
        test_in_folder(a_lost_part_costs_what_the_notice_says),
        test_in_folder(a_disk_that_is_away_costs_nothing_until_the_next_save),
        test_in_folder(a_new_checkpoint_replaces_those_of_other_ranks),
        test_in_folder(the_parts_of_another_job_are_refused),
        test_in_folder(a_failed_write_on_any_rank_loses_no_checkpoint),
        cmocka_unit_test(the_plan_foresees_the_traffic),
        cmocka_unit_test(small_cards_share_and_spill),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
