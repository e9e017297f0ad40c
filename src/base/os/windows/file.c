#include "base/os/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <wchar.h>

#include "base/os/file_system.h"
#include "base/os/machine.h"
#include "base/os/windows/win32.h"
#include "base/word.h"

#include <winioctl.h>

/* A call counts its bytes in 32 bits, and locks all their pages in memory. */
enum { TRANSFER_BYTES_MAX = 32 << 20 };

static DWORD open_access(unsigned mode) {
    if (mode & FILE_FOLDER)
        return FILE_READ_ATTRIBUTES;
    DWORD writing = GENERIC_WRITE | FILE_READ_ATTRIBUTES;
    return !(mode & FILE_WRITE) ? GENERIC_READ
           : mode & FILE_READ   ? GENERIC_READ | writing
                                : writing;
}

static DWORD open_flags(unsigned mode) {
    return (mode & (FILE_NO_LINK | FILE_NEW) ? FILE_FLAG_OPEN_REPARSE_POINT : 0) |
           (mode & FILE_DIRECT ? FILE_FLAG_NO_BUFFERING : 0) |
           (mode & FILE_FOLDER ? FILE_FLAG_BACKUP_SEMANTICS : 0);
}

/* A file that OneDrive keeps is a reparse point too, but no link. */
static int check_kind(HANDLE handle, unsigned mode) {
    FILE_ATTRIBUTE_TAG_INFO facts;
    struct file_info info = {0};
    if (mode & FILE_NO_LINK &&
        GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &facts, sizeof facts) &&
        facts.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
        IsReparseTagNameSurrogate(facts.ReparseTag))
        return ELOOP;
    if (mode & FILE_FOLDER && (handle_info(&info, handle) != 0 || !info.folder))
        return ENOTDIR;
    return 0;
}

/* Windows denies access to a folder that is opened as a file. */
static int explain_refusal(const wchar_t *path, unsigned mode) {
    int error = win32_check(false);
    if (error == EILSEQ && !(mode & FILE_WRITE)) /* as of a wildcard that matched nothing */
        return ENOENT;
    DWORD attributes = error == EACCES ? GetFileAttributesW(path) : INVALID_FILE_ATTRIBUTES;
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_DIRECTORY))
        return error;
    return mode & FILE_NEW ? EEXIST : mode & FILE_FOLDER ? error : EISDIR;
}

int win32_open(int *file, int folder, const char *path, unsigned mode, bool overlapped) {
    if (descriptor_named(path) != FILE_NONE)
        return native_duplicate(file, descriptor_named(path));
    struct wide_path wide;
    *file = FILE_NONE;
    int error = wide_path_make(&wide, folder, path);
    if (error)
        return error;
    bool is_device = wide_path_is_device(&wide);
    struct open_file opened = {.is_overlapped = overlapped && !is_device && !(mode & FILE_FOLDER)};
    /* CON is the keyboard or the screen by its access, which must be exactly one of these. */
    DWORD access = open_access(mode) & (is_device ? GENERIC_READ | GENERIC_WRITE : ~0UL);
    DWORD creation = mode & FILE_NEW      ? CREATE_NEW
                     : mode & FILE_CREATE ? OPEN_ALWAYS
                                          : OPEN_EXISTING;
    opened.handle =
        CreateFileW(wide.text, access, SHARE_ALL, NULL, creation,
                    open_flags(mode) | (opened.is_overlapped ? FILE_FLAG_OVERLAPPED : 0), NULL);
    if (opened.handle == INVALID_HANDLE_VALUE)
        return explain_refusal(wide.text, mode);
    error = check_kind(opened.handle, mode);
    if (!error && mode & FILE_FOLDER && !(opened.folder_path = _wcsdup(wide.text)))
        error = ENOMEM;
    if (!error)
        return descriptor_add(file, opened);
    CloseHandle(opened.handle);
    return error;
}

int file_open(int *file, int folder, const char *path, unsigned mode) {
    return win32_open(file, folder, path, mode, true);
}

