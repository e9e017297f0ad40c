#include "base/os/shared_memory.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define LABEL "milu-shared"

static void *map(int file, size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void *shared_memory_create(struct path *name, size_t bytes) {
    int file = memfd_create(LABEL, MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, (off_t)bytes) != 0)
        return NULL;
    *name = path_format("/proc/%d/fd/%d", (int)getpid(), file);
    return map(file, bytes);
}

/* The creator may have ended, and its id may be another process's by now. So the link is read
 * before anything is opened. */
void *shared_memory_open(const char *name, size_t bytes) {
    static const char expected[] = "/memfd:" LABEL " (deleted)";
    char target[sizeof expected + 1] = "";
    if (!name || readlink(name, target, sizeof expected) < 0 || strcmp(target, expected) != 0)
        return NULL;
    int file = open(name, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return NULL;
    void *memory = lseek(file, 0, SEEK_END) == (off_t)bytes ? map(file, bytes) : NULL;
    close(file);
    return memory;
}
