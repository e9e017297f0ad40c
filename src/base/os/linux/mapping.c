#include "base/os/mapping.h"

#include <sys/mman.h>
#include <unistd.h>

uint64_t host_page_bytes(void) {
    return (uint64_t)sysconf(_SC_PAGESIZE);
}

void *host_try_map(uint64_t bytes) {
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, bytes, MADV_HUGEPAGE);
    return start;
}

void host_unmap(void *memory, uint64_t bytes) {
    if (memory)
        munmap(memory, bytes);
}
