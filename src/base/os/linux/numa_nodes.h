/* The two halves of numa_interleave, which tests call apart. */
#ifndef MILU_BASE_OS_LINUX_NUMA_NODES_H
#define MILU_BASE_OS_LINUX_NUMA_NODES_H

#include "base/os/machine.h"

/* The nodes that have one of the CPUs, and whose memory the process may use. `root` is the folder
 * that holds proc/ and sys/: "" on a live system. */
struct cpu_mask numa_nodes_of(const char *root, const struct cpu_mask *cpus);

/* False if the calling thread has a policy of its own, or the system refuses. */
bool numa_interleave_on(void *memory, uint64_t bytes, const struct cpu_mask *nodes);

#endif
