/* The children are this program again, in the role that its first argument names. */
#include <errno.h>
#include <stdlib.h>

#include "base/os/child.h"
#include "base/os/clock.h"
#include "base/os/path.h"
#include "base/os/process.h"
#include "base/os/signals.h"
#include "base/os/thread.h"
#include "support/folder.h"

#ifdef _WIN32
#include "base/os/windows/pipe_and_keys.h"
#else
#include "base/os/linux/pipe_and_keys.h"
#endif

static struct context context;
static struct path own;

static struct child run_own(const char *const *words, const char *input, double seconds) {
    struct child child;
    assert_int_equal(child_run(&context, &child,
                               (struct child_request){.words = words,
                                                      .input = input,
                                                      .limit_seconds = seconds,
                                                      .end_descendants = true}),
                     MILU_OK);
    return child;
}

#define RUN(input, seconds, ...) run_own((const char *const[]){__VA_ARGS__, NULL}, input, seconds)

static void words_and_bytes_arrive_unchanged(void **state) {
    (void)state;
    folder_write("a file that a wildcard would match", "");
    struct child child = RUN("a\r\n\x1a\nb", 60, own.text, "echo", "", "a b", "\"", "a\\", "a b\\",
                             "\\\"x\\\\\"", "*", "&|%PATH%^$x", "π 圆周率 𝜋", "\t");
    assert_string_equal(child.output, "[][a b][\"][a\\][a b\\][\\\"x\\\\\"][*][&|%PATH%^$x]"
                                      "[π 圆周率 𝜋][\t]a\r\n\x1a\nb");
    assert_string_equal(child.errors, "unset\n");
    assert_int_equal(child.code, 7);
    child_clear(&child);
}

static void env_sets_variables_and_names_a_missing_program(void **state) {
    (void)state;
    struct child child =
        RUN(NULL, 60, "env", "SETTING=old", "A=1", "SETTING=a=b", "SETTING2=2", own.text, "echo");
    assert_string_equal(child.errors, "a=b\n");
    child_clear(&child);
    child = RUN(NULL, 60, "env", "no-such-program");
    assert_int_equal(child.code, 127);
    assert_non_null(strstr(child.errors, "no-such-program"));
    child_clear(&child);
    struct child_request missing = {.words = (const char *const[]){"no-such-program", NULL}};
    assert_int_equal(child_run(&context, &child, missing), MILU_DEVICE);
    child_clear(&child);
}

static void a_child_is_stopped_at_its_limit(void **state) {
    (void)state;
    struct child child = RUN(NULL, 0.1, own.text, "sleep");
    assert_true(child.timed_out && child.seconds < 50);
    assert_int_equal(child.code, 143);
    child_clear(&child);
}

static void a_line_splits_into_words(void **state) {
    (void)state;
    struct child_words words;
    assert_true(child_split_words(&words, " run 'C:\\a b\\c' \"\" -n\"4 \"2 "));
    assert_int_equal(words.count, 4);
    assert_string_equal(words.words[1], "C:\\a b\\c");
    assert_string_equal(words.words[2], "");
    assert_string_equal(words.words[3], "-n4 2");
    child_free_words(&words);
    assert_false(child_split_words(&words, "a | b"));
    assert_false(child_split_words(&words, "a 'b"));
}

static void ctrl_c_ends_a_wait_for_a_pipe(void **state) {
    (void)state;
    static const char *const roles[] = {"stuck reading", "stuck writing", "stuck in stdio"};
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++) {
        struct child child = RUN(NULL, 20, own.text, roles[i]);
        assert_false(child.timed_out);
        assert_int_equal(child.code, 130);
        child_clear(&child);
    }
}

static void a_closed_pipe_is_an_error(void **state) {
    (void)state;
    struct child child = RUN(NULL, 60, own.text, "closed");
    assert_int_equal(child.code, 141);
    child_clear(&child);
}

static int echo(char **words) {
    for (; *words; words++)
        printf("[%s]", *words);
    for (int byte; (byte = getchar()) != EOF;)
        putchar(byte);
    const char *setting = getenv("SETTING");
    fprintf(stderr, "%s\n", setting ? setting : "unset");
    return 7;
}

static void *press_soon(void *unused) {
    clock_sleep(0.1);
    press_ctrl_c();
    return unused;
}

static int get_stuck(const char *how) {
    static char data[1 << 20];
    struct thread thread;
    join_stdout_to_stdin();
    signals_watch(&context);
    if (thread_try_start(&thread, THREAD_STACK_SMALL, press_soon, NULL) != 0)
        return 1;
    thread_detach(&thread);
    bool stopped;
    if (strcmp(how, "reading") == 0)
        stopped = file_read(&context, FILE_STDIN, data, 1, &(uint64_t){0}) == ECANCELED;
    else if (strcmp(how, "writing") == 0)
        stopped = file_write(&context, FILE_STDOUT, data, sizeof data) == ECANCELED;
    else
        stopped = getc_unlocked(stdin) == EOF && context_cancelled(&context);
    return stopped ? signals_exit_code(MILU_CANCELLED) : 1;
}

static int write_to_closed_pipe(void) {
    join_stdout_to_stdin();
    if (file_is_broken_pipe(FILE_STDOUT) || !file_has_room(FILE_STDOUT))
        return 1;
    fclose(stdin);
    signals_watch(&context);
    if (!file_is_broken_pipe(FILE_STDOUT) || file_write(&context, FILE_STDOUT, "a", 1) != EPIPE)
        return 2;
    bool failed = puts("a") == EOF || fflush(stdout) == EOF;
    return failed && file_stdio_error() == EPIPE ? signals_exit_code(MILU_CLOSED) : 3;
}

static int play(const char *role, char **words) {
    if (strcmp(role, "echo") == 0)
        return echo(words);
    if (strncmp(role, "stuck ", 6) == 0)
        return get_stuck(role + 6);
    if (strcmp(role, "closed") == 0)
        return write_to_closed_pipe();
    clock_sleep(60);
    return 0;
}

static int run(int argc, char **argv) {
    context_init(&context);
    if (argc > 1)
        return play(argv[1], argv + 2);
    const struct CMUnitTest tests[] = {
        test_in_folder(words_and_bytes_arrive_unchanged),
        cmocka_unit_test(env_sets_variables_and_names_a_missing_program),
        cmocka_unit_test(a_child_is_stopped_at_its_limit),
        cmocka_unit_test(a_line_splits_into_words),
        cmocka_unit_test(ctrl_c_ends_a_wait_for_a_pipe),
        cmocka_unit_test(a_closed_pipe_is_an_error),
    };
    if (!path_of_sibling_program(&own, "test_child"))
        return 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(int argc, char **argv) {
    process_main(run, argc, argv);
}
