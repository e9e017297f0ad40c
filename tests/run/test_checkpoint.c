/* Kills, faults and damage around checkpoints. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bbp/extract.h"
#include "store/scratch.h"
#include "support/attempt.h"
#include "support/folder.h"
#include "support/host_card.h"
#include "support/mishap.h"

enum { DIGITS = 12000 };

static struct context context;
static struct tuning tuning;
static struct digits_request request;
static char *expected;
static char told[CONTEXT_MESSAGE_BYTES];

static void remember_damage(void *listener, const char *text) {
    (void)listener;
    if (strstr(text, "damaged"))
        snprintf(told, sizeof told, "%s", text);
}

static int enter(void **state) {
    context_init(&context);
    tuning = tuning_default(context.isa);
    tuning.blocks = 3;
    tuning.block_terms_min = 64;
    tuning.checkpoint_parts = 0;
    request = (struct digits_request){.constant = &constant_pi,
                                      .digits = DIGITS,
                                      .base = 10,
                                      .limits.tuning = &tuning,
                                      .limits.scratch = folders_one("scratch"),
                                      .notice = remember_damage};
    *told = '\0';
    return folder_enter(state);
}

#define test_of_a_job(test) cmocka_unit_test_setup_teardown(test, enter, folder_leave)

static const struct folders striped = {.count = 3, .paths = {"scratch", "second", "third"}};

static void assert_clean(void) {
    for (unsigned i = 0; i < request.limits.scratch.count; i++)
        assert_int_equal(spill_count_files(request.limits.scratch.paths[i]), 0);
}

static struct digits_result assert_finishes(void) {
    struct digits_result result = assert_digits(&context, &request, expected);
    assert_clean();
    return result;
}

/* False if the work ended before that call. */
static bool killed_at(uint64_t call, milu_status (*work)(void)) {
    mishap_arm(MISHAP_KILLED, call);
    milu_status status = work();
    bool was_killed = mishap_disarm() > call;
    assert_true(was_killed || status == MILU_OK);
    return was_killed;
}

static milu_status compute(void) {
    return digits_compute(&context, &(struct digits_result){0}, &request, NULL);
}

/* The resume cuts the series into other blocks. */
static void a_kill_before_any_change_to_the_folder_is_resumed(void **state) {
    (void)state;
    uint64_t call = 0, resumes = 0;
    for (; killed_at(call, compute); call += scaled(7, 1)) {
        tuning.blocks = 2 + call % 4;
        struct digits_result result = assert_finishes();
        tuning.blocks = 3;
        assert_int_equal(result.damaged_checkpoints, 0);
        resumes += result.resumed;
    }
    assert_true(call > 50 && resumes * scaled(7, 1) > call * 3 / 4);
}

static void stop_in(void *wanted, const char *phase, double done) {
    if (strcmp(phase, wanted) == 0 && done > 0.3)
        context_cancel(&context);
}

static void interrupt_in(const char *phase) {
    context.progress = stop_in;
    context.listener = (void *)phase;
    assert_int_equal(compute(), MILU_CANCELLED);
    context_init(&context);
}

/* The first kills fall among the marks, and the last among their removal. */
static void a_kill_of_a_striped_run_is_resumed(void **state) {
    (void)state;
    for (int from_one = 0; from_one < 2; from_one++) {
        uint64_t call = 0, resumes = 0, restarts = 0;
        for (;; call += scaled(23, 1)) {
            request.limits.scratch = folders_one("second");
            if (from_one)
                interrupt_in("divide");
            request.limits.scratch = striped;
            if (!killed_at(call, compute))
                break;
            struct digits_result result = assert_finishes();
            assert_int_equal(result.damaged_checkpoints, 0);
            /* Once there is a checkpoint there always is one, until the run has succeeded. */
            assert_false(result.resumed && restarts);
            resumes += result.resumed;
            restarts += !result.resumed && (resumes || from_one);
        }
        assert_true(resumes > scaled(2, 50) && restarts < 25);
    }
}

