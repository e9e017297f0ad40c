/* Large blocks of host memory, which go back to the system as soon as they are freed. */
#ifndef MILU_BASE_OS_MAPPING_H
#define MILU_BASE_OS_MAPPING_H

#include <stddef.h>
#include <sys/mman.h>

#include "base/os/memory_limit.h"

/* Page-aligned, and in huge pages where possible, since page faults are slow on virtual machines.
 * Leaves *memory alone if it fails. */
static inline milu_status host_map(struct context *context, void **memory, uint64_t bytes) {
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return memory_limit_refused(context, bytes);
    madvise(start, bytes, MADV_HUGEPAGE);
    *memory = start;
    return MILU_OK;
}

/* Takes NULL. */
static inline void host_unmap(void *memory, uint64_t bytes) {
    if (memory)
        munmap(memory, bytes);
}

#endif
