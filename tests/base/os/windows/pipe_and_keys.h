/* What test_child.c needs of Windows. */
#ifndef MILU_TESTS_BASE_OS_WINDOWS_PIPE_AND_KEYS_H
#define MILU_TESTS_BASE_OS_WINDOWS_PIPE_AND_KEYS_H

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#include "base/os/windows/win32.h"

/* Makes the two the ends of one new pipe. */
static inline void join_stdout_to_stdin(void) {
    int ends[2];
    if (_pipe(ends, 4096, _O_BINARY) != 0 || _dup2(ends[0], 0) != 0 || _dup2(ends[1], 1) != 0)
        abort();
    _close(ends[0]);
    _close(ends[1]);
}

/* The console starts this function on a new thread of each of its processes. A real key would
 * reach whatever runs the test too. */
static inline void press_ctrl_c(void) {
    void *routine = (void *)GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "CtrlRoutine");
    ((LPTHREAD_START_ROUTINE)routine)((void *)CTRL_C_EVENT);
}

#endif
