/* windows.h, and what the files of this folder share. No header outside this folder may include
 * it. A function that returns an int gives 0 or an errno. */
#ifndef MILU_BASE_OS_WINDOWS_WIN32_H
#define MILU_BASE_OS_WINDOWS_WIN32_H

#include <errno.h>

#include "base/os/native.h"
#include "base/simd/float_state.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Every file is opened so, since the shared code may rename or remove one that is open. */
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* The errno for a Win32 error; never 0. */
int win32_errno(DWORD error);

/* For the result of a call that sets the last error. */
static inline int win32_check(BOOL succeeded) {
    return succeeded ? 0 : win32_errno(GetLastError());
}

/* The calling thread's, for a new thread or fiber, which inherits none. */
static inline struct float_state win32_floats(void) {
    struct float_state floats = {.control = float_control()};
    fegetenv(&floats.environment);
    return floats;
}

/* A full path in UTF-16, with the prefix that lifts the limit of 260 characters. A device's starts
 * with \\.\ instead. There is room for the working folder before the longest struct path. */
struct wide_path {
    wchar_t text[2 * PATH_BYTES];
};

int wide_path_make(struct wide_path *wide, int folder, const char *path);
bool wide_path_is_device(const struct wide_path *wide);

/* The path as a user would write it, without the prefix. Empty if it is too long. */
struct path wide_path_text(const wchar_t *wide);

/* Opens what exists at a path, a folder too. `flags` are those of CreateFileW. */
int wide_path_open(HANDLE *handle, const wchar_t *wide, DWORD access, DWORD flags);
int wide_path_info(struct file_info *info, const wchar_t *path, DWORD flags);

/* Only of a file or a folder on a disk. */
int handle_info(struct file_info *info, HANDLE handle);

/* The .exe that a name or a path stands for. A bare name is looked up on PATH. */
bool win32_find_program(struct path *path, const char *name);

/* What a descriptor stands for. */
struct open_file {
    HANDLE handle;
    DWORD type; /* from GetFileType */

    /* Windows does one transfer at a time on a handle, unless that was opened as overlapped. It
     * then keeps no position. */
    bool is_overlapped;
    uint64_t position;

    wchar_t *folder_path; /* only of a folder, to name the files in it */
    HANDLE folder_lock;
};

/* As file_open, which asks for an overlapped handle. */
int win32_open(int *file, int folder, const char *path, unsigned mode, bool overlapped);

/* The standard streams and then the table. A run on 16 folders has 16 files for each number. */
enum { DESCRIPTORS_MAX = 1 << 14 };

/* Takes over the file's handles and memory, even if it fails. */
int descriptor_add(int *descriptor, struct open_file file);

/* A copy of the entry. Its handle is NULL if the descriptor is not open. */
struct open_file descriptor_get(int descriptor);

/* The entry itself, for a descriptor that came from descriptor_add. */
struct open_file *descriptor_entry(int descriptor);

/* The descriptor that a name such as /dev/stdout stands for, or FILE_NONE. */
int descriptor_named(const char *path);

/* Makes every call that waits for a pipe or the console fail, if that is in the table. */
void descriptor_interrupt_all(void);

/* The bytes that host_try_map holds in large pages, which the working set leaves out. */
uint64_t large_pages_bytes(void);
uint64_t large_pages_peak_resident_bytes(void);

/* Lets host_try_map use large pages, if the user has the right to lock pages in memory. */
void large_pages_enable(void);

#endif
