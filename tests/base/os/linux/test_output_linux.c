/* Output through what only Linux has: links for all users, modes, ulimit and /dev/fd. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output_steps.h"

static mode_t mode_of(const char *path) {
    struct stat file;
    return lstat(path, &file) == 0 ? file.st_mode : 0;
}

static void a_stale_partial_file_is_replaced_not_written_through(void **state) {
    (void)state;
    struct output output;
    folder_write("other", "precious");
    assert_int_equal(link("other", "file.partial"), 0);
    write_whole("file", "new");
    folder_assert_holds("file", "new");
    assert_int_equal(symlink("other", "file.partial"), 0);
    assert_int_equal(output_init(&context, &output, "file", 0), MILU_IO);
    folder_assert_holds("other", "precious");
}

static void links_are_followed(void **state) {
    (void)state;
    struct output output;
    folder_write("folder/file", "old");
    assert_int_equal(symlink("file", "folder/inner"), 0);
    assert_int_equal(symlink("folder/inner", "outer"), 0);
    write_whole("outer", "new");
    folder_assert_holds("folder/file", "new");
    assert_true(S_ISLNK(mode_of("outer")) && S_ISLNK(mode_of("folder/inner")));

    assert_int_equal(symlink("folder/future", "dangling"), 0);
    write_whole("dangling", "new");
    folder_assert_holds("folder/future", "new");

    assert_int_equal(symlink("loop", "loop"), 0);
    assert_int_equal(output_init(&context, &output, "loop", 0), MILU_IO);
}

static void permissions_are_kept(void **state) {
    (void)state;
    umask(022);
    write_whole("file", "old");
    assert_int_equal(mode_of("file") & 0777, 0644);
    assert_int_equal(chmod("file", 0660), 0);
    write_whole("file", "new");
    assert_int_equal(mode_of("file") & 0777, 0660);
}

static void running_out_of_room_loses_nothing(void **state) {
    (void)state;
    struct output output;
    struct rlimit limit;
    folder_write("file", "old");
    begin(&output, "file", "new");
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){5, limit.rlim_max});
    milu_status status = output_write(&context, &output, "too long", 8);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_int_equal(status, MILU_NO_MEMORY);
    output_clear(&output);
    assert_only_old_file_remains();
}

static void a_pipe_is_written_in_place_until_it_closes(void **state) {
    (void)state;
    int ends[2];
    char text[32];
    struct output output;
    assert_int_equal(pipe(ends), 0);
    snprintf(text, sizeof text, "/dev/fd/%d", ends[1]);
    begin(&output, text, "new");
    assert_true(output.in_place);
    assert_int_equal(read(ends[0], (char[8]){0}, 8), 3);
    close(ends[0]);
    assert_int_equal(output_write(&context, &output, "more", 4), MILU_CLOSED);
    output_clear(&output);
    close(ends[1]);
}

int main(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    const struct CMUnitTest tests[] = {
        test_in_folder(a_stale_partial_file_is_replaced_not_written_through),
        test_in_folder(links_are_followed),
        test_in_folder(permissions_are_kept),
        test_in_folder(running_out_of_room_loses_nothing),
        test_in_folder(a_pipe_is_written_in_place_until_it_closes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
