#include "base/os/signals.h"

#include "base/os/windows/win32.h"

/* What a shell on Linux shows for SIGINT and SIGPIPE. */
enum { INTERRUPTED_CODE = 130, CLOSED_CODE = 141 };

static struct context *watched;

/* Windows runs this on a new thread. It never returns, because after the console has been closed
 * that would end the process at once, and not 5 s later. A call that blocks only after the first
 * interruption gets the next. */
static BOOL WINAPI stop(DWORD event) {
    (void)event;
    context_cancel(watched);
    for (;;) {
        descriptor_interrupt_all();
        Sleep(1000);
    }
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
