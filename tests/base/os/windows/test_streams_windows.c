#include <fcntl.h>
#include <io.h>

#include "base/os/clock.h"
#include "base/os/signals.h"
#include "base/os/thread.h"
#include "base/os/windows/pipe_and_keys.h"
#include "support/folder.h"

static struct context context;

/* The pause lets the reader wait first, so that the empty write is all that it gets. */
static void *write_nothing_and_then_a(void *pipe) {
    clock_sleep(0.05);
    WriteFile(pipe, "", 0, &(DWORD){0}, NULL);
    clock_sleep(0.05);
    WriteFile(pipe, "a", 1, &(DWORD){0}, NULL);
    CloseHandle(pipe);
    return NULL;
}

/* A pipe of messages is the kind that passes an empty write on. */
static void feed_stdin(struct thread *writer) {
    struct path name = path_format("\\\\.\\pipe\\milu-test-%lu", GetCurrentProcessId());
    HANDLE reading = CreateNamedPipeA(name.text, PIPE_ACCESS_INBOUND,
                                      PIPE_TYPE_MESSAGE | PIPE_READMODE_MESSAGE, 1, 0, 0, 0, NULL);
    HANDLE writing = CreateFileA(name.text, GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
    assert_ptr_not_equal(writing, INVALID_HANDLE_VALUE);
    int number = _open_osfhandle((intptr_t)reading, _O_BINARY);
    assert_int_equal(_dup2(number, FILE_STDIN), 0);
    _close(number);
    assert_int_equal(
        thread_try_start(writer, THREAD_STACK_SMALL, write_nothing_and_then_a, writing), 0);
}

static void an_empty_write_does_not_end_a_pipe(void **state) {
    (void)state;
    struct thread writer;
    char text[2];
    uint64_t bytes;
    context_init(&context);
    feed_stdin(&writer);
    assert_int_equal(file_read(&context, FILE_STDIN, text, sizeof text, &bytes), 0);
    assert_int_equal(bytes, 1);
    assert_int_equal(file_read(&context, FILE_STDIN, text, sizeof text, &bytes), 0);
    assert_int_equal(bytes, 0);
    thread_join(&writer);
}

static void *press_and_use_console(void *unused) {
    press_ctrl_c();
    SetConsoleCtrlHandler(NULL, FALSE);
    return unused;
}

static void ctrl_c_leaves_the_console_unlocked(void **state) {
    (void)state;
    struct thread keys;
    context_init(&context);
    signals_watch(&context);
    assert_int_equal(thread_try_start(&keys, THREAD_STACK_SMALL, press_and_use_console, NULL), 0);
    assert_int_equal(WaitForSingleObject(keys.id, 20000), WAIT_OBJECT_0);
    thread_join(&keys);
    assert_true(context_cancelled(&context));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_write_does_not_end_a_pipe),
        cmocka_unit_test(ctrl_c_leaves_the_console_unlocked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
