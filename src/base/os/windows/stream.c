/* What can be learnt of a pipe or a console. */
#include "base/os/windows/win32.h"

#include <winternl.h>

bool file_is_writable(int file) {
    HANDLE handle = descriptor_get(file).handle;
    IO_STATUS_BLOCK outcome;
    ACCESS_MASK access;
    return handle && (NtQueryInformationFile(handle, &outcome, &access, sizeof access,
                                             FileAccessInformation) != 0 ||
                      access & (FILE_WRITE_DATA | FILE_APPEND_DATA));
}

/* FILE_PIPE_LOCAL_INFORMATION, which only the headers for drivers have. */
struct pipe_facts {
    ULONG type, configuration, instances_max, instances, inbound_quota, readable;
    ULONG outbound_quota, writable, state, end;
};

enum { PIPE_IS_CONNECTED = 3 };

static bool ask_pipe(struct pipe_facts *facts, int file) {
    struct open_file opened = descriptor_get(file);
    IO_STATUS_BLOCK outcome;
    return opened.type == FILE_TYPE_PIPE &&
           NtQueryInformationFile(opened.handle, &outcome, facts, sizeof *facts,
                                  FilePipeLocalInformation) == 0;
}

bool file_is_broken_pipe(int file) {
    struct pipe_facts facts;
    return ask_pipe(&facts, file) && facts.state != PIPE_IS_CONNECTED;
}

/* What a waiting reader has asked for is taken off the room, so an empty pipe may show none. One
 * that is written only while half empty does not fill up, and 0 can only mean that. */
bool file_has_room(int file) {
    struct pipe_facts facts;
    return !ask_pipe(&facts, file) || facts.writable == 0 ||
           facts.writable >= facts.outbound_quota / 2;
}

/* _isatty would also say so of NUL. */
bool file_is_terminal(int file) {
    return GetConsoleMode(descriptor_get(file).handle, &(DWORD){0});
}

int file_terminal_columns(int file) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(descriptor_get(file).handle, &screen)
               ? screen.srWindow.Right - screen.srWindow.Left + 1
               : 80;
}
