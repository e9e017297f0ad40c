/* Large blocks of host memory, which go back to the system as soon as they are freed. */
#ifndef MILU_BASE_OS_MAPPING_H
#define MILU_BASE_OS_MAPPING_H

#include <stddef.h>

#include "base/os/memory_limit.h"

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* The size of a page: 4 KiB on x86-64, and 4, 16 or 64 KiB on ARM64. */
uint64_t host_page_bytes(void);

/* Zeroed and page-aligned, and in huge pages where possible, since page faults are slow on virtual
 * machines. NULL if the system refuses. */
void *host_try_map(uint64_t bytes);

/* The same with a message. Leaves *memory alone if it fails. */
static inline milu_status host_map(struct context *context, void **memory, uint64_t bytes) {
    void *start = host_try_map(bytes);
    if (!start)
        return memory_limit_refused(context, bytes);
    *memory = start;
    return MILU_OK;
}

/* Takes NULL. */
void host_unmap(void *memory, uint64_t bytes);

#endif
