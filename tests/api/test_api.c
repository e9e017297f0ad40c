/* Options, digits, positions, estimates and devices, through milu.h. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "api_support.h"
#include "support/folder.h"
#include "support/oracle.h"

enum { COUNT = 60000 };
static char *expected; /* COUNT decimals */

struct collector {
    char text[COUNT + 3];
    size_t length, most;
};

static int collect(void *self, const char *text, size_t length) {
    struct collector *collector = self;
    if (collector->length + length > collector->most)
        return 1;
    memcpy(collector->text + collector->length, text, length);
    collector->length += length;
    return 0;
}

static bool is_pi(const char *text, size_t count) {
    return strlen(text) == count + 2 && memcmp(text, "3.", 2) == 0 &&
           memcmp(text + 2, expected, count) == 0;
}

static void test_buffer(void **state) {
    (void)state;
    static char text[COUNT + 3];
    milu_context *context = milu_create();
    assert_null(milu_fact(context, "hash61"));
    for (size_t count = 1; count <= COUNT; count *= 10) {
        assert_succeeds(context, milu_digits(context, text, count + 3, count));
        assert_true(is_pi(text, count));
        if (count == 1000)
            assert_string_equal(milu_fact(context, "hash61"), "989907357433747996");
    }
    assert_string_equal(milu_fact(context, "device"), "cpu");
    assert_fails(context, milu_digits(context, text, 12, 10), MILU_INVALID, "at least 13");
    assert_string_equal(text, "");
    assert_null(milu_fact(context, "hash61"));
    assert_fails(context, milu_digits(context, text, 9, 0), MILU_INVALID, "ask for 1 to");
    assert_fails(context, milu_digits(context, text, 9, UINT64_MAX - 1), MILU_INVALID, "1 to");
    assert_fails(context, milu_digits(context, NULL, 9, 1), MILU_INVALID, "NULL");
    milu_destroy(context);
}

static void test_options(void **state) {
    (void)state;
    char text[16];
    char base[] = "16";
    milu_context *context = CONTEXT_WITH("base", base, "threads", "3", "device", "cpu");
    base[1] = '0';
    assert_fails(context, milu_set(context, "base", "7"), MILU_INVALID, "10|16");
    assert_fails(context, milu_set(context, "threads", "0"), MILU_INVALID, "too small");
    assert_fails(context, milu_set(context, "grid", "4"), MILU_INVALID, "GPU");
    assert_fails(context, milu_set(context, "json", "1"), MILU_INVALID, "gpu-memory");
    assert_fails(context, milu_set(context, "scratch", ""), MILU_INVALID, "empty");
    assert_fails(context, milu_set(context, NULL, "1"), MILU_INVALID, "NULL");
    assert_succeeds(context, milu_set(context, "isa", "portable"));
    assert_succeeds(context, milu_digits(context, text, sizeof text, 8));
    assert_string_equal(text, "3.243f6a88");
    assert_succeeds(context, milu_set(context, "base", NULL));
    assert_succeeds(context, milu_digits(context, text, sizeof text, 8));
    assert_string_equal(text, "3.14159265");
    assert_succeeds(context, milu_set(context, "memory", "1KiB"));
    assert_fails(context, milu_digits(context, text, sizeof text, 8), MILU_NO_MEMORY, "allowed");
    assert_succeeds(context, milu_set(context, "device", "gpu:9999"));
    assert_int_equal(milu_digits(context, text, sizeof text, 8), MILU_DEVICE);
    milu_destroy(context);
}

static void test_file(void **state) {
    (void)state;
    milu_context *context = CONTEXT_WITH("inject-fault", "write");
    assert_succeeds(context, milu_digits_to_file(context, "pi.txt", 10));
    folder_assert_holds("pi.txt", "3.1415926535");
    assert_string_equal(milu_fact(context, "faults"), "1");
    milu_cancel(context);
    assert_int_equal(milu_digits_to_file(context, "pi.txt", 20), MILU_CANCELLED);
    milu_resume(context);
    assert_int_equal(milu_digits_to_file(context, "no/pi.txt", 20), MILU_IO);
    assert_int_equal(milu_digits_to_file(context, "pi.txt", DIGITS_MAX), MILU_NO_MEMORY);
    folder_assert_holds("pi.txt", "3.1415926535");
    assert_false(folder_has("pi.txt.partial"));
    milu_destroy(context);
}

