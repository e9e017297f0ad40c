/* Windows cannot preload a library. `milu accelerate` says so before it would call any of these,
 * which only let it link. */
#include <errno.h>

#include "base/os/foreground.h"
#include "base/os/shared_memory.h"

int foreground_set(const char *name, const char *value) {
    (void)name, (void)value;
    return ENOSYS;
}

int foreground_preload(const char *path) {
    (void)path;
    return ENOSYS;
}

int foreground_run(struct foreground_ending *ending, const char *const *words,
                   bool output_to_stderr) {
    (void)ending, (void)words, (void)output_to_stderr;
    return ENOSYS;
}

void foreground_end_by(int number) {
    (void)number;
}

void *shared_memory_create(struct path *name, size_t bytes) {
    (void)name, (void)bytes;
    errno = ENOSYS;
    return NULL;
}
