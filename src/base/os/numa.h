/* Placement of memory on a machine with several memory nodes, such as one for each socket. */
#ifndef MILU_BASE_OS_NUMA_H
#define MILU_BASE_OS_NUMA_H

#include "base/os/machine.h"

/* Deals the pages of memory from host_map out to the nodes of the process's CPUs, as they are first
 * touched. It leaves alone a process that has one node, or a policy of its own as from numactl. */
void numa_interleave(void *memory, uint64_t bytes);

#endif