static void test_callback(void **state) {
    (void)state;
    static struct collector collector = {.most = COUNT + 2};
    milu_context *context = milu_create();
    assert_succeeds(context, milu_digits_to_callback(context, collect, &collector, COUNT));
    assert_true(is_pi(collector.text, COUNT));
    assert_fails(context, milu_digits_to_callback(context, collect, &collector, 9), MILU_CLOSED,
                 "callback");
    assert_int_equal(milu_digits_to_callback(context, NULL, NULL, 9), MILU_INVALID);
    milu_destroy(context);
}

struct watcher {
    milu_context *context;
    double cancel_from, done;
};

static void watch(void *self, const char *phase, double done) {
    struct watcher *watcher = self;
    assert_true(*phase && done >= watcher->done && done <= 1);
    watcher->done = done;
    if (done >= watcher->cancel_from)
        milu_cancel(watcher->context);
}

static void test_progress_and_cancellation(void **state) {
    (void)state;
    static char text[COUNT + 3];
    struct watcher watcher = {milu_create(), 0.5, 0};
    milu_context *context = watcher.context;
    milu_on_progress(context, watch, &watcher);
    assert_int_equal(milu_digits(context, text, sizeof text, COUNT), MILU_CANCELLED);
    assert_string_equal(text, "");
    assert_int_equal(milu_at(context, text, sizeof text, 1, 1), MILU_CANCELLED);
    milu_resume(context);
    watcher = (struct watcher){context, 2, 0};
    assert_succeeds(context, milu_digits(context, text, sizeof text, COUNT));
    assert_true(is_pi(text, COUNT) && watcher.done > 0.9);
    milu_destroy(context);
}

static void test_resume_from_scratch(void **state) {
    (void)state;
    static char text[COUNT + 3];
    struct watcher watcher = {CONTEXT_WITH("scratch", "scratch"), 0.9, 0};
    milu_context *context = watcher.context;
    milu_on_progress(context, watch, &watcher);
    assert_int_equal(milu_digits(context, text, sizeof text, COUNT), MILU_CANCELLED);
    milu_on_progress(context, NULL, NULL);
    milu_resume(context);
    assert_succeeds(context, milu_digits(context, text, sizeof text, COUNT));
    assert_true(is_pi(text, COUNT));
    assert_string_equal(milu_fact(context, "resumed"), "1");
    milu_destroy(context);
}

static void test_several_scratch_folders(void **state) {
    (void)state;
    static char text[COUNT + 3];
    struct watcher watcher = {CONTEXT_WITH("scratch", "a", "add-scratch", "b"), 0.9, 0};
    milu_context *context = watcher.context;
    milu_on_progress(context, watch, &watcher);
    assert_int_equal(milu_digits(context, text, sizeof text, COUNT), MILU_CANCELLED);
    milu_on_progress(context, NULL, NULL);
    milu_resume(context);
    assert_succeeds(context, milu_set(context, "scratch", "a"));
    assert_fails(context, milu_digits(context, text, sizeof text, COUNT), MILU_IO, "b is missing");
    for (int i = 1; i < 16; i++)
        assert_succeeds(context, milu_set(context, "add-scratch", "b"));
    assert_fails(context, milu_set(context, "add-scratch", "c"), MILU_INVALID, "16");
    assert_succeeds(context, milu_digits(context, text, sizeof text, COUNT));
    assert_true(is_pi(text, COUNT));
    assert_string_equal(milu_fact(context, "resumed"), "1");
    milu_destroy(context);
}