/* It is not overlapped, so that a child process or stdio can use it. */
int file_open_temporary(int *file, const char *path) {
    struct wide_path wide;
    uint64_t id;
    *file = FILE_NONE;
    int error = machine_random(&id);
    if (!error)
        error = wide_path_make(&wide, FOLDER_WORKING,
                               path_format("%s/milu-%016" PRIx64, path, id).text);
    if (error)
        return error;
    HANDLE handle = CreateFileW(wide.text, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_NEW,
                                FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return win32_check(false);
    return descriptor_add(file, (struct open_file){.handle = handle});
}

/* The start of a call that may finish later. Calls on one handle may overlap, so each waits for an
 * event of its own. */
static OVERLAPPED call_at(uint64_t offset) {
    return (OVERLAPPED){.Offset = (DWORD)offset,
                        .OffsetHigh = (DWORD)(offset >> 32),
                        .hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
}

/* Returns a Win32 error. */
static DWORD await_call(DWORD *moved, HANDLE handle, OVERLAPPED *call, BOOL succeeded) {
    if (succeeded || GetLastError() == ERROR_IO_PENDING)
        succeeded = GetOverlappedResult(handle, call, moved, TRUE);
    DWORD error = succeeded ? 0 : GetLastError();
    CloseHandle(call->hEvent);
    return error;
}

static BOOL start_transfer(DWORD *moved, HANDLE handle, enum direction direction, void *data,
                           uint64_t bytes, OVERLAPPED *call) {
    DWORD count = (DWORD)word_min(bytes, TRANSFER_BYTES_MAX);
    return direction == DIRECTION_WRITE ? WriteFile(handle, data, count, moved, call)
                                        : ReadFile(handle, data, count, moved, call);
}

/* Windows reports the end of the input as an error. */
static int transfer_errno(DWORD error, enum direction direction) {
    bool ended = error == ERROR_HANDLE_EOF || error == ERROR_BROKEN_PIPE;
    return !error || (ended && direction == DIRECTION_READ) ? 0 : win32_errno(error);
}

int native_transfer_at(uint64_t *moved, int file, enum direction direction, void *data,
                       uint64_t bytes, uint64_t offset) {
    HANDLE handle = descriptor_get(file).handle;
    OVERLAPPED call = call_at(offset);
    DWORD count = 0, error = ERROR_NOT_ENOUGH_MEMORY;
    if (call.hEvent)
        error = await_call(&count, handle, &call,
                           start_transfer(NULL, handle, direction, data, bytes, &call));
    *moved = error ? 0 : count;
    return transfer_errno(error, direction);
}

/* A read of 0 bytes from a pipe may only mean that someone wrote 0 bytes to it. */
static bool may_bring_more(struct open_file file) {
    return file.type == FILE_TYPE_PIPE && PeekNamedPipe(file.handle, NULL, 0, NULL, NULL, NULL);
}

int native_transfer(uint64_t *moved, int file, enum direction direction, void *data,
                    uint64_t bytes) {
    struct open_file opened = descriptor_get(file);
    if (opened.is_overlapped) {
        int error = native_transfer_at(moved, file, direction, data, bytes, opened.position);
        descriptor_entry(file)->position += *moved;
        return error;
    }
    DWORD count = 0;
    SetLastError(0); /* Ctrl-C ends a read from the console as a success with an error */
    bool succeeded = start_transfer(&count, opened.handle, direction, data, bytes, NULL);
    DWORD error = GetLastError();
    *moved = count;
    if (succeeded && !count && direction == DIRECTION_READ && may_bring_more(opened))
        return EINTR;
    if (succeeded && (count || error != ERROR_OPERATION_ABORTED))
        return 0;
    return transfer_errno(error, direction);
}

int file_seek(int file, uint64_t offset) {
    struct open_file opened = descriptor_get(file);
    if (opened.type != FILE_TYPE_DISK)
        return ESPIPE;
    if (!opened.is_overlapped)
        return win32_check(SetFilePointerEx(
            opened.handle, (LARGE_INTEGER){.QuadPart = (LONGLONG)offset}, NULL, FILE_BEGIN));
    descriptor_entry(file)->position = offset;
    return 0;
}

int file_tell(int file, uint64_t *offset) {
    struct open_file opened = descriptor_get(file);
    LARGE_INTEGER at = {.QuadPart = (LONGLONG)opened.position};
    int error = opened.type == FILE_TYPE_DISK ? 0 : ESPIPE;
    if (!error && !opened.is_overlapped)
        error = win32_check(SetFilePointerEx(opened.handle, at, &at, FILE_CURRENT));
    *offset = (uint64_t)at.QuadPart;
    return error;
}

int file_resize(int file, uint64_t bytes) {
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)bytes};
    return win32_check(SetFileInformationByHandle(descriptor_get(file).handle, FileEndOfFileInfo,
                                                  &end, sizeof end));
}

