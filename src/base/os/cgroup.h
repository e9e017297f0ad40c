/* The tightest limits that control groups, version 1 or 2, put on this process. `root` is the
 * folder that holds proc/ and sys/: "" on a live system. No limit is UINT64_MAX. */
#ifndef MILU_BASE_OS_CGROUP_H
#define MILU_BASE_OS_CGROUP_H

#include <stdint.h>

/* The CPU quota, rounded up to whole CPUs. */
uint64_t cgroup_cpus(const char *root);

/* The bytes that can still be charged, where the page cache counts as free. So do `own_files` bytes
 * of tmpfs, but only up to the group's own tmpfs usage: another group may be charged for them. */
uint64_t cgroup_memory_available(const char *root, uint64_t own_files);

#endif
