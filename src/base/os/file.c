#include "base/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { STANDARD_DESCRIPTORS = 3 };

static bool is_standard(int descriptor) {
    return descriptor >= 0 && descriptor < STANDARD_DESCRIPTORS;
}

/* Returns a bit for each descriptor that it filled. The placeholder is a folder and not /dev/null,
 * so that writing to /dev/stdout, which opens it anew, fails too. */
static unsigned fill_closed(int flags) {
    unsigned filled = 0;
    int placeholder;
    while (is_standard(placeholder = open("/", O_PATH | flags)))
        filled |= 1U << placeholder;
    if (placeholder >= 0)
        close(placeholder);
    return filled;
}

void descriptor_reserve_standard(void) {
    fill_closed(0);
}

/* Moving a descriptor up after opening it would leave a moment in which another thread can print
 * into the file, so the low numbers are filled first. Another thread may still free one of them
 * meanwhile. The file is then opened again, and made again if it was new. */
int descriptor_open(int folder, const char *path, int flags) {
    unsigned filled = fill_closed(O_CLOEXEC);
    int descriptor;
    while (is_standard(descriptor = openat(folder, path, flags | O_CLOEXEC, 0666))) {
        filled |= 1U << descriptor;
        if (flags & O_EXCL)
            unlinkat(folder, path, 0);
    }
    int error = errno;
    for (int standard = 0; standard < STANDARD_DESCRIPTORS; standard++)
        if (filled >> standard & 1)
            close(standard);
    errno = error;
    return descriptor;
}

bool descriptor_writable(int descriptor) {
    int flags = fcntl(descriptor, F_GETFL);
    return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

/* Linux flushes a file at every close, not only at the last. A flock outlives the copy. */
int descriptor_flush(int descriptor) {
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, STANDARD_DESCRIPTORS);
    return copy >= 0 && close(copy) == 0 ? 0 : errno;
}

int descriptor_sync(int descriptor) {
    if (fsync(descriptor) != 0 && errno != EINVAL && errno != ENOTSUP)
        return errno;
    return descriptor_flush(descriptor);
}