static void a_resume_may_use_another_engine(void **state) {
    (void)state;
    static const char *const phases[] = {"series", "divide", "check", "convert"};
    for (int i = 0; i < 8; i += scaled(3, 1)) {
        interrupt_in(phases[i % 4]);
        struct comparison comparison;
        comparison_init(&comparison, expected, false);
        struct digits_result result;
        struct spill spill = {.capacity = 512 << 10, .pool_bytes = i >= 4 ? POOL_FOR_ALL : 0};
        assert_int_equal(spill_run(&context, &result, spill, &request, &comparison), MILU_OK);
        assert_true(result.resumed && !comparison.differs && comparison.count == DIGITS);
    }
}

static struct spill on_card = {96 << 10, 1000, .card = host_card_open};

static milu_status compute_on_card(void) {
    struct comparison comparison;
    comparison_init(&comparison, expected, false);
    TRY(spill_run(&context, &(struct digits_result){0}, on_card, &request, &comparison));
    return comparison.differs ? MILU_WRONG : MILU_OK;
}

/* Over three tiers, and with checkpoints that a thread writes. */
static void kills_of_a_small_card_are_resumed(void **state) {
    (void)state;
    skip_if_small();
    char *usual = expected;
    request.digits = 40000;
    expected = oracle_digits(&constant_pi, request.digits, 10);
    for (int round = 0; round < 4; round++) {
        bool tiered = round % 2;
        if (round >= 2)
            request.limits.scratch = striped;
        on_card.pool_bytes = tiered ? 2 * store_transfer_bytes(0) : POOL_FOR_ALL;
        on_card.snapshot = !tiered;
        uint64_t kills = 0, resumes = 0;
        for (uint64_t call = 5; killed_at(call, compute_on_card); call += call / 2, kills++) {
            resumes += folder_has("scratch/" SCRATCH_CURRENT);
            if (compute_on_card() != MILU_OK)
                fail_msg("%s", context.message);
            assert_clean();
        }
        assert_true(kills > 4 && resumes > 2);
    }
    free(expected);
    expected = usual;
}

static void spoil(const char *path, int how) {
    FILE *file = fopen(path, "r+b");
    assert_non_null(file);
    fseek(file, 40, SEEK_SET);
    int byte = fgetc(file);
    fseek(file, 40, SEEK_SET);
    fputc(byte ^ 1, file);
    fclose(file);
    if (how == 1)
        folder_truncate(path, 30);
    if (how == 2)
        assert_int_equal(path_remove(FOLDER_WORKING, path), 0);
}

struct listing {
    const char *part; /* of the names that are wanted */
    size_t count;
    struct path paths[6];
};

static void list_file(void *self, const char *name) {
    struct listing *listing = self;
    if (!strstr(name, listing->part))
        return;
    assert_true(listing->count < sizeof listing->paths / sizeof *listing->paths);
    listing->paths[listing->count++] = path_format("scratch/%s", name);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const struct path *)a)->text, ((const struct path *)b)->text);
}

/* One of the `count` scratch files that have `part` in their names. */
static struct path scratch_file(const char *part, size_t index, size_t count) {
    struct listing listing = {.part = part};
    assert_int_equal(folder_list("scratch", list_file, &listing), 0);
    assert_int_equal(listing.count, count);
    qsort(listing.paths, count, sizeof *listing.paths, by_name);
    return listing.paths[index];
}

/* The two checkpoints of the series share no file, so one of them is always left. */
static void damage_to_any_one_file_costs_at_most_a_step(void **state) {
    (void)state;
    unsigned damaged = 0;
    for (size_t trial = 0; trial < 3 * 6; trial++) {
        interrupt_in("divide");
        spoil(scratch_file("", trial % 6, 6).text, (int)(trial / 6));
        *told = '\0';
        struct digits_result result = assert_finishes();
        assert_true(result.resumed);
        assert_int_equal(result.damaged_checkpoints, strstr(told, "the one before") != NULL);
        damaged += result.damaged_checkpoints;
    }
    assert_int_equal(damaged, 3 * 3 - 1); /* a manifest that is gone is not damaged */
}

