#include "base/os/libc.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#include "base/os/thread.h"
#include "base/os/windows/win32.h"

#undef fflush
#undef fclose

/* Ctrl-C ends a read from the console before its handler has started. The wait keeps the caller
 * from taking that for the end of the input. */
int libc_getc(FILE *stream) {
    int byte = getc(stream);
    if (byte == EOF && stream == stdin && GetLastError() == ERROR_OPERATION_ABORTED)
        Sleep(100);
    return byte;
}

void *memmem(const void *memory, size_t bytes, const void *pattern, size_t pattern_bytes) {
    for (size_t at = 0; at + pattern_bytes <= bytes; at++)
        if (memcmp((const char *)memory + at, pattern, pattern_bytes) == 0)
            return (char *)memory + at;
    return NULL;
}

/* Makes a stream of the descriptor that an open gave, and closes that. Sets errno if it fails. */
static FILE *stream_of(int file, int error, const char *mode) {
    HANDLE self = GetCurrentProcess(), handle = NULL;
    if (!error)
        error = win32_check(DuplicateHandle(self, descriptor_get(file).handle, self, &handle, 0,
                                            FALSE, DUPLICATE_SAME_ACCESS));
    file_close(file);
    if (error) {
        errno = error;
        return NULL;
    }
    int number = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    FILE *stream = number < 0 ? NULL : _fdopen(number, mode);
    if (number < 0)
        CloseHandle(handle);
    else if (!stream)
        _close(number);
    return stream;
}

/* msvcrt cannot use an overlapped handle, and its own _wfopen would keep the file from being
 * replaced or removed. */
FILE *libc_fopen(const char *path, const char *mode) {
    bool updates = strchr(mode, '+');
    unsigned access = *mode == 'r' ? FILE_READ : FILE_WRITE | FILE_CREATE;
    int file, error = win32_open(&file, FOLDER_WORKING, path,
                                 access | (updates ? FILE_READ | FILE_WRITE : 0), false);
    struct file_info info = {0};
    if (!error && *mode != 'r' && file_info(&info, file) == 0 && info.regular)
        error = *mode == 'w' ? file_resize(file, 0) : file_seek(file, info.bytes);
    return stream_of(file, error, (char[]){*mode, 'b', updates ? '+' : '\0', '\0'});
}

struct memory_stream {
    FILE *stream;
    char **text;
    size_t *bytes;
    struct memory_stream *next;
};

static struct memory_stream *memory_streams;
static struct mutex memory_streams_lock;

FILE *open_memstream(char **text, size_t *bytes) {
    struct memory_stream *memory = malloc(sizeof *memory);
    int file = FILE_NONE;
    int error = memory ? file_open_temporary(&file, path_of_temporary_folder()) : ENOMEM;
    FILE *stream = stream_of(file, error, "wb+");
    if (!stream || !memory) {
        free(memory);
        return NULL;
    }
    *text = NULL;
    *bytes = 0;
    mutex_lock(&memory_streams_lock);
    *memory = (struct memory_stream){stream, text, bytes, memory_streams};
    memory_streams = memory;
    mutex_unlock(&memory_streams_lock);
    return stream;
}

/* NULL for any other stream. */
static struct memory_stream *find_memory_stream(const FILE *stream, bool take_out) {
    mutex_lock(&memory_streams_lock);
    struct memory_stream **link = &memory_streams;
    while (*link && (*link)->stream != stream)
        link = &(*link)->next;
    struct memory_stream *found = *link;
    if (found && take_out)
        *link = found->next;
    mutex_unlock(&memory_streams_lock);
    return found;
}

static bool read_back(const struct memory_stream *memory) {
    FILE *stream = memory->stream;
    int64_t length = fflush(stream) == 0 && !ferror(stream) ? _ftelli64(stream) : -1;
    char *text = length < 0 ? NULL : realloc(*memory->text, (size_t)length + 1);
    if (!text)
        return false;
    rewind(stream);
    *memory->text = text;
    *memory->bytes = fread(text, 1, (size_t)length, stream);
    text[*memory->bytes] = '\0';
    return _fseeki64(stream, 0, SEEK_END) == 0 && *memory->bytes == (size_t)length;
}

int libc_fflush(FILE *stream) {
    const struct memory_stream *memory = find_memory_stream(stream, false);
    return !memory ? fflush(stream) : read_back(memory) ? 0 : EOF;
}

int libc_fclose(FILE *stream) {
    struct memory_stream *memory = find_memory_stream(stream, true);
    bool is_whole = !memory || read_back(memory);
    free(memory);
    return fclose(stream) == 0 && is_whole ? 0 : EOF;
}