static void test_at_and_estimate(void **state) {
    (void)state;
    char hex[17];
    double value;
    double again;
    milu_context *context = milu_create();
    assert_succeeds(context, milu_at(context, hex, sizeof hex, 722, 16));
    assert_string_equal(hex, "e0b4482a48420046");
    assert_fails(context, milu_at(context, hex, 16, 1, 16), MILU_INVALID, "at least 17");
    assert_fails(context, milu_at(context, hex, 17, 1, (UINT64_C(1) << 32) + 1), MILU_INVALID,
                 "256");
    assert_int_equal(milu_at(context, hex, sizeof hex, 0, 1), MILU_INVALID);

    assert_succeeds(context, milu_estimate(context, &value, "halton", 16000));
    assert_true(value == 3.1425);
    assert_succeeds(context, milu_estimate(context, &value, "leibniz", 1));
    assert_true(value == 4);
    assert_int_equal(strspn(milu_fact(context, "sum"), "01"), 48); /* one term, of 1 */
    assert_succeeds(context, milu_estimate(context, &value, "montecarlo", 99999));
    assert_succeeds(context, milu_set(context, "seed", "7"));
    assert_succeeds(context, milu_estimate(context, &again, "montecarlo", 99999));
    assert_true(value != again);
    assert_fails(context, milu_estimate(context, &value, "guess", 1), MILU_INVALID, "leibniz");
    assert_int_equal(milu_estimate(context, &value, "midpoint", 0), MILU_INVALID);
    milu_destroy(context);
}

static void test_devices(void **state) {
    (void)state;
    milu_device devices[64];
    size_t count = 0;
    size_t again = 0;
    milu_context *context = milu_create();
    assert_succeeds(context, milu_devices(context, NULL, 0, &count));
    assert_succeeds(context, milu_devices(context, devices, 64, &again));
    assert_true(count >= 1 && count == again);
    assert_string_equal(devices[0].id, "cpu");
    for (size_t i = 0; i < count && i < 64; i++) {
        assert_true(devices[i].name[0] && devices[i].memory_bytes && devices[i].processors);
        assert_succeeds(context, milu_set(context, "device", devices[i].id));
    }
    assert_int_equal(milu_devices(context, NULL, 1, &count), MILU_INVALID);
    assert_string_equal(milu_status_text((milu_status)99), "unknown status");
    milu_destroy(context);
}

struct racer {
    milu_context *context;
    pthread_barrier_t *start;
    size_t count;
    int right;
    char text[COUNT + 3];
};

enum { LAPS = 6 };

static void *race(void *self) {
    struct racer *racer = self;
    for (int lap = 0; lap < scaled(2, LAPS); lap++) {
        pthread_barrier_wait(racer->start);
        racer->right +=
            milu_digits(racer->context, racer->text, sizeof racer->text, racer->count) == MILU_OK &&
            is_pi(racer->text, racer->count);
    }
    return NULL;
}

/* The third is cancelled, which must not reach the others. */
static void test_contexts_at_once(void **state) {
    (void)state;
    static struct racer racers[3];
    pthread_t threads[3];
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, 3);
    for (size_t i = 0; i < 3; i++)
        racers[i] = (struct racer){CONTEXT_WITH("threads", "2"), &start, COUNT - 777 * i, 0, ""};
    milu_cancel(racers[2].context);
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, race, &racers[i]), 0);
    for (size_t i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(racers[i].right, i < 2 ? scaled(2, LAPS) : 0);
        milu_destroy(racers[i].context);
    }
    pthread_barrier_destroy(&start);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_buffer),
        cmocka_unit_test(test_options),
        test_in_folder(test_file),
        cmocka_unit_test(test_callback),
        cmocka_unit_test(test_progress_and_cancellation),
        test_in_folder(test_resume_from_scratch),
        test_in_folder(test_several_scratch_folders),
        cmocka_unit_test(test_at_and_estimate),
        cmocka_unit_test(test_devices),
        cmocka_unit_test(test_contexts_at_once),
    };
    expected = oracle_digits(&constant_pi, COUNT, 10);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(expected);
    return failures;
}