static void damage_to_a_shared_file_costs_both(void **state) {
    (void)state;
    interrupt_in("convert");
    spoil(scratch_file(".limbs", 0, 1).text, 0);
    struct digits_result result = assert_finishes();
    assert_true(!result.resumed && result.damaged_checkpoints == 2);
    assert_non_null(strstr(told, "starting again"));
}

static void any_fault_counts_once(void **state) {
    (void)state;
    for (request.fault = FAULT_BLOCK; request.fault <= FAULT_WRITE; request.fault++) {
        struct digits_result result = assert_finishes();
        assert_int_equal(result.faults, 1);
        assert_false(result.resumed);
    }
}

static void every_constant_resumes_after_any_kill(void **state) {
    (void)state;
    static const char *const names[] = {"gamma", "log10", "lemniscate'", "e", "sqrt2", "sqrt49"};
    for (size_t i = scaled(4, 0); i < sizeof names / sizeof *names; i++) {
        request.constant = constant_of(names[i]);
        request.digits = digits_like_pi(request.constant, DIGITS);
        char *digits = oracle_digits(request.constant, request.digits, 10);
        uint64_t calls = 0, resumes = 0;
        for (; killed_at((i < 3 ? 11 : 3) * calls, compute); calls++) {
            resumes += assert_digits(&context, &request, digits).resumed;
            assert_int_equal(spill_count_files("scratch"), 0);
        }
        assert_true(calls > 5 && resumes > calls / 2);
        free(digits);
    }
}

static void a_folder_belongs_to_one_constant(void **state) {
    (void)state;
    interrupt_in("divide");
    request.constant = &constant_zeta3;
    assert_int_not_equal(compute(), MILU_OK);
    assert_non_null(strstr(context.message, "digits 12000 base 10"));
    request.constant = &constant_pi;
    assert_true(assert_finishes().resumed);
}

/* Nothing at the end could show such work to be right. It is kept for a run that does not ask. */
static void unchecked_work_without_bbp_is_refused_by_a_checked_run(void **state) {
    (void)state;
    request.constant = &constant_zeta3;
    request.unchecked = true;
    interrupt_in("check");
    request.unchecked = false;
    assert_int_equal(compute(), MILU_INVALID);
    assert_non_null(strstr(context.message, "--no-check"));

    request.unchecked = true;
    char *digits = oracle_digits(request.constant, DIGITS, 10);
    assert_true(assert_digits(&context, &request, digits).resumed);
    free(digits);
}

static void unchecked_work_is_checked_when_resumed(void **state) {
    (void)state;
    request.unchecked = true;
    request.fault = FAULT_SERIES;
    interrupt_in("convert");
    request.unchecked = false;

    struct comparison comparison;
    comparison_init(&comparison, expected, true);
    struct digits_result result;
    request.fault = FAULT_NONE;
    assert_int_equal(digits_compute(&context, &result, &request, &comparison.sink), MILU_OK);
    assert_true(result.resumed && !comparison.differs);
    assert_string_equal(result.failed_check, "tail");
}

static void a_resume_keeps_the_guard_that_it_finds(void **state) {
    (void)state;
    tuning.guard_bits = 256;
    interrupt_in("divide");
    tuning.guard_bits = 32;
    assert_true(assert_finishes().resumed);

    request.digits = 761; /* six 9s follow */
    tuning.guard_bits = 1;
    assert_false(assert_finishes().resumed);
}

static milu_status refuse(void *self, const struct digits_result *result) {
    (void)self, (void)result;
    return MILU_IO;
}

