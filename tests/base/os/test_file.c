#include <errno.h>
#include <stdlib.h>

#include "base/os/file_system.h"
#include "base/os/path.h"
#include "base/os/thread.h"
#include "support/folder.h"

static void paths_come_apart(void **state) {
    (void)state;
    assert_string_equal(path_name("a/b/c"), "c");
    assert_string_equal(path_name("a/"), "");
    assert_string_equal(path_folder("a/b/c").text, "a/b/.");
    assert_string_equal(path_folder("c").text, ".");
    assert_string_equal(path_parent("a/b/").text, "a");
    assert_string_equal(path_parent("a/").text, ".");
    assert_string_equal(path_parent("a//b//").text, "a");
    assert_string_equal(path_parent("/a").text, "/");
    assert_string_equal(path_parent("/").text, "/");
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

static int open_new(int folder, const char *path) {
    int file;
    assert_int_equal(file_open(&file, folder, path, FILE_READ | FILE_WRITE | FILE_NEW), 0);
    return file;
}

static void a_locked_file_can_be_read_and_renamed_over_another(void **state) {
    (void)state;
    int file = open_new(FOLDER_WORKING, "new");
    folder_write("old", "old");
    assert_int_equal(file_write_at(file, "a\n\x1a", 3, 0), 0);
    assert_true(file_lock(file, FOLDER_WORKING, "new"));
    assert_int_equal(path_rename(FOLDER_WORKING, "new", "old"), 0);
    folder_assert_holds("old", "a\n\x1a");
    assert_int_equal(path_remove(FOLDER_WORKING, "new"), ENOENT);
    file_close(file);
}

static void a_folder_has_one_lock(void **state) {
    (void)state;
    int first, second;
    folder_write("work/a", "");
    assert_int_equal(file_open(&first, FOLDER_WORKING, "work/a", FILE_FOLDER), ENOTDIR);
    assert_int_equal(file_open(&first, FOLDER_WORKING, "work", FILE_FOLDER), 0);
    assert_int_equal(file_open(&second, FOLDER_WORKING, "work/.", FILE_FOLDER), 0);
    assert_true(file_lock(first, FOLDER_WORKING, "work"));
    assert_false(file_lock(second, FOLDER_WORKING, "work"));
    assert_int_equal(path_rename(first, "a", "b"), 0);
    assert_int_equal(file_sync(first), 0);
    file_close(first);
    assert_true(file_lock(second, FOLDER_WORKING, "work"));
    file_close(second);
}

static void offsets_pass_4_gib(void **state) {
    (void)state;
    const uint64_t far = (UINT64_C(5) << 30) + 1;
    struct context context;
    context_init(&context);
    struct file_info info;
    char bytes[4];
    uint64_t count;
    int file = open_new(FOLDER_WORKING, "large");
    assert_int_equal(file_reserve(file, 1), 0); /* which makes it sparse on Windows */
    assert_int_equal(file_resize(file, far + 4), 0);
    assert_int_equal(file_write_at(file, "near", 4, (uint32_t)far), 0);
    assert_int_equal(file_write_at(file, "far!", 4, far), 0);
    assert_int_equal(file_read_at(file, bytes, 4, (uint32_t)far), 0);
    assert_memory_equal(bytes, "near", 4);
    assert_int_equal(file_seek(file, far), 0);
    assert_int_equal(file_read(&context, file, bytes, 4, &count), 0);
    assert_memory_equal(bytes, "far!", 4);
    assert_int_equal(file_tell(file, &count), 0);
    assert_int_equal(count, far + 4);
    assert_int_equal(file_read(&context, file, bytes, 4, &count), 0);
    assert_int_equal(count, 0);
    assert_int_equal(file_info_at(&info, "large"), 0);
    assert_int_equal(info.bytes, far + 4);
    file_close(file);
}

enum { WRITERS = 4, RECORDS = 200 };

struct writer {
    struct thread thread;
    int file;
    uint64_t first, failures;
};

static void *write_and_read_back(void *self) {
    struct writer *writer = self;
    for (uint64_t i = writer->first, found; i < RECORDS; i += WRITERS)
        writer->failures += file_write_at(writer->file, &i, sizeof i, i * sizeof i) ||
                            file_read_at(writer->file, &found, sizeof i, i * sizeof i) ||
                            found != i;
    return NULL;
}

static void threads_share_a_file(void **state) {
    (void)state;
    struct writer writers[WRITERS];
    uint64_t records[RECORDS];
    int file = open_new(FOLDER_WORKING, "file");
    for (unsigned i = 0; i < WRITERS; i++) {
        writers[i] = (struct writer){.file = file, .first = i};
        assert_int_equal(thread_try_start(&writers[i].thread, THREAD_STACK_SMALL,
                                          write_and_read_back, &writers[i]),
                         0);
    }
    for (unsigned i = 0; i < WRITERS; i++) {
        thread_join(&writers[i].thread);
        assert_int_equal(writers[i].failures, 0);
    }
    assert_int_equal(file_read_at(file, records, sizeof records, 0), 0);
    for (unsigned i = 0; i < RECORDS; i++)
        assert_int_equal(records[i], i);
    file_close(file);
}

static void keep_name(void *kept, const char *name) {
    *(struct path *)kept = path_format("%s", name);
}

/* Windows' classic limit is 260 characters. The last character takes two units of UTF-16. */
static void names_may_be_long_and_in_any_script(void **state) {
    (void)state;
    static const char name[] = "π 圆周率 é 𝜋";
    struct path path = {"."}, listed = {""};
    for (int depth = 0; depth < 6; depth++) {
        path = path_format("%s/%s%040d", path.text, name, depth);
        assert_int_equal(folder_create(path.text), 0);
    }
    int folder;
    struct file_system disk = {0};
    assert_int_equal(file_open(&folder, FOLDER_WORKING, path.text, FILE_FOLDER), 0);
    file_close(open_new(folder, "draft"));
    assert_int_equal(path_rename(folder, "draft", name), 0);
    assert_int_equal(folder_list(path.text, keep_name, &listed), 0);
    assert_string_equal(listed.text, name);
    assert_int_equal(file_system_of_path(&disk, path.text), 0);
    assert_true(disk.free_bytes > 0);
    FILE *stream = fopen(path_format("%s/%s", path.text, name).text, "re");
    assert_non_null(stream);
    assert_int_equal(path_remove(folder, name), 0);
    fclose(stream);
    file_close(folder);
}

static void a_memory_stream_keeps_every_byte(void **state) {
    (void)state;
    char *text;
    size_t bytes;
    FILE *stream = open_memstream(&text, &bytes);
    assert_non_null(stream);
    fprintf(stream, "%zu\n", (size_t)1);
    assert_int_equal(fflush(stream), 0);
    assert_string_equal(text, "1\n");
    fprintf(stream, "%c\x1a.", 0);
    assert_int_equal(fclose(stream), 0);
    assert_int_equal(bytes, 5);
    assert_memory_equal(text, "1\n\0\x1a.", 6);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_come_apart),
        test_in_folder(a_path_that_was_cut_names_nothing),
        test_in_folder(a_file_that_ends_early_is_damaged),
        test_in_folder(a_lock_needs_the_file_free_and_still_named),
        test_in_folder(a_folder_can_be_emptied_while_it_is_listed),
        test_in_folder(a_locked_file_can_be_read_and_renamed_over_another),
        test_in_folder(a_folder_has_one_lock),
        test_in_folder(offsets_pass_4_gib),
        test_in_folder(threads_share_a_file),
        test_in_folder(names_may_be_long_and_in_any_script),
        cmocka_unit_test(a_memory_stream_keeps_every_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
