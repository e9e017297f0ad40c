#include <errno.h>
#include <stdlib.h>

#include "base/os/path.h"
#include "support/folder.h"

static void paths_come_apart(void **state) {
    (void)state;
    assert_string_equal(path_name("a/b/c"), "c");
    assert_string_equal(path_name("a/"), "");
    assert_string_equal(path_folder("a/b/c").text, "a/b/.");
    assert_string_equal(path_folder("c").text, ".");
    assert_string_equal(path_parent("a/b/").text, "a");
    assert_string_equal(path_parent("a/").text, ".");
}

/* Cut to fit, "./././.../name" would be the working folder itself. */
static void a_path_that_was_cut_names_nothing(void **state) {
    (void)state;
    struct path path = {""};
    for (int i = 0; i < PATH_BYTES; i++)
        path = path_format("%s./", path.text);
    assert_int_equal(file_info_at(&(struct file_info){0}, path.text), ENAMETOOLONG);
}

static void a_file_that_ends_early_is_damaged(void **state) {
    (void)state;
    int file;
    char bytes[4];
    assert_int_equal(file_open(&file, FOLDER_WORKING, "file", FILE_READ), ENOENT);
    assert_int_equal(file, FILE_NONE);
    assert_int_equal(file_open_temporary(&file, "."), 0);
    assert_int_equal(file_write_at(file, "abcdef", 6, 0), 0);
    assert_int_equal(file_read_at(file, bytes, 4, 2), 0);
    assert_memory_equal(bytes, "cdef", 4);
    assert_int_equal(file_read_at(file, bytes, 4, 3), EBADMSG);
    char *text;
    uint64_t length;
    assert_int_equal(file_read_text(file, &text, &length, 5), 0);
    assert_string_equal(text, "abcde");
    free(text);
    file_close(file);
}

static void a_lock_needs_the_file_free_and_still_named(void **state) {
    (void)state;
    int first, second;
    assert_int_equal(file_open(&first, FOLDER_WORKING, "lock", FILE_WRITE | FILE_NEW), 0);
    assert_int_equal(file_open(&second, FOLDER_WORKING, "lock", FILE_WRITE | FILE_NEW), EEXIST);
    assert_int_equal(file_open(&second, FOLDER_WORKING, "lock", FILE_WRITE), 0);
    assert_true(file_lock(first, FOLDER_WORKING, "lock"));
    assert_false(file_lock(second, FOLDER_WORKING, "lock"));
    assert_int_equal(path_remove(FOLDER_WORKING, "lock"), 0);
    file_close(first);
    folder_write("lock", "");
    assert_false(file_lock(second, FOLDER_WORKING, "lock"));
    file_close(second);
}

static void remove_from_work(void *count, const char *name) {
    assert_int_equal(path_remove(FOLDER_WORKING, path_format("work/%s", name).text), 0);
    ++*(int *)count;
}

static void a_folder_can_be_emptied_while_it_is_listed(void **state) {
    (void)state;
    int count = 0;
    assert_int_equal(folder_list("work", remove_from_work, &count), ENOENT);
    folder_write("work/a", "");
    folder_write("work/.b", "");
    assert_int_equal(folder_create("work"), 0);
    assert_int_not_equal(folder_remove("work"), 0);
    assert_int_equal(folder_list("work", remove_from_work, &count), 0);
    assert_int_equal(count, 2);
    assert_int_equal(folder_remove("work"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_come_apart),
        test_in_folder(a_path_that_was_cut_names_nothing),
        test_in_folder(a_file_that_ends_early_is_damaged),
        test_in_folder(a_lock_needs_the_file_free_and_still_named),
        test_in_folder(a_folder_can_be_emptied_while_it_is_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