static void checkpoints_outlive_a_failure_to_finish_the_output(void **state) {
    (void)state;
    struct comparison comparison;
    comparison_init(&comparison, expected, true);
    comparison.sink.finish = refuse;
    assert_int_equal(
        digits_compute(&context, &(struct digits_result){0}, &request, &comparison.sink), MILU_IO);
    assert_true(assert_finishes().resumed);
}

static struct bbp_extraction scratch = {.scratch = {.count = 1, .paths = {"scratch"}}};

static milu_status extract(void) {
    struct sum_job job;
    char hex[BBP_COUNT_MAX + 1];
    TRY(bbp_plan(&context, &job, 3708, 16));
    TRY(bbp_extract(&context, hex, &job, &scratch));
    return strcmp(hex, "6ffeafe28ed61ee7") == 0 ? MILU_OK : MILU_WRONG;
}

static void a_killed_extraction_is_resumed(void **state) {
    (void)state;
    int resumes = 0;
    for (uint64_t call = 0; killed_at(call, extract); call += 5) {
        assert_int_equal(extract(), MILU_OK);
        assert_int_equal(spill_count_files("scratch"), 0);
        resumes += scratch.resumed;
    }
    assert_true(resumes > 10);
}

static void a_manifest_reads_back_and_shows_any_change(void **state) {
    (void)state;
    struct manifest written = {.job = "digits 5 base 10",
                               .step = "pi",
                               .numbers = 1,
                               .number = {{"pi", 5, 77, UINT64_MAX, true}}};
    manifest_add(&written, "limbs", UINT64_MAX);
    char text[MANIFEST_BYTES_MAX];
    size_t bytes = manifest_print(text, &written);
    struct manifest read;
    assert_int_equal(manifest_parse(&read, text, bytes), MANIFEST_SOUND);
    assert_memory_equal(&read, &written, sizeof read);
    for (size_t i = 0; i < bytes; i++) {
        assert_int_equal(manifest_parse(&read, text, i), MANIFEST_DAMAGED);
        text[i] ^= 2;
        assert_int_equal(manifest_parse(&read, text, bytes), MANIFEST_DAMAGED);
        text[i] ^= 2;
    }
}

/* Sizes from a manifest are used as they stand, so they must be those of the job. */
static void an_intact_manifest_of_the_wrong_shape_is_passed_over(void **state) {
    (void)state;
    struct manifest manifest = {.job = "digits 12000 base 10", .step = "root"};
    manifest_add(&manifest, "guard_bits", 32);
    manifest_add(&manifest, "limbs", run_limbs(&request, 32));
    char text[MANIFEST_BYTES_MAX];
    manifest_print(text, &manifest);
    folder_write("scratch/" SCRATCH_CURRENT, text);
    assert_int_equal(assert_finishes().damaged_checkpoints, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_of_a_job(a_kill_before_any_change_to_the_folder_is_resumed),
        test_of_a_job(a_kill_of_a_striped_run_is_resumed),
        test_of_a_job(a_resume_may_use_another_engine),
        test_of_a_job(kills_of_a_small_card_are_resumed),
        test_of_a_job(damage_to_any_one_file_costs_at_most_a_step),
        test_of_a_job(damage_to_a_shared_file_costs_both),
        test_of_a_job(any_fault_counts_once),
        test_of_a_job(every_constant_resumes_after_any_kill),
        test_of_a_job(a_folder_belongs_to_one_constant),
        test_of_a_job(unchecked_work_without_bbp_is_refused_by_a_checked_run),
        test_of_a_job(unchecked_work_is_checked_when_resumed),
        test_of_a_job(a_resume_keeps_the_guard_that_it_finds),
        test_of_a_job(checkpoints_outlive_a_failure_to_finish_the_output),
        test_of_a_job(a_killed_extraction_is_resumed),
        test_of_a_job(a_manifest_reads_back_and_shows_any_change),
        test_of_a_job(an_intact_manifest_of_the_wrong_shape_is_passed_over),
    };
    expected = oracle_digits(&constant_pi, DIGITS, 10);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(expected);
    return failures;
}