/* Before a write far into an ordinary file, NTFS writes zeros up to there, which would double the
 * traffic of a transpose. A sparse file needs none, but is not allocated ahead. */
int file_reserve(int file, uint64_t bytes) {
    HANDLE handle = descriptor_get(file).handle;
    OVERLAPPED call = call_at(0);
    if (!call.hEvent)
        return ENOMEM;
    await_call(&(DWORD){0}, handle, &call,
               DeviceIoControl(handle, FSCTL_SET_SPARSE, NULL, 0, NULL, 0, NULL, &call));
    return file_resize(file, bytes);
}

/* Windows has no such advice for a file that is open. Its cache writes behind within seconds, and
 * what it has written counts as available memory. */
void file_write_behind(int file) {
    (void)file;
}

int file_release_written(int file) {
    (void)file;
    return 0;
}

void file_release_clean(int file, uint64_t bytes) {
    (void)file, (void)bytes;
}

static int flush_buffers(HANDLE handle) {
    int error = win32_check(FlushFileBuffers(handle));
    return error == EINVAL || error == ENOTSUP || error == EACCES ? 0 : error;
}

/* Closing a file reports no error, and so none of a write to a share that was still cached. */
int file_flush(int file) {
    struct open_file opened = descriptor_get(file);
    struct file_system system;
    if (opened.type == FILE_TYPE_DISK && file_system_of_file(&system, file) == 0 &&
        system.is_remote)
        return flush_buffers(opened.handle);
    return opened.handle ? 0 : EBADF;
}

/* A folder must be open for writing to be flushed. Flushing a pipe would wait for its reader. */
int file_sync(int file) {
    struct open_file opened = descriptor_get(file);
    if (!opened.folder_path)
        return opened.type == FILE_TYPE_DISK ? flush_buffers(opened.handle) : file_flush(file);
    HANDLE writable;
    if (wide_path_open(&writable, opened.folder_path, FILE_ADD_FILE, 0) != 0)
        return 0;
    int error = flush_buffers(writable);
    CloseHandle(writable);
    return error;
}

/* A lock on Windows keeps others from reading, so it is on a byte that no file reaches. */
static bool lock_file(HANDLE handle) {
    OVERLAPPED call = call_at(INT64_MAX - 1);
    DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
    if (!call.hEvent)
        return false;
    if (!LockFileEx(handle, flags, 0, 1, 0, &call))
        return await_call(&(DWORD){0}, handle, &call, false) != ERROR_LOCK_VIOLATION;
    CloseHandle(call.hEvent);
    return true;
}

/* A folder has no bytes to lock. An event that is named after it lasts as long as its holder. */
static bool lock_folder(struct open_file *folder, const struct file_info *info) {
    struct path name = path_format("Global\\milu-%" PRIx64 "-%" PRIx64, info->device, info->id);
    HANDLE event = CreateEventA(NULL, TRUE, FALSE, name.text);
    if (event && GetLastError() == ERROR_ALREADY_EXISTS)
        CloseHandle(event);
    else if (event)
        folder->folder_lock = event;
    return folder->folder_lock != NULL;
}

bool file_lock(int file, int folder, const char *path) {
    struct open_file *entry = descriptor_entry(file);
    struct file_info opened = {0}, named = {0};
    struct wide_path wide;
    return file_info(&opened, file) == 0 &&
           (opened.folder ? lock_folder(entry, &opened) : lock_file(entry->handle)) &&
           wide_path_make(&wide, folder, path) == 0 &&
           wide_path_info(&named, wide.text, FILE_FLAG_OPEN_REPARSE_POINT) == 0 &&
           file_same(&opened, &named);
}

bool file_error_is_full(int error) {
    return error == ENOSPC || error == EFBIG;
}

/* No file can take the place of a closed standard stream here. */
void file_reserve_standard(void) {
}
