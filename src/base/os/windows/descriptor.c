/* The table of open files. msvcrt's own holds 2,048, and is not that of a host such as Python. */
#include <stdlib.h>

#include "base/os/thread.h"
#include "base/os/windows/win32.h"

enum { STANDARD_FILES = 3 };

static struct open_file table[DESCRIPTORS_MAX];
static struct mutex table_lock; /* for taking and freeing entries */

static void release(struct open_file file) {
    if (file.folder_lock)
        CloseHandle(file.folder_lock);
    CloseHandle(file.handle);
    free(file.folder_path);
}

int descriptor_add(int *descriptor, struct open_file file) {
    file.type = GetFileType(file.handle);
    int index = STANDARD_FILES;
    mutex_lock(&table_lock);
    while (index < DESCRIPTORS_MAX && table[index].handle)
        index++;
    if (index < DESCRIPTORS_MAX)
        table[index] = file;
    mutex_unlock(&table_lock);
    *descriptor = index < DESCRIPTORS_MAX ? index : FILE_NONE;
    if (*descriptor != FILE_NONE)
        return 0;
    release(file);
    return EMFILE;
}

struct open_file descriptor_get(int descriptor) {
    static const DWORD standard[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    if (descriptor < 0 || descriptor >= DESCRIPTORS_MAX)
        return (struct open_file){0};
    if (descriptor >= STANDARD_FILES)
        return table[descriptor];
    HANDLE handle = GetStdHandle(standard[descriptor]);
    DWORD type = GetFileType(handle);
    return (struct open_file){.handle = type == FILE_TYPE_UNKNOWN ? NULL : handle, .type = type};
}

struct open_file *descriptor_entry(int descriptor) {
    return &table[descriptor];
}

void file_close(int file) {
    if (file < STANDARD_FILES)
        return;
    mutex_lock(&table_lock);
    struct open_file closed = table[file];
    table[file] = (struct open_file){0};
    mutex_unlock(&table_lock);
    release(closed);
}

int native_duplicate(int *copy, int file) {
    HANDLE self = GetCurrentProcess(), handle = descriptor_get(file).handle;
    *copy = FILE_NONE;
    if (!handle || !DuplicateHandle(self, handle, self, &handle, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return EBADF;
    return descriptor_add(copy, (struct open_file){.handle = handle});
}

void descriptor_interrupt_all(void) {
    mutex_lock(&table_lock);
    for (int index = STANDARD_FILES; index < DESCRIPTORS_MAX; index++)
        if (table[index].handle && table[index].type != FILE_TYPE_DISK)
            CancelIoEx(table[index].handle, NULL);
    mutex_unlock(&table_lock);
}

int descriptor_named(const char *path) {
    static const char *const names[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (int file = FILE_STDIN; file <= FILE_STDERR; file++)
        if (strcmp(path, names[file]) == 0)
            return file;
    return FILE_NONE;
}
