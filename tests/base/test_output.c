#include "base/output_steps.h"

static void a_file_appears_only_when_committed(void **state) {
    (void)state;
    struct output output;
    folder_write("file", "old");
    begin(&output, "file", "abandoned");
    folder_assert_holds("file", "old");
    output_clear(&output);
    assert_only_old_file_remains();

    begin(&output, "file", "cancelled");
    context_cancel(&context);
    assert_int_equal(output_commit(&context, &output), MILU_CANCELLED);
    output_clear(&output);
    assert_only_old_file_remains();

    write_whole("file", "new");
    folder_assert_holds("file", "new");
    assert_no_partial_file();
}

static void rewinding_forgets(void **state) {
    (void)state;
    struct output output;
    begin(&output, "file", "a long mistake");
    assert_int_equal(output_rewind(&context, &output), MILU_OK);
    assert_int_equal(output_write(&context, &output, "new", 3), MILU_OK);
    finish(&output);
    folder_assert_holds("file", "new");
}

static void a_second_writer_is_refused(void **state) {
    (void)state;
    struct output first;
    struct output second;
    begin(&first, "file", "first");
    assert_int_equal(output_init(&context, &second, "./file", 0), MILU_IO);
    assert_non_null(strstr(context.message, "another run"));
    finish(&first);
    folder_assert_holds("file", "first");
}

static void a_killed_run_leaves_nothing_in_the_way(void **state) {
    (void)state;
    folder_write("file.partial", "stale and long");
    write_whole("file", "new");
    folder_assert_holds("file", "new");
    assert_no_partial_file();
}

static void room_is_counted(void **state) {
    (void)state;
    struct output output;
    context_init(&context);
    folder_write("file", "old");
    assert_int_equal(output_probe(&context, "file", 100), MILU_OK);
    assert_int_equal(output_probe(&context, "/dev/null", UINT64_MAX), MILU_OK);
    assert_int_equal(output_probe(&context, "file", UINT64_MAX), MILU_NO_MEMORY);
    assert_int_equal(output_init(&context, &output, "file", UINT64_MAX), MILU_NO_MEMORY);
    assert_only_old_file_remains();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_in_folder(a_file_appears_only_when_committed),
        test_in_folder(rewinding_forgets),
        test_in_folder(a_second_writer_is_refused),
        test_in_folder(a_killed_run_leaves_nothing_in_the_way),
        test_in_folder(room_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
