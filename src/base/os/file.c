#include "base/os/file.h"

#include <errno.h>
#include <stdlib.h>

#include "base/os/native.h"
#include "base/word.h"

/* One write is short enough that a cancellation is soon noticed. */
enum { WRITE_BYTES_MAX = 16 << 20 };

int file_open_stream(const struct context *context, int *file, const char *path, unsigned mode) {
    *file = FILE_NONE;
    if (!path && mode == FILE_WRITE && !file_is_writable(FILE_STDOUT))
        return EBADF;
    while (!context_cancelled(context)) {
        int error = path ? file_open(file, FOLDER_WORKING, path, mode)
                         : native_duplicate(file, mode == FILE_READ ? FILE_STDIN : FILE_STDOUT);
        if (error != EINTR)
            return error;
    }
    return ECANCELED;
}

int file_read(const struct context *context, int file, void *data, uint64_t capacity,
              uint64_t *bytes) {
    *bytes = 0;
    while (!context_cancelled(context)) {
        int error = native_transfer(bytes, file, DIRECTION_READ, data, capacity);
        if (error != EINTR)
            return error;
    }
    return ECANCELED;
}

int file_write(const struct context *context, int file, const void *data, uint64_t bytes) {
    for (uint64_t done = 0, moved; done < bytes; done += moved) {
        if (context_cancelled(context))
            return ECANCELED;
        int error = native_transfer(&moved, file, DIRECTION_WRITE, (char *)data + done,
                                    word_min(bytes - done, WRITE_BYTES_MAX));
        if (error && error != EINTR)
            return error;
    }
    return 0;
}

static int transfer_at(int file, enum direction direction, char *data, uint64_t bytes,
                       uint64_t offset) {
    for (uint64_t done = 0, moved; done < bytes; done += moved) {
        int error =
            native_transfer_at(&moved, file, direction, data + done, bytes - done, offset + done);
        if (!moved && error != EINTR)
            return error ? error : EBADMSG;
    }
    return 0;
}

int file_read_at(int file, void *data, uint64_t bytes, uint64_t offset) {
    return transfer_at(file, DIRECTION_READ, data, bytes, offset);
}

int file_write_at(int file, const void *data, uint64_t bytes, uint64_t offset) {
    return transfer_at(file, DIRECTION_WRITE, (char *)data, bytes, offset);
}

int file_read_text(int file, char **text, uint64_t *bytes, uint64_t limit) {
    struct file_info info = {0};
    int error = file_info(&info, file);
    *bytes = word_min(info.bytes, limit);
    *text = calloc(*bytes + 1, 1);
    if (!*text)
        return ENOMEM;
    return error ? error : file_read_at(file, *text, *bytes, 0);
}
