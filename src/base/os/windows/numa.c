#include "base/os/numa.h"

/* Windows has no policy that interleaves: VirtualAllocExNuma names one node for a whole range. So
 * each page goes to the node of the thread that first touches it. */
void numa_interleave(void *memory, uint64_t bytes) {
    (void)memory, (void)bytes;
}
