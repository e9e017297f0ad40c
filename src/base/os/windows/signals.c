#include "base/os/signals.h"

#include "base/os/thread.h"
#include "base/os/windows/win32.h"

/* What a shell on Linux shows for SIGINT and SIGPIPE. */
enum { INTERRUPTED_CODE = 130, CLOSED_CODE = 141 };

static struct context *watched;

/* A call that blocks only after the first interruption gets the next. */
static void *keep_interrupting(void *unused) {
    for (;;) {
        descriptor_interrupt_all();
        Sleep(1000);
    }
    return unused;
}

static void start_interrupting(void) {
    struct thread thread;
    if (thread_try_start(&thread, THREAD_STACK_SMALL, keep_interrupting, NULL) == 0)
        thread_detach(&thread);
}

/* Windows runs this on a new thread, and under a lock that other calls of the console need. Once
 * the console has been closed, returning would end the process at once, and not 5 s later. */
static BOOL WINAPI stop(DWORD event) {
    static struct once once;
    context_cancel(watched);
    once_run(&once, start_interrupting);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return TRUE;
}

void signals_watch(struct context *context) {
    watched = context;
    for (int file = FILE_STDIN; file <= FILE_STDERR; file++)
        native_duplicate(&(int){0}, file); /* to have them in the table, and so interrupt stdio */
    SetConsoleCtrlHandler(stop, TRUE);
    SetConsoleCtrlHandler(NULL, FALSE); /* the parent may have left Ctrl-C ignored */
}

bool signals_take_status_request(void) {
    return false;
}

int signals_exit_code(milu_status status) {
    return status == MILU_CLOSED ? CLOSED_CODE : INTERRUPTED_CODE;
}
