/* Which checkpoints are saved, and those that a thread writes. The tests set the writer's clock. */
#include <string.h>

#include "base/os/clock.h"
#include "engine/number.h"
#include "support/attempt.h"
#include "support/folder.h"
#include "support/mishap.h"

enum { LIMBS = 5000 };

static struct context context;
static struct store *store;
static struct checkpoint *checkpoint;
static struct checkpoint_writer *writer;
static struct engine *engine;
static struct number *number;

static bool any(const void *self, const struct manifest *manifest) {
    (void)self, (void)manifest;
    return true;
}

static void open_all(uint64_t parts, uint64_t snapshot_limbs) {
    context_init(&context);
    struct store_setup files = {&context, folders_one("scratch"),
                                .transfer_bytes = store_transfer_bytes(0)};
    struct engine_setup setup = {&context, tuning_default(context.isa), 64, .capacity = 1 << 20};
    unsigned damaged = 0;
    assert_int_equal(store_open(&store, &files), MILU_OK);
    assert_int_equal(checkpoint_open(&checkpoint, &damaged, store,
                                     &(struct checkpoint_job){"test", .usable = any}),
                     MILU_OK);
    assert_int_equal(damaged, 0);
    assert_int_equal(backend_of(DEVICE_CPU)->open(&engine, &setup), MILU_OK);
    assert_int_equal(
        checkpoint_writer_open(&writer, checkpoint, engine, NULL, parts, snapshot_limbs), MILU_OK);
    number = number_create(engine, LIMBS);
}

static void close_all(void) {
    engine_close(engine);
    checkpoint_writer_close(writer);
    checkpoint_finish(checkpoint, false);
}

/* Offers a number whose residue is said to be `claimed`, and then overwrites it. */
static milu_status offer_as(uint64_t value, uint64_t claimed) {
    number_sum_into(engine, number, addend_word(value, 0), addend_word(0, 0));
    milu_status status =
        checkpoint_writer_offer(writer, &(struct manifest){.step = "step"}, engine,
                                &(struct checkpoint_number){"x", number, claimed, false}, 1);
    number_sum_into(engine, number, addend_word(99, 7), addend_word(0, 0));
    return status;
}

static void offer(uint64_t value) {
    assert_int_equal(offer_as(value, value), MILU_OK);
}

/* What a later run would find; 0 for nothing. */
static uint64_t saved_value(void) {
    checkpoint_writer_stop(writer, true);
    close_all();
    open_all(0, 0);
    uint64_t value = 0;
    if (checkpoint_latest(checkpoint))
        value = number_limb(engine, checkpoint_load(checkpoint, engine, "x", &(uint64_t){0}), 0);
    close_all();
    return value;
}

/* A run of 1,000 s has 100 s for checkpoints, of which 60 are spent. */
static void a_checkpoint_past_the_share_is_passed_over(void **state) {
    (void)state;
    for (uint64_t seconds = 30; seconds <= 50; seconds += 20) {
        open_all(10, 0);
        writer->started = clock_seconds() - 1000;
        writer->spent = 60;
        writer->limb_seconds = (double)seconds / LIMBS;
        offer(seconds);
        assert_true(seconds == 30 ? writer->spent > 60 : writer->spent == 60);
        assert_int_equal(saved_value(), 30);
    }
}

static void a_snapshot_keeps_the_number_as_it_was(void **state) {
    (void)state;
    open_all(0, LIMBS);
    for (uint64_t value = 1; value <= 3; value++) {
        offer(value);
        assert_true(writer->writing);
    }
    assert_int_equal(saved_value(), 3);
    assert_int_equal(spill_count_files("scratch"), 4);
    assert_false(mishap_saw_unsynced());
}

static void a_changed_number_is_not_saved(void **state) {
    (void)state;
    open_all(0, LIMBS);
    offer(1);
    assert_int_equal(offer_as(2, 3), MILU_WRONG);
    assert_int_equal(saved_value(), 1);
}

static void the_threads_failure_comes_with_the_next_offer(void **state) {
    (void)state;
    open_all(0, LIMBS);
    offer(1);
    checkpoint_writer_stop(writer, true);
    mishap_arm(MISHAP_FULL, 1);
    offer(2);
    assert_int_equal(offer_as(3, 3), MILU_NO_MEMORY);
    assert_non_null(strstr(context.message, "scratch/milu-"));
    mishap_disarm();
    assert_int_equal(saved_value(), 1);
    assert_int_equal(spill_count_files("scratch"), 2);
}

static void an_unwanted_checkpoint_is_whole_or_gone(void **state) {
    (void)state;
    open_all(0, LIMBS);
    offer(1);
    checkpoint_writer_stop(writer, false);
    int files = spill_count_files("scratch") - 1; /* less the lock */
    assert_int_equal(files, 2 * saved_value());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_checkpoint_past_the_share_is_passed_over),
        test_in_folder(a_snapshot_keeps_the_number_as_it_was),
        test_in_folder(a_changed_number_is_not_saved),
        test_in_folder(the_threads_failure_comes_with_the_next_offer),
        test_in_folder(an_unwanted_checkpoint_is_whole_or_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
