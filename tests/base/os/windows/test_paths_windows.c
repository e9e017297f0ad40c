#include "base/os/windows/win32.h"
#include "base/output_steps.h"
#include "store/scratch_files.h"

static void assert_becomes(const char *path, const wchar_t *expected) {
    struct wide_path wide;
    assert_int_equal(wide_path_make(&wide, FOLDER_WORKING, path), 0);
    assert_memory_equal(wide.text, expected, (wcslen(expected) + 1) * sizeof *expected);
}

static void paths_get_the_prefix_for_long_ones(void **state) {
    (void)state;
    assert_becomes("C:/a\\..\\π/.", L"\\\\?\\C:\\π");
    assert_becomes("D:", L"\\\\?\\D:\\");
    assert_becomes("//server/share/a", L"\\\\?\\UNC\\server\\share\\a");
    assert_becomes("\\\\?\\C:\\a", L"\\\\?\\C:\\a");
    assert_becomes("\\\\?\\C:\\.", L"\\\\?\\C:\\");
    assert_becomes("/dev/null", L"\\\\.\\NUL");
    assert_string_equal(wide_path_text(L"\\\\?\\UNC\\server\\share").text, "\\\\server\\share");
    assert_string_equal(wide_path_text(L"\\\\?\\C:\\π").text, "C:\\π");
}

static void a_drive_and_either_separator_end_a_folder(void **state) {
    (void)state;
    assert_string_equal(path_name("a/b\\c"), "c");
    assert_string_equal(path_name("C:c"), "c");
    assert_string_equal(path_folder("C:c").text, "C:.");
    assert_string_equal(path_parent("C:\\a\\").text, "C:\\");
    assert_string_equal(path_parent("C:\\a\\b").text, "C:\\a");
}

static void case_makes_no_other_file(void **state) {
    (void)state;
    assert_true(output_collides("é.txt", "É.TXT"));
    assert_true(output_collides("file", "FILE.Partial"));
    assert_false(output_collides("file", "other"));
    assert_true(path_is_same("new\\", "NEW"));
    assert_true(scratch_owns_name("MILU.Checkpoint"));
}

static void impossible_names_are_refused_before_any_work(void **state) {
    (void)state;
    context_init(&context);
    assert_int_equal(output_probe(&context, "what?", 0), MILU_IO);
    assert_int_equal(output_probe(&context, "file:stream", 0), MILU_IO);
    assert_int_equal(output_probe(&context, "file.", 0), MILU_IO);
    assert_int_equal(output_probe(&context, "file ", 0), MILU_IO);
    assert_int_equal(output_probe(&context, "nul.txt", 0), MILU_IO);
    assert_int_equal(output_probe(&context, "\xff", 0), MILU_IO);
    assert_non_null(strstr(context.message, "Not a valid file name"));
    write_whole("nul", "gone");
}

/* As fopen does in other programs. */
static HANDLE hold_file(void) {
    return CreateFileW(L"file", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                       OPEN_EXISTING, 0, NULL);
}

static void a_file_that_another_program_holds_is_left_alone(void **state) {
    (void)state;
    folder_write("file", "old");
    HANDLE held = hold_file();
    context_init(&context);
    assert_int_equal(output_probe(&context, "file", 0), MILU_IO);
    assert_non_null(strstr(context.message, "In use by another program"));
    CloseHandle(held);
    assert_only_old_file_remains();
}

static void a_file_that_is_opened_during_the_work_costs_no_work(void **state) {
    (void)state;
    struct output output;
    folder_write("file", "old");
    begin(&output, "file", "new");
    HANDLE held = hold_file();
    assert_int_equal(output_commit(&context, &output), MILU_IO);
    assert_non_null(strstr(context.message, "complete, as file.partial"));
    output_clear(&output);
    CloseHandle(held);
    folder_assert_holds("file", "old");
    folder_assert_holds("file.partial", "new");
}

static DWORD WINAPI let_go_soon(void *handle) {
    Sleep(30);
    return CloseHandle(handle);
}

static void a_rename_outwaits_a_virus_scanner(void **state) {
    (void)state;
    folder_write("file", "old");
    folder_write("draft", "new");
    CloseHandle(CreateThread(NULL, 0, let_go_soon, hold_file(), 0, NULL));
    assert_int_equal(path_rename(FOLDER_WORKING, "draft", "file"), 0);
    folder_assert_holds("file", "new");
}

static void keep_path(void *kept, const char *path) {
    struct path *paths = kept;
    *paths = path_format("%s[%s]", paths->text, path);
}

static void wildcards_are_expanded(void **state) {
    (void)state;
    struct path found = {""};
    folder_write("set/pi - 0.ycd", "");
    folder_write("set/pi - 1.ycd", "");
    folder_write("set/pi - 2.ycd.partial", "");
    assert_false(path_expand("set/*.txt", keep_path, &found));
    assert_false(path_expand("set/pi - 0.ycd", keep_path, &found));
    assert_true(path_expand("set\\*.YCD", keep_path, &found));
    assert_string_equal(found.text, "[set\\pi - 0.ycd][set\\pi - 1.ycd]");
}

static void a_batch_file_is_not_run(void **state) {
    (void)state;
    struct child child;
    context_init(&context);
    folder_write("script.bat", "");
    struct child_request request = {.words = (const char *const[]){".\\script.bat", NULL}};
    assert_int_equal(child_run(&context, &child, request), MILU_DEVICE);
    assert_non_null(strstr(context.message, "Not an .exe"));
    child_clear(&child);
    folder_write("here.exe", "");
    assert_false(path_has_program("here"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_get_the_prefix_for_long_ones),
        cmocka_unit_test(a_drive_and_either_separator_end_a_folder),
        test_in_folder(case_makes_no_other_file),
        test_in_folder(impossible_names_are_refused_before_any_work),
        test_in_folder(a_file_that_another_program_holds_is_left_alone),
        test_in_folder(a_file_that_is_opened_during_the_work_costs_no_work),
        test_in_folder(a_rename_outwaits_a_virus_scanner),
        test_in_folder(wildcards_are_expanded),
        test_in_folder(a_batch_file_is_not_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
