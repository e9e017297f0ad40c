#include "base/os/mapping.h"

#include <sys/mman.h>
#include <unistd.h>

uint64_t host_page_bytes(void) {
    return (uint64_t)sysconf(_SC_PAGESIZE);
}

static char *map_near(char *hint, uint64_t bytes) {
    return mmap(hint, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/* Memory before the first boundary of a huge page gets small pages, whose faults would be a
 * twentieth of a run of a million digits. Mappings grow downwards, so the boundary below is likely
 * to be free. */
void *host_try_map(uint64_t bytes) {
    char *start = map_near(NULL, bytes);
    uint64_t past = (uintptr_t)start % HUGE_PAGE_BYTES;
    if (start != MAP_FAILED && bytes >= HUGE_PAGE_BYTES && past != 0) {
        munmap(start, bytes);
        start = map_near(start - past, bytes);
    }
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, bytes, MADV_HUGEPAGE);
    return start;
}

void host_unmap(void *memory, uint64_t bytes) {
    if (memory)
        munmap(memory, bytes);
}
