#include "base/os/memory_limit.h"

#include <sys/resource.h>

#include "base/os/cgroup.h"
#include "base/os/kernel_file.h"
#include "base/os/machine.h"
#include "base/word.h"

struct memory_limit memory_limit_physical(uint64_t own_files) {
    uint64_t available =
        kernel_file_number("/proc", "meminfo", "MemAvailable", machine_memory_installed());
    struct memory_limit limit = memory_limit_tighter(
        (struct memory_limit){available + own_files, LIMIT_MACHINE},
        (struct memory_limit){cgroup_memory_available("", own_files), LIMIT_CGROUP});
    limit.bytes += machine_resident_bytes();
    return limit;
}

static uint64_t available_under_ulimit(int resource, const char *used) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    return sub_saturating(limit.rlim_cur, kernel_file_number("/proc/self", "status", used, 0));
}

struct memory_limit memory_limit_mappable(void) {
    return memory_limit_tighter(
        (struct memory_limit){available_under_ulimit(RLIMIT_AS, "VmSize"), LIMIT_ULIMIT_V},
        (struct memory_limit){available_under_ulimit(RLIMIT_DATA, "VmData"), LIMIT_ULIMIT_D});
}
